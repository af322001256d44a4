package dev.querytab.ingest.importer;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The hours in which a file's jobs ran, for telling whether the file was cut off. A file that
 * states its time range but not its row count may have lost its first or last rows, and then has a
 * gap at one end that is much longer than any between its jobs.
 */
final class JobTimes {
  /** No tool cuts a result off sooner, and fewer jobs do not show what gap is usual. */
  private static final int MIN_JOBS = 100;

  private static final Duration MIN_SUSPICIOUS_GAP = Duration.ofDays(1);
  private static final int TIMES_LONGEST_GAP = 3;

  private final NavigableSet<Instant> hours = new TreeSet<>();
  private long jobs;

  void add(Instant time) {
    jobs++;
    hours.add(time.truncatedTo(ChronoUnit.HOURS));
  }

  /** The stated range, less a suspicious gap at either end and the hour next to that gap. */
  Range<Instant> withoutCutOffEnds(Range<Instant> stated) {
    NavigableSet<Instant> inside =
        hours.subSet(stated.lowerEndpoint(), true, stated.upperEndpoint(), false);
    if (jobs < MIN_JOBS || inside.isEmpty()) {
      return stated;
    }
    Duration allowed = MIN_SUSPICIOUS_GAP;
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
