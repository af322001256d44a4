package dev.querytab.savings.rules;

import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.model.catalog.PlanStage;
import org.junit.jupiter.api.Test;

class ShuffleSpillTest extends RuleTestBase {
  private static PlanStage spilling(long slotMs, long spilledGib) {
    return new PlanStage("S02: Aggregate", slotMs, 1L, 1L, 100 * GIB, spilledGib * GIB, 1L, 1L);
  }

  @Test
  void onDemandItCarriesNoMoney() {
    planned("spills", false, spilling(600_000, 40));
    planned("a_little", false, spilling(600_000, 2));
    planned("quick", false, spilling(5000, 40));
    Finding finding = only();
    assertThat(finding.evidence().get(0)).contains("spilled 40.0 GiB");
    assertThat(finding.saving()).isNull();
    assertThat(finding.atStake()).isNull();
  }

  @Test
  void inAReservationTheStagesShareIsAtStake() {
    planned("spills", true, spilling(600_000, 40));
    // 31 runs x 10 slot-hours x $0.06, of which the stage is half.
    assertMoney(only().atStake(), "9.3");
  }

  @Test
  void withoutStagesItCannotTell() {
    couldNotCheck("no job stages");
  }
}
