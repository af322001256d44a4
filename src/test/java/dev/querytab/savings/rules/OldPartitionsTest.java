package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.daysAgo;
import static dev.querytab.Company.select;
import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.model.catalog.PartitionMonth;
import java.time.YearMonth;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OldPartitionsTest extends RuleTestBase {
  private void partitioned(String table, String... filters) {
    idle(table, 1000);
    company
        .layout(table, "day", "day DATE", "a INT64")
        .every(
            DAY,
            select("SELECT a FROM sales." + table + " WHERE day >= CURRENT_DATE() - 7", table));
    Stream.of(filters)
        .forEach(
            filter ->
                company.add(
                    daysAgo(70),
                    select("SELECT SUM(a) FROM sales." + table + " WHERE " + filter, table)));
    // 400 days before 30 July 2026 is in June 2025.
    company
        .catalog
        .partitions()
        .put(
            "shop.sales." + table,
            List.of(
                new PartitionMonth(YearMonth.of(2025, 5), 31, 0, 600 * GIB),
                new PartitionMonth(YearMonth.of(2025, 6), 30, 0, 400 * GIB)));
  }

  @Test
  void oneQueryInNinetyDaysThatMayReachBackIsEnoughToKeepThem() {
    partitioned("logs");
    partitioned("yearly", "day >= '2024-01-01'");
    partitioned("unfiltered", "a > 0");
    partitioned("upper_bound", "day < '2026-05-01'");
    partitioned("asked", "day >= @since");
    partitioned("since_launch");
    company
        .every(
            DAY,
            select("SELECT b FROM sales.since_launch WHERE day >= '2025-09-01'", "since_launch"))
        .defaults(null, null);
    Finding finding = only();
    assertThat(finding.statement())
        .startsWith("CREATE SNAPSHOT")
        .contains("ASSERT (SELECT COUNT(*)")
        .endsWith("`shop.sales.logs` SET OPTIONS (partition_expiration_days = 400);");
    // 600 GiB x $0.01.
    assertMoney(finding.saving(), "6");
  }

  @Test
  void theSnapshotMustNotExpireWhatItIsMeantToKeep() {
    partitioned("logs");
    company.defaults(null, 30.0).physical("sales");
    Finding finding = only();
    assertWithheld(finding, "expire after 30 days");
    // 60% of 500 GiB of physical bytes, at $0.04 and at $0.02.
    assertThat(finding.risk()).contains("$12.00 a month against $6.00");
  }
}
