package dev.querytab.usage;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Sums over some jobs.
 *
 * @param cost of the jobs that could be priced; null if none could
 * @param estimatedCost the part of the cost that is an estimate
 * @param bytesBilled null if no job reported any
 * @param slotMs null if no job reported any
 */
public record Totals(
    @Nullable BigDecimal cost,
    BigDecimal estimatedCost,
    long jobs,
    @Nullable BigInteger bytesBilled,
    @Nullable BigInteger slotMs,
    long cacheHits,
    long failedJobs,
    long unpricedJobs) {

  /** We looked, and there were no jobs. */
  public static final Totals ZERO =
      new Totals(BigDecimal.ZERO, BigDecimal.ZERO, 0, BigInteger.ZERO, BigInteger.ZERO, 0, 0, 0);

  /** We have not looked. */
  public static final Totals UNKNOWN = new Totals(null, BigDecimal.ZERO, 0, null, null, 0, 0, 0);

  /** From the columns of usage/totals.sql. */
  public static Totals read(Reading reading, ResultSet row) throws SQLException {
    return new Totals(
        reading.money(row, "cost_units"),
        requireNonNullElse(reading.money(row, "estimated_units"), BigDecimal.ZERO),
        row.getLong("jobs"),
        Sql.bigNumber(row, "bytes_billed"),
        Sql.bigNumber(row, "slot_ms"),
        row.getLong("cache_hits"),
        row.getLong("failed_jobs"),
        row.getLong("unpriced_jobs"));
  }

  public Totals plus(Totals other) {
    return new Totals(
        cost == null ? other.cost : other.cost == null ? cost : cost.add(other.cost),
        estimatedCost.add(other.estimatedCost),
        jobs + other.jobs,
        sum(bytesBilled, other.bytesBilled),
        sum(slotMs, other.slotMs),
        cacheHits + other.cacheHits,
        failedJobs + other.failedJobs,
        unpricedJobs + other.unpricedJobs);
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

  private static @Nullable BigInteger sum(@Nullable BigInteger first, @Nullable BigInteger second) {
    return first == null ? second : second == null ? first : first.add(second);
  }
}
