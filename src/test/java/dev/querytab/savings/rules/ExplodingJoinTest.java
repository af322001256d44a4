package dev.querytab.savings.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.model.catalog.PlanStage;
import org.junit.jupiter.api.Test;

class ExplodingJoinTest extends RuleTestBase {
  @Test
  void onlyAJoinThatWritesManyTimesItsInputCounts() {
    planned(
        "explodes",
        false,
        new PlanStage("S02: Join+", 600_000L, 100_000L, 5_000_000L, 1L, 0L, 1L, 1L));
    planned(
        "doubles",
        false,
        new PlanStage("S02: Join+", 600_000L, 2_500_000L, 5_000_000L, 1L, 0L, 1L, 1L));
    planned(
        "unnests",
        false,
        new PlanStage("S00: Input", 600_000L, 100_000L, 5_000_000L, 1L, 0L, 1L, 1L));
    assertThat(only().evidence().get(0)).contains("read 100,000 rows and wrote 5,000,000");
  }
}
