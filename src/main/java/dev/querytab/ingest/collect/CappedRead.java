package dev.querytab.ingest.collect;

import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads windows of time, and splits any that is too much for one query. */
final class CappedRead {
  private CappedRead() {}

  /** A window that fails does not stop the others. */
  static void eachInHalves(
      Iterable<Range<Instant>> windows, ChronoUnit smallest, Consumer<Range<Instant>> reader) {
    ForEach.inTurn(windows, window -> inHalves(window, smallest, reader));
  }

  /**
   * BigQuery applies the cap on bytes billed to its estimate, which counts whole UTC days of these
   * views. So a window that is over the cap, or timed out, is halved at midnights, down to a day. A
   * window with too many rows is halved further. The older half goes first, because it holds the
   * overlap with what was read before.
   *
   * @param smallest the shortest window that the reader can store by itself, an hour or a day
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
