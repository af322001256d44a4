package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.format.Formats;
import org.jspecify.annotations.Nullable;

/** A stage that waits for one worker with far more than its share of the rows. */
final class SkewedStage extends StageRule {
  private static final int TIMES_SLOWER = 10;
  private static final long MIN_MS = 30_000;

  @Override
  public String title() {
    return "Stages with skewed keys";
  }

  @Override
  @Nullable String fault(PlanStage stage) {
    long mean = requireNonNullElse(stage.meanWorkerMs(), 0L);
    long slowest = requireNonNullElse(stage.slowestWorkerMs(), 0L);
    return mean > 0 && slowest >= MIN_MS && slowest >= TIMES_SLOWER * mean
        ? "waited %s for one worker, %s times the mean"
            .formatted(Formats.count(slowest / 1000, "second"), Formats.count(slowest / mean))
        : null;
  }

  @Override
  FindingBuilder describe(RecurringWork work) {
    return FindingBuilder.about(
            work, "Even out the keys in " + work.name() + ", where one worker does most of a stage")
        .fix(
            "Find the commonest values of that stage's join or grouping key with APPROX_TOP_COUNT; they are often NULL or a placeholder. Filter them out first, or treat them in a branch of their own.")
        .risk(
            "Filtering a key out drops its rows from an outer join. One slow worker can also be chance.");
  }
}
