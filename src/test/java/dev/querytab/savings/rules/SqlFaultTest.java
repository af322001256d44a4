package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.daysAgo;
import static dev.querytab.Company.select;
import static dev.querytab.Fixtures.TIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import org.junit.jupiter.api.Test;

class SqlFaultTest extends RuleTestBase {
  private static final String DISTINCT = "SELECT COUNT(DISTINCT a) FROM sales.orders";

  @Test
  void adviceOnBytesPutsTheQueryAtStakeIfItRunsAgain() {
    company
        .every(DAY, select("SELECT * FROM sales.orders", "orders"))
        .every(DAY, select("SELECT * FROM sales.copied", "copied").writes("copy"))
        .add(daysAgo(1), select("SELECT * FROM sales.once", "once"));
    assertThat(check("select-star").findings())
        .singleElement()
        .satisfies(finding -> assertMoney(finding.atStake(), "187.5"));
  }

  @Test
  void adviceOnSlotTimeHasNoFigureOnDemand() {
    company.every(DAY, select(DISTINCT, "orders"));
    assertThat(check("exact-distinct").findings())
        .extracting(Finding::saving, Finding::atStake)
        .containsExactly(tuple(null, null));
  }

  @Test
  void adviceOnSlotTimePutsReservedRunsAtStake() {
    company
        .every(DAY, select(DISTINCT, "orders"))
        .every(DAY, select(DISTINCT, "orders").reserved("ENTERPRISE", 36_000_000L));
    // 30 x 10 slot-hours x $0.06.
    assertMoney(check("exact-distinct").findings().get(0).atStake(), "18");
  }

  @Test
  void theShareThatDoesNotParseIsShown() {
    company
        .every(DAY, select("SELECT a FROM sales.orders", "orders").billed(3 * TIB))
        .every(DAY, select("SELECT a FROM FROM", "orders"));
    assertThat(company.review(0).sqlCoverage().sentence())
        .contains("2 of 3 queries", "Could not check 25.0% of compute");
  }
}
