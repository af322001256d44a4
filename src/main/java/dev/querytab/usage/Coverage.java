package dev.querytab.usage;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.store.Span;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which days we have all the jobs of, across every project and location that we know. */
public final class Coverage {
  /** How much of a day is in the store. */
  public enum Extent {
    COMPLETE,
    PARTIAL,
    MISSING
  }

  /**
   * One project in one location.
   *
   * @param seen when we have its jobs
   * @param vouched the part of that in which no jobs means that none ran
   */
  private record Source(RangeSet<Instant> seen, RangeSet<Instant> vouched) {}

  private final List<Source> sources = new ArrayList<>();
  private final boolean onlyOwnJobs;

  public Coverage(List<Span> spans, Filter filter) {
    Map<List<@Nullable String>, List<Span>> byPlace = new HashMap<>();
    for (Span span : spans) {
      boolean wanted =
          span.project() == null || filter.allows(Dimension.Kind.PROJECT, span.project());
      if (wanted && filter.allows(Dimension.Kind.LOCATION, span.location())) {
        byPlace
            .computeIfAbsent(
                Arrays.asList(span.project(), span.location()), place -> new ArrayList<>())
            .add(span);
      }
    }
    boolean own = false;
    for (List<Span> place : byPlace.values()) {
      String location = place.get(0).location();
      spans.stream()
          .filter(
              span -> span.reach() == Span.Reach.ORGANIZATION && span.location().equals(location))
          .forEach(place::add);
      sources.add(
          new Source(
              union(place, span -> true), union(place, span -> span.reach() != Span.Reach.EXPORT)));
      RangeSet<Instant> ownOnly = union(place, span -> span.reach() == Span.Reach.OWN_JOBS);
      ownOnly.removeAll(union(place, span -> span.reach() != Span.Reach.OWN_JOBS));
      own |= ownOnly.intersects(range(filter.period()));
    }
    onlyOwnJobs = own;
  }

  public static Coverage of(Reading reading, Filter filter) {
    return new Coverage(reading.spans(), filter);
  }

  /**
   * An export that does not state its span vouches for a day only by having jobs in it, which need
   * not pass the filter.
   */
  public Extent extent(Period day, boolean anyJobs) {
    Range<Instant> range = range(day);
    List<RangeSet<Instant>> known =
        sources.stream().map(source -> anyJobs ? source.seen() : source.vouched()).toList();
    if (known.stream().noneMatch(spans -> spans.intersects(range))) {
      return Extent.MISSING;
    }
    return known.stream().allMatch(spans -> spans.encloses(range))
        ? Extent.COMPLETE
        : Extent.PARTIAL;
  }

  /** For a day with jobs that pass the filter, which is never missing. */
  public Extent extentWithJobs(Period day) {
    return extent(day, true) == Extent.COMPLETE ? Extent.COMPLETE : Extent.PARTIAL;
  }

  /** Whether some of the period was collected without the right to see other people's jobs. */
  public boolean onlyOwnJobs() {
    return onlyOwnJobs;
  }

  private static RangeSet<Instant> union(List<Span> spans, Predicate<Span> counts) {
    RangeSet<Instant> union = TreeRangeSet.create();
    spans.stream().filter(counts).forEach(span -> union.add(span.range()));
    return union;
  }

  private static Range<Instant> range(Period period) {
    return Range.closedOpen(period.start(), period.end());
  }
}
