package dev.querytab.analysis.usage;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;

/**
 * The times for which the store has every job. A rate or a comparison takes both its cost and its
 * length from this, so that a gap in the data is not taken for a time without spend.
 *
 * @param times cut to whole quarters of an hour, which is what cells hold
 */
public record CoveredTime(RangeSet<Instant> times) {
  /** What "a month" means in a rate. */
  public static final Duration MONTH = Duration.ofDays(30);

  private static final long QUARTER_SECONDS = Period.QUARTER.toSeconds();

  public CoveredTime {
    RangeSet<Instant> quarters = TreeRangeSet.create();
    for (Range<Instant> range : times.asRanges()) {
      Instant from = roundDown(range.lowerEndpoint().plus(Period.QUARTER).minusNanos(1));
      Instant until = roundDown(range.upperEndpoint());
      if (from.isBefore(until)) {
        quarters.add(Range.closedOpen(from, until));
      }
    }
    times = ImmutableRangeSet.copyOf(quarters);
  }

  public boolean isEmpty() {
    return times.isEmpty();
  }

  public long seconds() {
    return times.asRanges().stream()
        .mapToLong(
            range -> Duration.between(range.lowerEndpoint(), range.upperEndpoint()).toSeconds())
        .sum();
  }

  public double days() {
    return (double) seconds() / Duration.ofDays(1).toSeconds();
  }

  /** An amount spent in this time, which must not be empty, as a rate for thirty days. */
  public BigDecimal perMonth(BigDecimal amount) {
    return amount
        .multiply(BigDecimal.valueOf(MONTH.toSeconds()))
        .divide(BigDecimal.valueOf(seconds()), MathContext.DECIMAL64);
  }

  public CoveredTime within(RangeSet<Instant> others) {
    return new CoveredTime(ImmutableRangeSet.copyOf(times).intersection(others));
  }

  /** By the calendar, so that the same hours meet across a change of the clocks. */
  public CoveredTime plusDays(int days, ZoneId zone) {
    RangeSet<Instant> shifted = TreeRangeSet.create();
    for (Range<Instant> range : times.asRanges()) {
      Instant from = range.lowerEndpoint().atZone(zone).plusDays(days).toInstant();
      Instant until = range.upperEndpoint().atZone(zone).plusDays(days).toInstant();
      if (from.isBefore(until)) {
        shifted.add(Range.closedOpen(from, until));
      }
    }
    return new CoveredTime(shifted);
  }

  private static Instant roundDown(Instant instant) {
    return Instant.ofEpochSecond(
        Math.floorDiv(instant.getEpochSecond(), QUARTER_SECONDS) * QUARTER_SECONDS);
  }
}
