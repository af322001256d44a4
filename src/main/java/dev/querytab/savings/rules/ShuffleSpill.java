package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.Pricing;
import org.jspecify.annotations.Nullable;

/** A stage whose shuffle does not fit in memory. */
final class ShuffleSpill extends StageRule {
  private static final double MIN_SHARE = 0.1;

  @Override
  public String title() {
    return "Stages that spill to disk";
  }

  @Override
  @Nullable String fault(PlanStage stage) {
    long spilled = requireNonNullElse(stage.spilledBytes(), 0L);
    return spilled >= Pricing.GIB
            && spilled >= MIN_SHARE * requireNonNullElse(stage.shuffledBytes(), 0L)
        ? "spilled " + Formats.bytes(spilled) + " to disk"
        : null;
  }

  @Override
  FindingBuilder describe(RecurringWork work) {
    return FindingBuilder.about(work, "Shuffle less in " + work.name() + ", which spills to disk")
        .fix(
            "Filter, drop columns and aggregate before that stage's join or grouping, or work through the data a range of days at a time.")
        .risk("Aggregating before a join changes the result unless the join keeps each row once.");
  }
}
