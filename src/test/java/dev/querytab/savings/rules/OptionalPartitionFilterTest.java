package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.select;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.model.catalog.TableOptions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OptionalPartitionFilterTest extends RuleTestBase {
  private void read(String table, String... filters) {
    company.table(table, 100).layout(table, "day", "day DATE", "id INT64");
    Stream.of(filters)
        .forEach(
            filter ->
                company.every(
                    DAY,
                    select("SELECT id FROM sales." + table + " WHERE " + filter, table)
                        .billed(EIGHTH)));
  }

  @Test
  void theQueriesThatWouldFailAreListed() {
    read("orders", "day = '2026-07-01'", "id = 7", "EXTRACT(MONTH FROM day) = 7");
    read("all_filter", "day = '2026-07-01'");
    read("none_filters", "id = 7");
    read("required", "day = '2026-07-01'", "id = 7");
    company.catalog.options().put("shop.sales.required", new TableOptions(null, null, true));
    Finding finding = only();
    assertWithheld(finding, "could break what keeps being run");
    assertThat(finding.evidence()).filteredOn(fact -> fact.startsWith("Would fail")).hasSize(2);
    assertThat(finding.saving()).isNull();
    // 60 x $0.78125.
    assertMoney(finding.atStake(), "46.875");
  }

  @Test
  void whereOnlyOneOffsWouldFailItIsAGuardWithNoMonthlyFigure() {
    read("orders", "day = '2026-07-01'");
    burst(2, 3, select("SELECT id FROM sales.orders WHERE id = 7", "orders"));
    Finding finding = only();
    assertThat(finding.statement())
        .isEqualTo(
            "ALTER TABLE `shop.sales.orders` SET OPTIONS (require_partition_filter = TRUE);");
    assertThat(finding.atStake()).isNull();
  }

  @Test
  void aMonthlyReportWouldBreakToo() {
    read("orders", "day = '2026-07-01'");
    burst(2, 3, select("SELECT id FROM sales.orders WHERE id = 7", "orders"));
    Stream.of(20, 50)
        .forEach(day -> burst(day, 1, select("SELECT SUM(id) FROM sales.orders", "orders")));
    assertWithheld(only(), "could break what keeps being run");
  }
}
