package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.load;
import static dev.querytab.Company.select;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class StoppedLoadingTest extends RuleTestBase {
  @Test
  void theSilenceMustBeFarLongerThanAnyBefore() {
    company
        .table("rates", 100)
        .every(DAY, 40, 5, run -> load("rates"))
        .every(DAY, select("SELECT a FROM sales.rates", "rates"))
        .table("fresh", 100)
        .every(DAY, load("fresh"))
        .table("weekly", 100)
        .every(Duration.ofDays(7), 88, 10, run -> load("weekly"))
        .every(DAY, 40, 15, run -> load("moved"))
        .table("moved", longTerm(400), "BASE TABLE", 400, 10)
        .table("moved", longTerm(500), "BASE TABLE", 400, 0);
    Finding finding = only();
    assertThat(finding.title())
        .isEqualTo("sales.rates has not been loaded for 6 days, and is still being read");
    // 30 x $6.25 of reads, and 100 GiB x $0.02.
    assertMoney(finding.atStake(), "189.5");
    assertThat(finding.statement()).as("a drop of a table that is still read").isNull();
  }
}
