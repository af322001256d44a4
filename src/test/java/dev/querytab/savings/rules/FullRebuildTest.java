package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.statement;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class FullRebuildTest extends RuleTestBase {
  private void build(String table, long gib, Duration interval, String type) {
    company
        .table(table, gib)
        .every(
            interval,
            statement(
                    type,
                    "CREATE OR REPLACE TABLE sales." + table + " AS SELECT a FROM sales.orders",
                    table,
                    "orders")
                .billed(EIGHTH));
  }

  @Test
  void aLargeDailyRebuildIsAtStakeAndMissesTheLongTermPrice() {
    build("large", 500, DAY, "CREATE_TABLE_AS_SELECT");
    build("small", 0, DAY, "CREATE_TABLE_AS_SELECT");
    build("weekly", 500, Duration.ofDays(7), "CREATE_TABLE_AS_SELECT");
    build("merged", 500, DAY, "MERGE");
    Finding finding = only();
    assertThat(finding.saving()).isNull();
    assertMoney(finding.atStake(), "23.4375");
    // 500 GiB at $0.02 and at $0.01.
    assertThat(finding.evidence().get(1))
        .contains("$10.00 a month to store; left alone it would cost $5.00");
  }
}
