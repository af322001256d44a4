package dev.querytab.ingest.rows;

import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Arithmetic on the time ranges that a read of a capacity view covers. */
public final class TimeRanges {
  /** Google calls the capacity views "real time" or nearly so, and gives no figure. */
  public static final Duration VIEW_LAG = Duration.ofMinutes(5);

  private TimeRanges() {}

  public static Instant ceiling(Instant time, ChronoUnit unit) {
    return time.minusNanos(1).truncatedTo(unit).plus(1, unit);
  }

  /** The range, widened at both ends to whole units. */
  public static Range<Instant> widened(Instant from, Instant until, ChronoUnit unit) {
    return Range.closedOpen(from.truncatedTo(unit), ceiling(until, unit));
  }

  /** Empty if it would end before it begins. */
  public static Range<Instant> between(Instant from, Instant until) {
    return Range.closedOpen(from, until.isBefore(from) ? from : until);
  }
}
