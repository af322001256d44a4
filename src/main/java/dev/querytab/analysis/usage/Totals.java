package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Sums over some jobs.
 *
 * @param cost of the jobs that could be priced; null if none could
 * @param estimatedCost the part of the cost that is an estimate
 * @param bytesBilled null if no job reported any
 * @param slotMs null if no job reported any
 * @param failedJobs includes those that were cancelled
 */
public record Totals(
    @Nullable BigDecimal cost,
    BigDecimal estimatedCost,
    long jobs,
    @Nullable Long bytesBilled,
    @Nullable Long slotMs,
    long cacheHits,
    long failedJobs,
    long unpricedJobs) {

  /** For a collected time without jobs. */
  public static final Totals ZERO =
      new Totals(BigDecimal.ZERO, BigDecimal.ZERO, 0, 0L, 0L, 0, 0, 0);

  /** For a time that is not collected. */
  public static final Totals UNKNOWN = new Totals(null, BigDecimal.ZERO, 0, null, null, 0, 0, 0);

  /** Zero if no job could be priced. Whoever shows it must show {@link #unpricedJobs} beside it. */
  public BigDecimal pricedCost() {
    return requireNonNullElse(cost, BigDecimal.ZERO);
  }

  public boolean estimated() {
    return estimatedCost.signum() != 0;
  }

  /** Null if either cost is unknown, or the whole is nothing. */
  public @Nullable Double shareOf(Totals whole) {
    return cost == null || whole.cost == null || whole.cost.signum() == 0
        ? null
        : cost.doubleValue() / whole.cost.doubleValue();
  }
}
