package dev.querytab.ingest.collect;

import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The reading of a window of time, which may be too much for one query. */
final class CappedRead {
  private CappedRead() {}

  /**
   * BigQuery holds its estimate to the cap, and estimates these views by whole UTC days. So a
   * refused window is halved at midnights, down to a day, as is one that timed out. One with too
   * many rows for a query is halved further. The older half goes first, because it has the margin.
   *
   * @param smallest what the reader's rows cannot be split below, an hour or a day
   */
  static void inHalves(
      Range<Instant> window, ChronoUnit smallest, Consumer<Range<Instant>> reader) {
    Instant middle;
    try {
      reader.accept(window);
      return;
    } catch (RuntimeException e) {
      GoogleError failure = GoogleError.of(e);
      if (!failure.overCap() && !failure.timedOut() && !failure.tooLarge()) {
        throw e;
      }
      middle =
          middle(window, ChronoUnit.DAYS)
              .or(() -> failure.tooLarge() ? middle(window, smallest) : Optional.empty())
              .orElseThrow(() -> e);
    }
    Range<Instant> newer = Range.closedOpen(middle, window.upperEndpoint());
    try {
      inHalves(Range.closedOpen(window.lowerEndpoint(), middle), smallest, reader);
    } catch (RuntimeException e) {
      // A refusal is quick and free, so one large day need not hide the days after it.
      if (GoogleError.of(e).overCap()) {
        inHalves(newer, smallest, reader);
      }
      throw e;
    }
    inHalves(newer, smallest, reader);
  }

  private static Optional<Instant> middle(Range<Instant> window, ChronoUnit unit) {
    Instant from = window.lowerEndpoint();
    Instant before =
        from.plus(Duration.between(from, window.upperEndpoint()).dividedBy(2)).truncatedTo(unit);
    return Stream.of(before, before.plus(1, unit))
        .filter(time -> time.isAfter(from) && window.contains(time))
        .findFirst();
  }
}
