package dev.querytab.analysis.usage;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.querytab.model.time.Period;
import java.time.Instant;

/** Usage is summed by quarter of an hour, and these are numbered from 1970. */
final class Quarters {
  private static final long SECONDS = Period.QUARTER.toSeconds();

  private Quarters() {}

  static long of(Instant instant) {
    return Math.floorDiv(instant.getEpochSecond(), SECONDS);
  }

  static Instant start(long quarter) {
    return Instant.ofEpochSecond(quarter * SECONDS);
  }

  /** A condition on the column "quarter". */
  static String within(Range<Instant> time) {
    return "quarter >= " + of(time.lowerEndpoint()) + " AND quarter < " + of(time.upperEndpoint());
  }

  /** In a form by which DuckDB skips the other days, and seldom has to test a row. */
  static String within(RangeSet<Instant> windows) {
    if (windows.isEmpty()) {
      return "false";
    }
    StringBuilder sql = new StringBuilder(within(windows.span()));
    for (Range<Instant> gap : windows.complement().subRangeSet(windows.span()).asRanges()) {
      sql.append(
          " AND (quarter < %s OR quarter >= %s)"
              .formatted(of(gap.lowerEndpoint()), of(gap.upperEndpoint())));
    }
    return sql.toString();
  }
}
