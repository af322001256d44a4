package dev.querytab.app.web;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.app.web.Browsers.follow;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.ColorScheme;
import dev.querytab.Fixtures;
import dev.querytab.model.time.Period;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Whole tasks, on a desktop and on a phone, with figures worked out by hand. A TiB costs $6.25. */
@QuarkusTest
class TasksBrowserTest extends ServerTestBase {
  private static final List<Integer> WIDTHS = List.of(Browsers.DESKTOP, Browsers.PHONE);

  private static Browsers browsers;

  @BeforeAll
  static void launch() {
    browsers = new Browsers();
  }

  @AfterAll
  static void close() {
    if (browsers != null) {
      browsers.close();
    }
  }

  /**
   * TiB a day: ada 2 throughout; bob 1 up to 5 July and 2 after; cy 3 up to 5 July. So 1 to 5 July
   * has 30 TiB, $187.50, and 6 to 10 July has 20, $125.
   */
  private void loadJuneAndJuly() {
    List<Fixtures.Export> jobs = new ArrayList<>();
    for (LocalDate day :
        new Period(LocalDate.of(2026, 5, 31), LocalDate.of(2026, 7, 11), ZoneOffset.UTC).days()) {
      boolean early = day.isBefore(LocalDate.of(2026, 7, 6));
      jobs.add(ran("ada", day, 2));
      jobs.add(ran("bob", day, early ? 1 : 2));
      if (early) {
        jobs.add(ran("cy", day, 3));
      }
    }
    cli.load(jobs.toArray());
  }

  private static Fixtures.Export ran(String who, LocalDate day, int tib) {
    return job(who + day).by(who + "@example.com").at(day + "T18:00:00Z").billed(tib * TIB);
  }

  @Test
  void spendIsNarrowedDownloadedSavedAndProjected() throws Exception {
    loadJuneAndJuly();
    TestServer server = serve();
    for (int width : WIDTHS) {
      Page page = browsers.open(server, width, ColorScheme.LIGHT);
      page.navigate("/status?fbclid=added-by-a-chat-tool");
      goTo(page, "Explore");
      chooseDates(page);
      groupSortAndSearch(page);
      filterAndDownload(page);
      saveAView(page, "Ada at " + width);
      dragAcrossTheChart(page);
      projectTheBill(page);
    }
  }

  private static void goTo(Page page, String place) {
    if (page.isVisible(".open-sidebar")) {
      page.click(".open-sidebar");
    }
    follow(page, ".sidebar a:text-is('" + place + "')");
    assertThat(page.textContent(".sidebar [aria-current]")).contains(place);
  }

  private static void chooseDates(Page page) {
    page.press(".period summary", "Enter");
    page.fill(".period [name=from]", "2026-07-06");
    page.fill(".period [name=to]", "2026-07-10");
    assertThat(Browsers.cutFigures(page)).isEmpty();
    follow(page, ".period button");
    // 125 against 187.50.
    assertThat(page.innerText("h1")).contains("$125", "5 days", "down 33%");
  }

  private static void groupSortAndSearch(Page page) {
    page.click(".dimensions summary");
    follow(page, ".dimensions a:text-is('User')");
    follow(page, "#rows th a:has-text('Change')");
    // cy's 15 TiB have stopped.
    assertThat(page.innerText("#rows tbody tr")).contains("cy@example.com", "-$93.75");
    page.fill("#rows [type=search]", "bob");
    page.press("#rows [type=search]", "Enter");
    page.waitForURL("**find=bob*");
    // 10 TiB against 5.
    assertThat(page.locator("#rows tbody tr").allInnerTexts())
        .singleElement()
        .asString()
        .contains("$62.50", "+$31.25");
    follow(page, "#rows a:text-is('Clear')");
  }

  private static void filterAndDownload(Page page) throws IOException {
    page.click(".add-filter summary");
    page.selectOption(".add-filter select", "user");
    page.fill(".add-filter [type=search]", "ada");
    page.keyboard().press("Enter");
    page.waitForURL("**user=ada@example.com*");
    assertThat(page.innerText("h1")).contains("$62.50");
    page.goBack();
    assertThat(page.innerText("h1")).contains("$125");
    page.goForward();

    page.click(".downloads summary");
    Path csv = page.waitForDownload(() -> page.click(".downloads a[href*='csv=rows']")).path();
    assertThat(Files.readAllLines(csv))
        .hasSize(2)
        .last()
        .asString()
        .contains("ada@example.com,62.5,");
    page.keyboard().press("Escape");
    assertThat(page.isVisible(".downloads a")).isFalse();
  }

