package dev.querytab.analysis.usage;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static dev.querytab.analysis.usage.Exports.every;
import static dev.querytab.analysis.usage.Exports.reservation;
import static dev.querytab.analysis.usage.Exports.stated;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures.Export;
import dev.querytab.app.pages.OverviewPage;
import dev.querytab.app.pages.Page;
import dev.querytab.app.pages.TestPages;
import dev.querytab.app.pages.WhyPage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a figure says of the time that it covers. Pacific days begin at 07:00 UTC. */
class CoverageTest extends CliTestBase {
  private static final Duration DAY = Duration.ofDays(1);
  private static final String JUNE = "from=2026-06-01&to=2026-06-30";

  private Page overview(String query) {
    return TestPages.open(cli, "zone: America/Los_Angeles", OverviewPage::of, query);
  }

  private static String words(Page.Stat stat) {
    return String.join(" | ", stat.label(), stat.value(), stat.detail()).replace('\u00a0', ' ');
  }

  private static List<Export> daily(String from, String until) {
    return every(DAY, "shop", from + "T19:00:00Z", until + "T00:00:00Z");
  }

  /** $6.25 a day for a week, and then $12.50 for three days. */
  private void tenDays() {
    List<Export> jobs = daily("2026-06-01", "2026-06-11");
    jobs.subList(7, 10).forEach(job -> job.billed(2 * TIB));
    cli.load(stated(jobs, "2026-06-01T07:00:00Z", "2026-06-11T07:00:00Z"));
  }

  @Test
  void aDayWithPartOfAReservationsBillIsPartial() {
    List<Export> jobs = daily("2026-06-01", "2026-06-03");
    jobs.forEach(job -> job.reserved("ENTERPRISE", 6_000_000L));
    cli.load(stated(jobs, "2026-06-01T07:00:00Z", "2026-06-04T07:00:00Z"));
    cli.load(
        reservation(Instant.parse("2026-06-01T00:00:00Z"), Instant.parse("2026-06-03T00:00:00Z")));

    // 24 hours at $6, then the 17 up to midnight UTC, and then a day with no bill at all.
    JsonNode spend = cli.json("spend", "--by", "day", "--from", "2026-06-01", "--to", "2026-06-03");
    assertThat(spend.get("rows").findValuesAsText("cost")).containsExactly("144", "102", "null");
    assertThat(spend.get("rows").findValuesAsText("coverage"))
        .containsExactly("complete", "partial", "partial");
    assertThat(spend.get("partial_days").toString()).isEqualTo("[\"2026-06-02\",\"2026-06-03\"]");
    assertThat(notes(spend)).contains("A reservation's bill is not collected for all of 2 days");

    // The same 17 hours of each day are compared, so the seven without a bill are no saving.
    JsonNode change = cli.json("explain", "--from", "2026-06-02", "--to", "2026-06-02");
    assertThat(change.get("like_for_like_delta").asDouble()).isZero();
    assertThat(cli.json("spend", "--where", "user=bob").get("partial_days")).isEmpty();
  }

  @Test
  void aMonthOfOnlyUnpricedJobsIsUnknown() {
    cli.load(
        stated(
            List.of(job("far").with("location", "us-west99").at("2026-06-03T18:00:00Z")),
            "2026-06-01T07:00:00Z",
            "2026-06-12T07:00:00Z"));
    List<Page.Stat> stats = overview("").stats();
    assertThat(words(stats.get(0)))
        .isEqualTo("Total | unknown | unknown compute; storage unknown; 1 job unpriced");
    assertThat(stats.get(1).value()).isEqualTo("unknown");
  }

