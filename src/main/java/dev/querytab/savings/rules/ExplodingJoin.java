package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.format.Formats;
import org.jspecify.annotations.Nullable;

/** A join that writes far more rows than it reads. */
final class ExplodingJoin extends StageRule {
  private static final int TIMES_MORE = 10;
  private static final long MIN_ROWS = 1_000_000;

  @Override
  public String title() {
    return "Joins that multiply rows";
  }

  @Override
  @Nullable String fault(PlanStage stage) {
    long read = requireNonNullElse(stage.recordsRead(), 0L);
    long written = requireNonNullElse(stage.recordsWritten(), 0L);
    return stage.name().contains("Join")
            && read > 0
            && written >= MIN_ROWS
            && written / read >= TIMES_MORE
        ? "read " + Formats.count(read, "row") + " and wrote " + Formats.count(written)
        : null;
  }

  @Override
  FindingBuilder describe(RecurringWork work) {
    return FindingBuilder.about(
            work, "Check the join in " + work.name() + ", which multiplies its rows")
        .fix(
            "Its key repeats on both sides. Add the missing part of the join's condition, or reduce one side to a row for each key first. A GROUP BY on the key with HAVING COUNT(*) > 1 shows the repeats.")
        .risk(
            "The pairs may be meant. If they are not, sums after the join have been too high, and will change.");
  }
}
