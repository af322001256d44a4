package dev.querytab.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.select;
import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.querytab.catalog.StreamedDay;
import dev.querytab.ledger.StoredBytes;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class UnprunedTableTest extends RuleTestBase {
  private void daily(String table, long gib, String partition, String where) {
    company
        .table(table, new StoredBytes(gib * GIB, 0L, GIB, 0L, 0L, 0L), "BASE TABLE", 400, 0)
        .table(
            table, new StoredBytes(gib * GIB / 40 * 39, 0L, GIB, 0L, 0L, 0L), "BASE TABLE", 400, 10)
        .layout(table, partition, "day DATE", "country STRING")
        .every(
            DAY, select("SELECT a FROM sales." + table + " WHERE " + where, table).billed(EIGHTH));
  }

  @Test
  void theColumnAndTheSavingComeFromTheFiltersInUse() {
    daily("events", 8000, null, "day >= DATE_SUB(CURRENT_DATE(), INTERVAL 99 DAY)");
    daily("partitioned", 8000, "day", "day >= '2026-07-01'");
    daily("tiny", 0, null, "day >= '2026-07-01'");
    daily("unfiltered", 8000, null, "a > 1");
    daily("by_month", 8000, null, "EXTRACT(MONTH FROM day) = 7");
    Finding finding = only();
    assertThat(finding.statement())
        .startsWith("CREATE TABLE `shop.sales.new_events`\nPARTITION BY `day`\n");
    // 99 days and the one that they begin in are a quarter of 400: 30 x $0.78125 x 75%.
    assertMoney(finding.saving(), "17.578125");
  }

  @Test
  void smallPartitionsBecomeClustersAndAnUnknownWindowHasNoSaving() {
    daily("events", 40, null, "day >= @since");
    daily("people", 8000, null, "country = 'FR'");
    assertThat(check().findings())
        .extracting(Finding::title, Finding::saving)
        .containsExactlyInAnyOrder(
            tuple("Cluster sales.events by day", null),
            tuple("Cluster sales.people by country", null));
  }

  @Test
  void anUnknownLayoutIsNotTakenForNone() {
    company
        .table("events", 8000)
        .every(DAY, select("SELECT a FROM sales.events WHERE day = '2026-07-01'", "events"));
    couldNotCheck("COLUMNS");
  }

  @Test
  void anOldTableThatDoesNotGrowMayHoldOnlyRecentRows() {
    company
        .table("rolling", 8000)
        .layout("rolling", null, "day DATE")
        .every(
            DAY, select("SELECT a FROM sales.rolling WHERE day >= CURRENT_DATE() - 30", "rolling"));
    company
        .catalog
        .streamed()
        .add(
            new StreamedDay(
                "shop.sales.rolling",
                "us",
                LocalDate.parse("2026-07-29"),
                StreamedDay.Api.INSERT_ALL,
                1,
                1));
    Finding finding = only();
    assertThat(finding.saving()).isNull();
    assertThat(finding.statement()).doesNotContain("RENAME");
  }
}
