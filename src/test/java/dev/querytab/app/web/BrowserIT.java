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
  private static final String INCIDENT = "Live deliveries wallboard";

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
      assertThat(page.innerText("h1")).matches("Compute cost .*\\$[\\d,]+\\.\\d\\d in 30 days.*");
      assertThat(page.innerText("#why")).contains("demand_forecast ran more often");
      page.navigate("/?days=7");
      Locator cause =
          page.locator("#why li", new Page.LocatorOptions().setHasText(INCIDENT)).first();
      assertThat(cause.innerText()).contains(INCIDENT + " is new since ");
      assertThat(cause.boundingBox().y).as("on the first screen").isLessThan(700);

      follow(page, cause.locator("a"));
      follow(page, page.locator("#queries a[href^='/queries/']"));
      String query = page.url();
      assertThat(page.innerText("main"))
          .contains(
              "every 10 minutes",
              "Non-deterministic function: CURRENT_TIMESTAMP()",
              "INTERVAL ? DAY");
      follow(page, page.locator("#costliest tbody a"));
      String job = page.url();
      // About 160 GiB, which is 0.156 TiB.
      assertThat(page.innerText("#arithmetic"))
          .containsPattern(
              "17\\d(,\\d{3}){3} bytes billed ÷ 2⁴⁰ × \\$6.25 a TiB = \\$(0\\.9|1\\.0)");
      assertThat(page.getAttribute("#arithmetic a", "href"))
          .startsWith(
              "https://console.cloud.google.com/bigquery?project=acme-operations&j=bq:US:job_");

      filtersCombineAndSurviveBack(page);
      clickingADayExplainsIt(page);
      searchFindsEachKindOfThing(page, job);

      while (server.get("/readyz?reviewed=true").statusCode() != 200) {
        Thread.sleep(200);
      }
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
              "/workloads/Looker:%20dashboard%2041",
              "/workloads/dbt:%20model.acme.fct_orders",
              query,
              job,
              "/users/ana.adams@example.com",
              "/tables/acme-dwh.marts.fct_orders",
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
            + "\nSELECT order_id FROM `acme-dwh.marts.fct_orders`";
    page.navigate("/check");
    page.fill("textarea", sql);
    follow(page, page.locator(".editor button"));
    assertThat(page.innerText("#findings")).contains("Line 2", "placed_at");
    assertThat(page.inputValue("textarea")).isEqualTo(sql);
    Browsers.assertAccessible(page);
  }

  private static void filtersCombineAndSurviveBack(Page page) {
    page.navigate("/");
    follow(page, page.locator("#who tbody a", new Page.LocatorOptions().setHasText("composer@")));
    String oneFilter = page.innerText("h1");
    page.locator("#labels tbody a", new Page.LocatorOptions().setHasText("operations"))
        .press("Enter");
    page.waitForURL(
        "**/?user=composer@acme-pipelines.iam.gserviceaccount.com&label:cost-center=operations");
    assertThat(page.locator(".filters li").count()).isEqualTo(2);
    assertThat(page.innerText("h1")).isNotEqualTo(oneFilter);
    page.goBack();
    assertThat(page.innerText("h1")).isEqualTo(oneFilter);
  }

  private static void clickingADayExplainsIt(Page page) {
    page.navigate("/");
    Locator chart = page.locator("#chart canvas");
    // Four days ago, the incident's first whole day.
    Number x =
        (Number) chart.evaluate("canvas => Chart.getChart(canvas).scales.x.getPixelForValue(25)");
    chart.click(new Locator.ClickOptions().setPosition(x.doubleValue(), 100));
    page.waitForURL("**/why?*");
    assertThat(page.innerText("#causes")).contains(INCIDENT + " is new");
    assertThat(page.url()).containsPattern("from=([\\d-]+)&to=\\1&against=week");
  }

  private static void searchFindsEachKindOfThing(Page page, String jobUrl) {
    String jobId = URI.create(jobUrl).getPath().substring("/jobs/".length());
    Map.of(
            "Wallboard@",
            "#user",
            "marts.fct_sessions",
            "#table",
            "team=finance",
            "#labels",
            "acme-operations:US." + jobId,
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
