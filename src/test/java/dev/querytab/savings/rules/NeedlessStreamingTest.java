package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.select;
import static dev.querytab.Fixtures.GIB;

import dev.querytab.model.catalog.StreamedDay;
import java.time.Duration;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class NeedlessStreamingTest extends RuleTestBase {
  private void stream(
      String table, StreamedDay.Api api, long rows, long bytes, Duration readEvery) {
    LocalDate.parse("2026-06-20")
        .datesUntil(LocalDate.parse("2026-07-31"))
        .forEach(
            day ->
                company
                    .catalog
                    .streamed()
                    .add(new StreamedDay("shop.sales." + table, "us", day, api, rows, bytes)));
    company.every(readEvery, select("SELECT a FROM sales." + table, table));
  }

  @Test
  void smallRowsBillAKilobyteEach() {
    stream("logs", StreamedDay.Api.INSERT_ALL, 20_480_000, GIB, DAY);
    stream("live", StreamedDay.Api.INSERT_ALL, 20_480_000, GIB, Duration.ofMinutes(30));
    stream("free", StreamedDay.Api.STORAGE_WRITE, 1000, 60 * GIB, DAY);
    // 20,000 MiB a day is 100 x $0.01, for 30 days.
    assertMoney(only().saving(), "30");
  }

  @Test
  void theWriteApiCostsOnlyPastItsFreeBytes() {
    stream("logs", StreamedDay.Api.STORAGE_WRITE, 1000, 100 * GIB, DAY);
    // (3,000 - 2,048) GiB x $0.025.
    assertMoney(only().saving(), "23.8");
  }

  @Test
  void withoutTheTimelinesItCannotTell() {
    company.catalog.streamingKnown().clear();
    couldNotCheck("STREAMING_TIMELINE");
  }

  @Test
  void tenDaysOfTotalsArePricedAsAMonthWithoutTheBackfillInThem() {
    LocalDate.parse("2026-07-21")
        .datesUntil(LocalDate.parse("2026-07-31"))
        .map(
            day ->
                new StreamedDay(
                    "shop.sales.logs",
                    "us",
                    day,
                    StreamedDay.Api.INSERT_ALL,
                    day.getDayOfMonth() == 25 ? 2_048_000_000 : 20_480_000,
                    GIB))
        .forEach(company.catalog.streamed()::add);
    // 20,000 MiB a day is 100 x $0.01, for 30 days.
    assertMoney(only().saving(), "30");
  }
}