  @Test
  void theOverviewAndTheShowbackGiveAMonthOneAmount() {
    cli.load(daily("2026-06-01", "2026-06-18").toArray());
    cli.load(
        storage("sales", "LOGICAL", 45_000, 1).with("exported_at", "2026-07-01 12:00:00 UTC"),
        storage("odd", null, 10, 1).with("exported_at", "2026-07-01 12:00:00 UTC"));

    // 17 × $6.25 + 45,000 GiB × $0.02, without the dataset whose billing model is unknown.
    assertThat(cost(cli.json("showback", "--month", "2026-06").get("total"))).isEqualTo("1006.25");
    assertThat(words(overview(JUNE).stats().get(0)))
        .isEqualTo(
            "Total | ≈ $1,006 | $106 compute + $900 storage; 13 days without data; 1 dataset unpriced");
    // One day of 31: $900 / 31.
    assertThat(cli.run("showback", "--month", "2026-07", "--format", "csv").out())
        .contains(",storage,29.032258065,");
  }

  @Test
  void aQuietEndThatAnExportVouchesForIsNotForecast() {
    cli.load(
        stated(daily("2026-06-01", "2026-06-21"), "2026-06-01T07:00:00Z", "2026-08-01T07:00:00Z"));
    // 20 × $6.25.
    List<Page.Stat> stats = overview(JUNE).stats();
    assertThat(words(stats.get(0))).startsWith("Total | $125 |");
    assertThat(words(stats.get(1))).startsWith("All of June | $125 | the month is over");
    assertThat(cli.run("showback", "--month", "2026-07").out())
        .startsWith("Compute cost $0.00 in July 2026.");
  }

  @Test
  void aMonthIsNotOverOnItsLastDay() {
    // The day's usual $6.25 is spent by 00:30, and the export is from 01:09.
    cli.load(
        stated(
            every(DAY, "shop", "2026-06-01T07:30:00Z", "2026-06-30T08:00:00Z"),
            "2026-06-01T07:00:00Z",
            "2026-06-30T08:09:00Z"));
    List<Page.Stat> stats = overview("").stats();
    assertThat(stats.get(1).detail())
        .startsWith("$187.50 so far; likely $187.50 to $")
        .doesNotContain("to $187.50");
    assertThat(cli.run("showback").out()).startsWith("Compute cost $187.50 in June 2026 to date.");
  }

  @Test
  void theHeadlineSaysWhichDaysItsChangeIsOf() {
    tenDays();
    // 4 × $6.25 + 3 × $12.50. Only the last three have a day a week before them.
    assertThat(overview("days=7").headline())
        .isEqualTo(
            "Compute cost $62.50 in 7 days, up 100% on the 3 of 7 days that can be compared.");
    assertThat(overview("days=3").headline()).isEqualTo("Compute cost $37.50 in 3 days, up 100%.");
  }

  @Test
  void aFewJobsWithUnevenDaysGiveNoPercentage() {
    cli.load(daily("2026-06-01", "2026-06-05").toArray());
    assertThat(overview("days=3").headline()).isEqualTo("Compute cost $18.75 in 3 days.");
  }

  @Test
  void thePageAndTheCommandExplainTheSamePeriods() {
    tenDays();
    // 9 June cost what 8 June did, and $6.25 more than 2 June.
    String day = "from=2026-06-09&to=2026-06-09";
    assertThat(cli.run("explain", "--from", "2026-06-09", "--to", "2026-06-09").out())
        .startsWith(TestPages.open(cli, "zone: US/Pacific", WhyPage::of, day).headline())
        .startsWith("Spend did not change against 8 Jun 2026.");
    assertThat(
            TestPages.open(cli, "zone: US/Pacific", WhyPage::of, day + "&against=week").headline())
        .startsWith("Spend rose by $6.25");
  }

  @Test
  void onlyAValueThatNoJobHasMayBeMisspelt() {
    cli.load(job("a").at("2026-05-01T18:00:00Z").by("bob"), job("b").at("2026-07-10T18:00:00Z"));
    assertThat(notes(cli.json("spend", "--where", "user=bob")))
        .contains("No job of this period matches")
        .doesNotContain("spelling");
    assertThat(notes(cli.json("spend", "--where", "user=bbo")))
        .contains("No job in the store has user=bbo", "spelling");
    assertThat(notes(cli.json("spend", "--where", "user=bob", "--to", "2026-01-31")))
        .contains("No data")
        .doesNotContain("matches");
  }
}
