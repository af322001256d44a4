package dev.querytab.analysis.usage;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.querytab.model.time.Period;
import dev.querytab.store.Sql;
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

  static String within(RangeSet<Instant> windows) {
    if (windows.asRanges().size() < 2) {
      return windows.isEmpty() ? "false" : within(windows.span());
    }
    // The span is what lets DuckDB skip the other days.
    return within(windows.span())
        + " AND "
        + Sql.anyOf(windows.asRanges().stream().map(Quarters::within));
  }
}
