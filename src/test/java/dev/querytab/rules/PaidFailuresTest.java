package dev.querytab.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.daysAgo;
import static dev.querytab.Company.select;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import org.junit.jupiter.api.Test;

class PaidFailuresTest extends RuleTestBase {
  private void failing(String table, int oneIn, String reason) {
    company.every(
        DAY,
        30,
        0,
        run ->
            run % oneIn == 0
                ? select("SELECT a FROM sales." + table, table).failed(reason)
                : select("SELECT a FROM sales." + table, table));
  }

  @Test
  void cancelledRunsAreBilledAndFailedOnesAreNot() {
    failing("cancelled", 3, "stopped");
    failing("free", 3, "invalidQuery");
    failing("seldom", 15, "stopped");
    // 10 x $6.25.
    assertMoney(only().saving(), "62.5");
  }

  @Test
  void theStatementsOfAFailedScriptAreAtStake() {
    for (int day = 1; day <= 8; day++) {
      Fixtures.Export script =
          job("script").script().sql("SELECT a FROM sales.orders; ASSERT false");
      company.add(
          daysAgo(day),
          job("child")
              .childOf(
                  company.add(daysAgo(day), day <= 6 ? script.failed("invalidQuery") : script)));
    }
    Finding finding = only();
    assertThat(finding.saving()).isNull();
    assertMoney(finding.atStake(), "37.5");
  }
}
