package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.HOUR;
import static dev.querytab.Company.select;
import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import org.junit.jupiter.api.Test;

class CostlyRefreshTest extends RuleTestBase {
  private static Fixtures.Export refresh() {
    return job("materialized_view_refresh")
        .with("statement_type", "CALL")
        .without("query", "cache_hit")
        .billed(EIGHTH);
  }

  @Test
  void refreshesAreWeighedAgainstReadingTheWholeTableEachTime() {
    company
        .table("base", 256)
        .every(HOUR, refresh().reads("base").writes("seldom"))
        .every(DAY, select("SELECT a FROM sales.seldom", "seldom").billed(GIB))
        // Its readers name only the table, and may have been answered from the view.
        .table("popular", 256)
        .every(HOUR, refresh().reads("popular").writes("useful"))
        .every(HOUR, select("SELECT SUM(a) FROM sales.popular", "popular").billed(GIB));
    Finding finding = only();
    assertThat(finding.statement())
        .isEqualTo(
            "ALTER MATERIALIZED VIEW `shop.sales.seldom` SET OPTIONS (enable_refresh = false);");
    // 720 x $0.78125 - 30 x $1.5625.
    assertMoney(finding.saving(), "515.625");
  }

  @Test
  void refreshesThatNameNoViewAreOnlyAtStake() {
    company
        .every(DAY, refresh().without("referenced_tables", "destination_table"))
        .every(DAY, select("SELECT a FROM sales.x", "x").billed(EIGHTH));
    Finding finding = only();
    assertThat(finding.title()).contains("50% of compute");
    assertThat(finding.saving()).isNull();
    assertMoney(finding.atStake(), "23.4375");
  }
}
