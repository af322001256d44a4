package dev.querytab.app.web;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.querytab.CliTestBase;
import dev.querytab.RunningServer;
import dev.querytab.app.pages.SiteMap;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A newcomer's first visit: the packaged application's demo, in a browser. */
class BrowserIT extends CliTestBase {
  private static final String INCIDENT = "SELECT * FROM marts.order_events";

  private static void follow(Page page, Locator link) {
    link.first().click();
    page.waitForLoadState();
  }

  @Test
  void theDemosIncidentIsFoundFromTheOverview() throws Exception {
    try (Browsers browsers = new Browsers();
        RunningServer server = RunningServer.start(Map.of("HOME", home.toString()), "demo")) {
      Page page = browsers.open(server, 1280, ColorScheme.LIGHT);
      page.navigate("/");
      assertThat(page.innerText("h1"))
          .matches("Compute cost .*\\$\\d+\\.\\d\\d in 30 days, up \\d+%\\.");
      Locator cause = page.locator("#why tbody tr").first();
      assertThat(cause.innerText()).contains(INCIDENT + " is new: ops-wallboard@", " since ");
      assertThat(cause.boundingBox().y).as("on the first screen").isLessThan(700);

      follow(page, cause.locator("a"));
      String query = page.url();
      assertThat(page.innerText("main"))
          .contains(
              "every 5 minutes",
              "Non-deterministic function: CURRENT_TIMESTAMP()",
              "INTERVAL ? MINUTE");
      follow(page, page.locator("#costliest tbody a"));
      String job = page.url();
      // 2 GiB is 1/512 of a TiB.
      assertThat(page.innerText("#arithmetic"))
          .contains("2,147,483,648 bytes billed ÷ 2⁴⁰ × $6.25 a TiB = $0.012207");
      assertThat(page.getAttribute("#arithmetic a", "href"))
          .startsWith(
              "https://console.cloud.google.com/bigquery?project=demo-shop-bi&j=bq:US:job_");

      filtersCombineAndSurviveBack(page);
      clickingADayExplainsIt(page);
      searchFindsEachKindOfThing(page, job);

      String finding = aFindingIsDismissedAndReopened(page);
      aPastedQueryIsChecked(page);
      page.navigate("/what-if");
      page.fill("input[name=max]", "300");
      follow(page, page.locator("#own button"));
      assertThat(page.innerText("#choices"))
          .contains("Your setup: Enterprise", "at most 300 slots");
      List<String> paths = new ArrayList<>(SiteMap.fixedPaths());
      paths.addAll(
          List.of(
              finding,
              query,
              job,
              "/users/analyst-1@shop.example",
              "/tables/demo-shop-data.marts.orders",
              "/search?q=orders",
              "/?days=1"));
      for (Page screen : List.of(page, browsers.open(server, 360, ColorScheme.DARK))) {
        for (String path : paths) {
          assertThat(screen.navigate(path).status()).as(path).isEqualTo(200);
          Browsers.assertAccessible(screen);
        }
      }
    }
  }

  private static String aFindingIsDismissedAndReopened(Page page) {
    page.navigate("/");
    follow(page, page.locator("#todo tbody a"));
    String finding = page.url();
    String title = page.innerText("h1").replaceFirst("\\.$", "");
    assertThat(title).contains(INCIDENT);
    page.fill("input[name=reason]", "<img src=x> is needed");
    follow(page, page.locator("button[value=dismiss]"));
    page.navigate("/savings");
    assertThat(page.innerText("#todo")).doesNotContain(title);
    assertThat(page.innerText("#aside")).contains(title, "Dismissed: <img src=x> is needed");
    follow(page, page.locator("#aside tbody a"));
    follow(page, page.locator("button[value=reopen]"));
    page.navigate("/savings");
    assertThat(page.innerText("#todo")).contains(title);
    return finding;
  }

  private static void aPastedQueryIsChecked(Page page) {
    String sql =
        "-- </textarea><img src=x>"
            + "x".repeat(20_000)
            + "\nSELECT order_id FROM `demo-shop-data.marts.orders`";
    page.navigate("/check");
    page.fill("textarea", sql);
    follow(page, page.locator(".editor button"));
    assertThat(page.innerText("#findings")).contains("Line 2", "order_date");
    assertThat(page.inputValue("textarea")).isEqualTo(sql);
    Browsers.assertAccessible(page);
  }

  private static void filtersCombineAndSurviveBack(Page page) {
    page.navigate("/");
    follow(page, page.locator("#who tbody a", new Page.LocatorOptions().setHasText("dbt@")));
    String oneFilter = page.innerText("h1");
    page.locator("#labels tbody a", new Page.LocatorOptions().setHasText("marketing"))
        .press("Enter");
    page.waitForURL(
        "**/?user=dbt@demo-shop-data.iam.gserviceaccount.com&label:cost-center=marketing");
    assertThat(page.locator(".filters li").count()).isEqualTo(2);
    assertThat(page.innerText("h1")).isNotEqualTo(oneFilter);
    page.goBack();
    assertThat(page.innerText("h1")).isEqualTo(oneFilter);
  }

  private static void clickingADayExplainsIt(Page page) {
    page.navigate("/");
    Locator chart = page.locator("#chart canvas");
    // Ten days ago, the incident's first whole day.
    Number x =
        (Number) chart.evaluate("canvas => Chart.getChart(canvas).scales.x.getPixelForValue(19)");
    chart.click(new Locator.ClickOptions().setPosition(x.doubleValue(), 100));
    page.waitForURL("**/why?*");
    assertThat(page.locator("#changes tbody tr").first().innerText())
        .contains(INCIDENT + " is new");
    assertThat(page.url()).containsPattern("from=([\\d-]+)&to=\\1&against=week");
  }

  private static void searchFindsEachKindOfThing(Page page, String jobUrl) {
    String jobId = URI.create(jobUrl).getPath().substring("/jobs/".length());
    Map.of(
            "Wallboard@",
            "#user",
            "marts.sessions",
            "#table",
            "team=growth",
            "#labels",
            "demo-shop-bi:US." + jobId,
            "#jobs",
            "timestamp_sub(current_timestamp(),  interval",
            "#queries")
        .forEach(
            (text, panel) -> {
              page.navigate("/status");
              page.fill("input[name=q]", text);
              page.press("input[name=q]", "Enter");
              page.waitForURL("**/search?*");
              assertThat(page.locator(panel + " tbody tr").count()).as(text).isPositive();
            });
  }
}
