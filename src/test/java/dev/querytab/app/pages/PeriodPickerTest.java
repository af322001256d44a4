package dev.querytab.app.pages;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class PeriodPickerTest extends CliTestBase {
  private static final String JULY_10 = "2026-07-10T20:00:00Z";

  private PeriodPicker open(String now, String query) {
    Clock clock = Clock.fixed(Instant.parse(now), ZoneOffset.UTC);
    return TestPages.open(
        cli, "", clock, request -> PeriodPicker.of(request.url(), request), query);
  }

  @Test
  void presetsEndYesterdayOnceThereIsMoreThanToday() {
    cli.load(job("today").at("2026-07-10T18:00:00Z"));
    assertThat(open(JULY_10, "days=7").label()).isEqualTo("4 to 10 Jul 2026");

    cli.load(job("earlier").at("2026-07-05T18:00:00Z"));
    PeriodPicker week = open(JULY_10, "days=7&fbclid=x");
    assertThat(week.label()).isEqualTo("3 to 9 Jul 2026");
    assertThat(week.name()).isEqualTo("Last 7 days");
    assertThat(week.usual())
        .map(link -> link.text() + " " + link.href())
        .startsWith("Today /?from=2026-07-10&to=2026-07-10", "Yesterday /?days=1")
        .endsWith(
            "This month /?from=2026-07-01&to=2026-07-09",
            "Last month /?from=2026-06-01&to=2026-06-30");
    assertThat(open(JULY_10, "from=2026-07-08").to()).isEqualTo("2026-07-10");
    // In Tokyo the newest job, and now, are on the 11th.
    assertThat(open(JULY_10, "zone=Asia/Tokyo").to()).isEqualTo("2026-07-10");

    PeriodPicker oldExport = open("2026-09-20T20:00:00Z", "days=7");
    assertThat(oldExport.label()).isEqualTo("4 to 10 Jul 2026");
    assertThat(oldExport.usual())
        .map(Page.Link::text)
        .startsWith("Latest day")
        .endsWith("July 2026", "June 2026");
  }

  @Test
  void theCommandsThatCompareLeaveOutTodayAndTheOthersDoNot() {
    // Each job costs $6.25.
    cli.load(job("today").at("2026-07-10T18:00:00Z"), job("earlier").at("2026-07-05T18:00:00Z"));
    cli.at(Instant.parse(JULY_10));
    assertThat(cli.json("explain").get("to").asText()).isEqualTo("2026-07-09");
    assertThat(cli.json("workloads").get("cost").asDouble()).isEqualTo(6.25);
    assertThat(cli.json("spend").at("/total/cost").asDouble()).isEqualTo(12.5);
  }
}
