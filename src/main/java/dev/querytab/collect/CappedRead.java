package dev.querytab.collect;

import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The reading of a window of jobs, which may be too much for one query. */
interface CappedRead {
  /** Returns the number of rows that were new to the store. */
  long read(Range<Instant> created) throws InterruptedException;

  /**
   * BigQuery holds its estimate to the cap, and overestimates these views, so a refused window is
   * halved down to a day, as is one that timed out. One with too many jobs for a query, which costs
   * nothing to try, is halved down to an hour or two. The older half goes first, because it has the
   * margin.
   */
  static long inHalves(Range<Instant> created, Retries retries, CappedRead reader) {
    try {
      return retries.run(() -> reader.read(created));
    } catch (RuntimeException e) {
      Duration length = Duration.between(created.lowerEndpoint(), created.upperEndpoint());
      Failure failure = Failure.of(e);
      boolean halve =
          failure.tooLarge()
              ? length.toHours() >= 2
              : (failure.overCap() || failure.timedOut()) && length.toDays() >= 1;
      if (!halve) {
        throw e;
      }
      Instant middle =
          created.lowerEndpoint().plus(length.dividedBy(2)).truncatedTo(ChronoUnit.HOURS);
      return inHalves(Range.closedOpen(created.lowerEndpoint(), middle), retries, reader)
          + inHalves(Range.closedOpen(middle, created.upperEndpoint()), retries, reader);
    }
  }
}
