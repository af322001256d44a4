package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.model.facts.Location;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.coverage.CollectedRange;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** For which times we have all the jobs, across every project and location that we know. */
public final class Coverage {
  /** How much of a day is in the store. */
  public enum Extent {
    COMPLETE,
    PARTIAL,
    MISSING
  }

  /** Where every source, and where any, has been seen. */
  private record Known(RangeSet<Instant> all, RangeSet<Instant> any) {
    static Known of(Collection<List<CollectedRange>> sources, Predicate<CollectedRange> counts) {
      RangeSet<Instant> all =
          TreeRangeSet.create(
              sources.isEmpty() ? List.<Range<Instant>>of() : List.of(Range.<Instant>all()));
      RangeSet<Instant> any = TreeRangeSet.create();
      for (List<CollectedRange> source : sources) {
        RangeSet<Instant> seen = union(source, counts);
        all.removeAll(seen.complement());
        any.addAll(seen);
      }
      return new Known(all, any);
    }
  }

  /** Stands for an organization, and for an export that names no project. */
  public static final String OTHER_PROJECTS = "";

  private final List<List<CollectedRange>> sources;

  /** Those that a day needs to be complete. */
  private final List<List<CollectedRange>> weighed;

  private final Known seen;

  /** The part of that in which no jobs means that none ran. */
  private final Known vouched;

  private final RangeSet<Instant> onlyOwnJobs = TreeRangeSet.create();
  private final boolean sparse;

  public Coverage(List<CollectedRange> spans, Filter filter) {
    Map<List<@Nullable String>, List<CollectedRange>> byPlace = new HashMap<>();
    for (CollectedRange span : spans) {
      boolean wanted =
          span.project() == null
              || filter.allows(Dimension.Kind.PROJECT, span.project())
              || filter.allows(Dimension.Kind.PROJECT, Condition.IDLE);
      if (wanted && filter.allows(Dimension.Kind.LOCATION, span.location())) {
        byPlace
            .computeIfAbsent(
                Arrays.asList(span.project(), span.location()), place -> new ArrayList<>())
            .add(span);
      }
    }
    sources = List.copyOf(byPlace.values());
    List<CollectedRange> organizations =
        spans.stream().filter(span -> span.reach() == CollectedRange.Scope.ORGANIZATION).toList();
    for (List<CollectedRange> source : sources) {
      String location = source.get(0).location();
      organizations.stream().filter(span -> span.location().equals(location)).forEach(source::add);
      RangeSet<Instant> own = union(source, span -> span.reach() == CollectedRange.Scope.OWN_JOBS);
      own.removeAll(union(source, span -> span.reach() != CollectedRange.Scope.OWN_JOBS));
      onlyOwnJobs.addAll(own);
    }
    sparse = sources.stream().allMatch(Coverage::isSparse);
    // A stray job of another project does not make every day of a real history partial.
    weighed = sources.stream().filter(source -> sparse || !isStray(source)).toList();
    seen = Known.of(weighed, span -> true);
    vouched = Known.of(weighed, span -> span.reach().isStated());
  }

  /** The sources that lack a day or more of the period that some other source has. */
  public List<String> sourcesBehind(Period period) {
    List<String> names = new ArrayList<>();
    for (List<CollectedRange> source : sources) {
      RangeSet<Instant> lacking = TreeRangeSet.create(seen.any().subRangeSet(period.range()));
      lacking.removeAll(union(source, span -> true));
      if (lacking.asRanges().stream()
          .anyMatch(
              range ->
                  Duration.between(range.lowerEndpoint(), range.upperEndpoint()).toDays() >= 1)) {
        CollectedRange span = source.get(0);
        names.add(
            requireNonNullElse(
                    span.project(),
                    span.reach() == CollectedRange.Scope.ORGANIZATION
                        ? "the organization"
                        : "an unknown project")
                + " in "
                + Location.display(span.location()));
      }
    }
    return names.stream().sorted().toList();
  }

  /**
   * An export that does not state its span vouches for a day only by having jobs in it, which need
   * not pass the filter.
   */
  public Extent extent(Range<Instant> time, boolean anyJobs) {
    Known known = anyJobs ? seen : vouched;
    return known.all().encloses(time)
        ? Extent.COMPLETE
        : known.any().intersects(time) ? Extent.PARTIAL : Extent.MISSING;
  }

  /** The part of a day for which we have every source. */
  public RangeSet<Instant> completePart(Range<Instant> day, boolean anyJobs) {
    return (anyJobs ? seen : vouched).all().subRangeSet(day);
  }

  /** The time that has every job of each project, given the days that have anyone's jobs. */
  public Map<String, RangeSet<Instant>> completeByProject(RangeSet<Instant> daysWithJobs) {
    Map<String, RangeSet<Instant>> byProject = new HashMap<>();
    for (List<CollectedRange> source : weighed) {
      RangeSet<Instant> complete = union(source, span -> true);
      complete.removeAll(daysWithJobs.complement());
      complete.addAll(union(source, span -> span.reach().isStated()));
      byProject
          .computeIfAbsent(
              requireNonNullElse(source.get(0).project(), OTHER_PROJECTS), project -> complete)
          .removeAll(TreeRangeSet.create(complete.complement()));
    }
    return byProject;
  }

  /** Whether the store has something from before this time, and from after it. */
  public boolean surrounds(Range<Instant> time) {
    return seen.any().intersects(Range.lessThan(time.lowerEndpoint()))
        && seen.any().intersects(Range.atLeast(time.upperEndpoint()));
  }

  /**
   * Whether all we have is exports with so few jobs that their silences tell nothing either way.
   */
  public boolean sparse() {
    return sparse;
  }

  /** Whether some of the period was collected without the right to see other people's jobs. */
  public boolean onlyOwnJobs(Period period) {
    return onlyOwnJobs.intersects(period.range());
  }

  private static boolean isSparse(List<CollectedRange> source) {
    return source.stream().allMatch(span -> span.reach() == CollectedRange.Scope.SPARSE_EXPORT);
  }

  private static boolean isStray(List<CollectedRange> source) {
    return isSparse(source)
        && source.stream()
                .map(span -> Duration.between(span.from(), span.until()))
                .reduce(Duration.ZERO, Duration::plus)
                .toDays()
            == 0;
  }

  private static RangeSet<Instant> union(
      List<CollectedRange> spans, Predicate<CollectedRange> counts) {
    return TreeRangeSet.create(spans.stream().filter(counts).map(CollectedRange::range).toList());
  }
}
