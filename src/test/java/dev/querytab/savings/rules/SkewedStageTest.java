package dev.querytab.savings.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.model.catalog.PlanStage;
import org.junit.jupiter.api.Test;

class SkewedStageTest extends RuleTestBase {
  @Test
  void oneWorkerMustBeBothFarSlowerAndSlow() {
    planned("skewed", false, new PlanStage("S02: Join", 600_000L, 1L, 1L, 1L, 0L, 2000L, 90_000L));
    planned("even", false, new PlanStage("S02: Join", 600_000L, 1L, 1L, 1L, 0L, 60_000L, 90_000L));
    planned("brief", false, new PlanStage("S02: Join", 600_000L, 1L, 1L, 1L, 0L, 10L, 900L));
    planned("unknown", false, new PlanStage("S02: Join", 600_000L, 1L, 1L, 1L, 0L, null, 90_000L));
    assertThat(only().evidence().get(0))
        .contains("waited 90 seconds for one worker, 45 times the mean");
  }
}
