package dev.querytab.analysis.explain;

import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One row's jobs in two periods, and in the times of each that a {@link PeriodComparison} compares.
 */
final class PeriodSums {
  final CostAccumulator now = new CostAccumulator();
  final CostAccumulator before = new CostAccumulator();
  private final CostAccumulator comparedNow = new CostAccumulator();
  private final CostAccumulator comparedBefore = new CostAccumulator();

  void add(JobSums jobs, boolean isLater, boolean compared) {
    (isLater ? now : before).add(jobs);
    if (compared) {
      (isLater ? comparedNow : comparedBefore).add(jobs);
    }
  }

  /**
   * Like for like. Null if a side is unpriced, or the jobs all ran at times that are not compared.
   */
  @Nullable BigDecimal change(Pricing pricing) {
    BigDecimal from = comparedBefore.totals(pricing).cost();
    BigDecimal to = comparedNow.totals(pricing).cost();
    boolean onlyUncompared =
        comparedNow.isEmpty() && comparedBefore.isEmpty() && !(now.isEmpty() && before.isEmpty());
    return onlyUncompared || from == null || to == null ? null : to.subtract(from);
  }

  /** The cost that the change is measured from. */
  BigDecimal base(Pricing pricing) {
    return comparedBefore.totals(pricing).pricedCost();
  }

  /** No jobs cost nothing only if they cannot be in a gap of the period's data. */
  static Totals orUnknown(Spend period, Totals part) {
    boolean isEmpty = part.jobs() == 0 && part.pricedCost().signum() == 0;
    return isEmpty && (period.total().cost() == null || period.hasGaps()) ? Totals.UNKNOWN : part;
  }
}
