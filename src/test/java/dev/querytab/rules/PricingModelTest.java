package dev.querytab.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class PricingModelTest extends RuleTestBase {
  private void daily(long slots) {
    company.collectedDays = 30;
    company.every(DAY, job("q").with("total_slot_ms", slots * 2000));
  }

  @Test
  void aClearWinIsOnEnterpriseWithoutACommitment() {
    daily(3000);
    Finding finding = only();
    assertThat(finding.statement())
        .contains(
            "edition = 'ENTERPRISE', slot_capacity = 0, autoscale_max_slots = 3000",
            "assignee = 'projects/shop'",
            "preflight_fluid")
        .doesNotContain("CAPACITY");
    // 30 x $6.25, less 30 x 6,000 slot seconds at $0.06 an hour.
    assertThat(finding.saving()).isCloseTo(new BigDecimal("184.5"), within(new BigDecimal("0.01")));
  }

  @Test
  void aNarrowWinIsLeftToTheWhatIfPage() {
    // $5 a run against $6.25.
    daily(150_000);
    assertThat(check().findings()).isEmpty();
  }

  @Test
  void aReservationWhoseCommitmentsAreUnknownIsNotToldToLeave() {
    company.collectedDays = 30;
    company.every(DAY, job("q").billed(GIB).reserved("ENTERPRISE", 360_000_000L));
    couldNotCheck("commitments are not collected");
  }
}
