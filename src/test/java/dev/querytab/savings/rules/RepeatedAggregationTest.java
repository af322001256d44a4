package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.HOUR;
import static dev.querytab.Company.load;
import static dev.querytab.Company.select;
import static dev.querytab.Company.statement;
import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.model.facts.StoredBytes;
import org.junit.jupiter.api.Test;

class RepeatedAggregationTest extends RuleTestBase {
  private void hourly(String table, String select, String group, long gib) {
    company
        .table(
            table,
            new StoredBytes(gib * GIB, 0L, gib * GIB / 4, 0L, 0L, 0L),
            "BASE TABLE",
            300,
            0,
            10)
        .every(
            HOUR,
            select("SELECT " + select + " FROM sales." + table + " GROUP BY " + group, table)
                .billed(160 * GIB))
        .every(DAY, load(table));
  }

  @Test
  void theSavingIsNetOfReadingAndRefreshingTheView() {
    hourly("orders", "country, SUM(total) AS total", "country", 320);
    hourly("distinct_users", "country, COUNT(DISTINCT u) AS users", "country", 320);
    hourly("by_id", "order_id, SUM(total) AS total", "order_id", 320);
    hourly("small", "country, SUM(total) AS total", "country", 0);
    hourly("updated", "country, SUM(total) AS total", "country", 320);
    company.every(
        DAY,
        statement("UPDATE", "UPDATE sales.updated SET a = 1 WHERE true", "updated", "updated"));
    Finding finding = only();
    assertThat(finding.statement())
        .startsWith("CREATE MATERIALIZED VIEW `shop.sales.summary_orders_")
        .contains("SUM(total)", "FROM `shop.sales.orders`")
        // The dataset's defaults are unknown.
        .endsWith("SET OPTIONS (expiration_timestamp = NULL);");
    // 720 x (160 - 16) GiB, less 30 refreshes x 16 GiB and a month's 32 GiB of new rows: 103,168
    // GiB = 100.75 TiB.
    assertMoney(finding.saving(), "629.6875");
  }
}
