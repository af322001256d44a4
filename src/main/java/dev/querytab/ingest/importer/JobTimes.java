package dev.querytab.ingest.importer;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * When a file's jobs ran. A file that states its span but not its count may have lost its first or
 * last rows, and then falls silent at one end as it does nowhere else.
 */
final class JobTimes {
  /** No tool cuts a result shorter, and fewer jobs show no pace. */
  private static final int MIN_JOBS = 100;

  private static final Duration MIN_SILENCE = Duration.ofDays(1);
  private static final int TIMES_LONGEST_GAP = 3;

  private final NavigableSet<Instant> hours = new TreeSet<>();
  private long jobs;

  void add(Instant time) {
    jobs++;
    hours.add(time.truncatedTo(ChronoUnit.HOURS));
  }

  /** The span without an end that is too silent to believe, which may have been cut in mid-hour. */
  Range<Instant> believable(Range<Instant> stated) {
    NavigableSet<Instant> inside =
        hours.subSet(stated.lowerEndpoint(), true, stated.upperEndpoint(), false);
    if (jobs < MIN_JOBS || inside.isEmpty()) {
      return stated;
    }
    Duration allowed = MIN_SILENCE;
    Instant previous = inside.first();
    for (Instant hour : inside) {
      allowed =
          Comparators.max(
              allowed, Duration.between(previous, hour).multipliedBy(TIMES_LONGEST_GAP));
      previous = hour;
    }
    Instant from =
        inside.first().minus(allowed).isAfter(stated.lowerEndpoint())
            ? inside.first().plus(1, ChronoUnit.HOURS)
            : stated.lowerEndpoint();
    Instant until =
        inside.last().plus(allowed).isBefore(stated.upperEndpoint())
            ? inside.last()
            : stated.upperEndpoint();
    return Range.closedOpen(Comparators.min(from, until), until);
  }
}