  private static void saveAView(Page page, String name) {
    page.click(".views summary");
    follow(page, ".views a:has-text('Save this view')");
    page.fill("#field-name", name);
    follow(page, "button[value=save]");
    page.navigate("/jobs");
    page.click(".views summary");
    follow(page, ".views a:text-is('" + name + "')");
    assertThat(page.innerText("h1")).contains("$62.50");
  }

  private static void dragAcrossTheChart(Page page) {
    page.navigate("/explore?from=2026-07-01&to=2026-07-10");
    pointAtBar(page, 6);
    page.mouse().down();
    pointAtBar(page, 3);
    page.mouse().up();
    page.waitForURL("**/explore?from=2026-07-04&to=2026-07-07");
    // 6 + 6 + 4 + 4 TiB.
    assertThat(page.innerText("h1")).contains("$125", "4 days");

    pointAtBar(page, 2);
    page.mouse().down();
    page.mouse().up();
    page.waitForURL("**/why?from=2026-07-06&to=2026-07-06&against=week");
    assertThat(page.innerText(".stats")).contains("$25.00");
  }

  private static void projectTheBill(Page page) {
    goTo(page, "Finance");
    // 30 days of 6 TiB.
    assertThat(page.innerText("h1")).contains("$1,125 in June 2026");
    page.fill("#field-growth", "10%");
    follow(page, ".growth button");
    // 1,125 ÷ 30 × 31 × 1.1 = 1,278.75.
    assertThat(page.innerText("#projection td.lead")).contains("$1,279");
  }

  private static void pointAtBar(Page page, int index) {
    Locator chart = page.locator("#chart canvas");
    Number x =
        (Number)
            chart.evaluate(
                "(canvas, index) => Chart.getChart(canvas).scales.x.getPixelForValue(index)",
                index);
    BoundingBox box = chart.boundingBox();
    page.mouse().move(box.x + x.doubleValue(), box.y + box.height / 2);
  }

  @Test
  void aBudgetIsCorrectedEditedDeletedAndBroughtBack() throws Exception {
    cli.load(job("today").at(Instant.now().toString()).billed(8 * TIB));
    TestServer server = serve();
    for (int width : WIDTHS) {
      Page page = browsers.open(server, width, ColorScheme.DARK);
      page.navigate("/alerts");
      goTo(page, "Finance");
      follow(page, ".place-tabs a:text-is('Budgets')");
      page.fill("[name=name]", "Shop");
      page.fill("[name=amount]", "1.000");
      page.fill("[name=where]", "project=shop");
      page.selectOption("[name=per]", "year");
      follow(page, "button[value=save]");
      assertThat(page.innerText("#note-amount .error")).contains("Do you mean 1000 or 1?");
      Browsers.assertPresentable(page);

      page.fill("[name=amount]", "$2.5k");
      follow(page, "button[value=save]");
      // 8 TiB.
      assertThat(page.innerText(".budget-use")).contains("$50.00 of $2,500", "(2%)");

      follow(page, "#budget-0 a:has-text('Edit')");
      page.fill("[name=amount]", "1,000");
      follow(page, "button[value=save]");
      follow(page, "#budget-0 a:has-text('Edit')");
      follow(page, "button[value=delete]");
      assertThat(page.locator(".budget-use").count()).isZero();
      follow(page, "button[value=restore]");
      assertThat(page.innerText("#budget-0")).contains("$50.00 of $1,000", "(5%)", "project=shop");
      follow(page, "#budget-0 a:has-text('Edit')");
      follow(page, "button[value=delete]");
    }
  }

  @Test
  void theCheckOfFiguresFindsThoseThatAreWrappedOrCut() {
    Page page = browsers.open(() -> "http://127.0.0.1", Browsers.PHONE, ColorScheme.LIGHT);
    page.setContent(
        """
        <p id="whole" style="width: 80px">It cost $1,234.56 in all.</p>
        <p id="digits" style="width: 30px; overflow-wrap: anywhere">¥135,937</p>
        <p id="sign" class="figure" style="width: 0">≈ $53.8k</p>
        <p id="ellipsis" style="width: 30px; overflow: hidden; text-overflow: ellipsis">12.345%</p>
        <div id="scrolled" style="overflow: auto"><p class="number" style="margin-left: 345px">123456</p></div>
        """);
    assertThat(Browsers.cutFigures(page))
        .containsExactly(
            "¥135,937 is wrapped in #digits",
            "≈ $53.8k is wrapped in #sign",
            "12.345% is cut in #ellipsis",
            "123456 is cut in #scrolled");
  }
}
