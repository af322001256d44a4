package dev.querytab.analysis.explain;

import dev.querytab.analysis.workloads.RunTotals;
import dev.querytab.model.workloads.WorkloadKey;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A workload in two periods. A null amount is unknown.
 *
 * @param tally of the later period, in all environments
 * @param change like for like, so it may differ from the difference of the two costs
 * @param comparedBefore the part of the previous cost that the change is measured from
 */
public record WorkloadRow(
    WorkloadKey key,
    String name,
    @Nullable String owner,
    RunTotals tally,
    @Nullable BigDecimal previousCost,
    @Nullable BigDecimal change,
    BigDecimal comparedBefore) {

  public @Nullable BigDecimal cost() {
    return tally.totals().cost();
  }

  /** Null if the change is unknown, or from nothing. */
  public @Nullable Double changeShare() {
    return change == null || comparedBefore.signum() == 0
        ? null
        : change.doubleValue() / comparedBefore.doubleValue();
  }
}
