package dev.querytab.ingest.collect;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.config.CollectSettings;
import dev.querytab.ingest.rows.TimeRanges;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which windows of creation time to read, so that no job is missed. */
final class ReadPlan {
  static final Duration SLICE = Duration.ofDays(7);

  /** Each collection reads this far back again, for jobs that were slow to show in the view. */
  private static final Duration LATE_MARGIN = Duration.ofHours(2);

  /** A day's first collection goes back further than the longest that a job can queue and run. */
  private static final Duration DAILY_MARGIN = Duration.ofDays(3);

  private final RangeSet<Instant> collected;
  private final Instant now;
  private final Instant midnight;
  private final Instant oldestKept;

  ReadPlan(RangeSet<Instant> collected, Instant now) {
    this.collected = collected;
    this.now = now;
    this.midnight = now.truncatedTo(ChronoUnit.DAYS);
    this.oldestKept = CollectSettings.oldestKept(now);
  }

  /** What has never been read: the backfill, and all since the last collection however long ago. */
  private RangeSet<Instant> gaps(int backfillDays) {
    Instant from = now.minus(Duration.ofDays(backfillDays));
    if (!collected.isEmpty() && collected.span().upperEndpoint().isBefore(from)) {
      from = Comparators.max(collected.span().upperEndpoint(), oldestKept);
    }
    return collected.complement().subRangeSet(Range.closedOpen(from, now));
  }

  /**
   * The gaps in weeks, newest first. The margin is part of the slice that closes a gap, so that an
   * interruption cannot leave the gap closed and the margin unread.
   */
  List<Range<Instant>> slices(int backfillDays) {
    List<Range<Instant>> slices = new ArrayList<>();
    for (Range<Instant> gap : gaps(backfillDays).asDescendingSetOfRanges()) {
      Instant until = gap.upperEndpoint();
      while (until.minus(SLICE).isAfter(gap.lowerEndpoint())) {
        slices.add(Range.closedOpen(until.minus(SLICE), until));
        until = until.minus(SLICE);
      }
      slices.add(Range.closedOpen(withMargin(gap.lowerEndpoint()), until));
    }
    return slices;
  }

  /**
   * Of the windows that hold jobs last seen unfinished, those that the slices leave out. Jobs older
   * than the daily margin are continuous queries, and are looked at once a day.
   */
  List<Range<Instant>> rechecks(List<Range<Instant>> unfinished, List<Range<Instant>> slices) {
    RangeSet<Instant> planned = TreeRangeSet.create(slices);
    Instant oldest = isFirstToday() ? oldestKept : now.minus(DAILY_MARGIN);
    return unfinished.stream()
        .filter(window -> window.upperEndpoint().isAfter(oldest) && !planned.encloses(window))
        .toList();
  }

  private boolean isFirstToday() {
    return collected.isEmpty() || collected.span().upperEndpoint().isBefore(midnight);
  }

  /**
   * The start of a window, as far as it was read before and needs only what has changed. A day's
   * first collection stores all that it reads, in case a job came from a source with fewer columns.
   */
  Optional<Range<Instant>> readBefore(Range<Instant> window) {
    return Optional.ofNullable(collected.rangeContaining(window.lowerEndpoint()))
        .filter(before -> !isFirstToday())
        .map(window::intersection);
  }

  /** The UTC days in which some of this slice has never been read, newest first. */
  List<Range<Instant>> unreadDays(Range<Instant> slice) {
    RangeSet<Instant> unread = collected.complement().subRangeSet(slice);
    return Stream.iterate(
            slice.upperEndpoint().truncatedTo(ChronoUnit.DAYS),
            day -> day.plus(1, ChronoUnit.DAYS).isAfter(slice.lowerEndpoint()),
            day -> day.minus(1, ChronoUnit.DAYS))
        .map(day -> Range.closedOpen(day, day.plus(1, ChronoUnit.DAYS)))
        .filter(unread::intersects)
        .map(slice::intersection)
        .toList();
  }

  /** Widens a window to whole hours, up to now, less any hour that is leaving the view. */
  Optional<Range<Instant>> wholeHours(Range<Instant> window) {
    Instant from =
        Comparators.max(
            window.lowerEndpoint().truncatedTo(ChronoUnit.HOURS),
            TimeRanges.ceiling(oldestKept, ChronoUnit.HOURS));
    Instant until =
        Comparators.min(now, TimeRanges.ceiling(window.upperEndpoint(), ChronoUnit.HOURS));
    return from.isBefore(until) ? Optional.of(Range.closedOpen(from, until)) : Optional.empty();
  }

  private Instant withMargin(Instant gapStart) {
    Range<Instant> before = collected.rangeContaining(gapStart.minusNanos(1000));
    if (before == null) {
      return gapStart;
    }
    // Unreadable rows are counted by the minute, and a minute's count is replaced whole.
    return Comparators.max(
        gapStart
            .minus(gapStart.isBefore(midnight) ? DAILY_MARGIN : LATE_MARGIN)
            .truncatedTo(ChronoUnit.MINUTES),
        before.lowerEndpoint());
  }
}
