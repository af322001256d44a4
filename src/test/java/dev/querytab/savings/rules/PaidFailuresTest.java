package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.HOUR;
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
    // 6 x $6.25 in the 8 days since it began, x 30/8.
    assertMoney(finding.atStake(), "140.625");
  }

  @Test
  void anOutageOrAFaultSinceMendedIsNoHabit() {
    Fixtures.Export hourly = select("SELECT a FROM sales.outage", "outage");
    Fixtures.Export daily = select("SELECT a FROM sales.mended", "mended");
    company
        .every(HOUR, 30, 3, run -> hourly)
        .every(HOUR, 3, 0, run -> select("SELECT a FROM sales.outage", "outage").failed("stopped"))
        .every(DAY, 30, 15, run -> select("SELECT a FROM sales.mended", "mended").failed("stopped"))
        .every(DAY, 15, 0, run -> daily);
    assertThat(check().findings()).isEmpty();
  }
}
