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

/**
 * The times for which the store has all the jobs of a filter. A source is one project in one
 * location.
 */
public final class Coverage {
  /** How much of a day is in the store. */
  public enum Extent {
    COMPLETE,
    PARTIAL,
    MISSING
  }

  /** The times that are collected for every source, and those for at least one. */
  private record Known(RangeSet<Instant> all, RangeSet<Instant> any) {
    static Known of(Collection<List<CollectedRange>> sources, Predicate<CollectedRange> counts) {
      RangeSet<Instant> all =
          TreeRangeSet.create(
              sources.isEmpty() ? List.<Range<Instant>>of() : List.of(Range.<Instant>all()));
      RangeSet<Instant> any = TreeRangeSet.create();
      for (List<CollectedRange> source : sources) {
        RangeSet<Instant> collected = union(source, counts);
        all.removeAll(collected.complement());
        any.addAll(collected);
      }
      return new Known(all, any);
    }
  }

  /** Stands for an organization, and for an export that names no project. */
  public static final String OTHER_PROJECTS = "";

  private final List<List<CollectedRange>> sources;

  /** The sources that a day needs in order to be complete. */
  private final List<List<CollectedRange>> required;

  private final Known collected;

  /** The collected times whose source stated its range, so that no jobs means that none ran. */
  private final Known stated;

  private final RangeSet<Instant> onlyOwnJobs = TreeRangeSet.create();
  private final boolean sparse;

  public Coverage(List<CollectedRange> ranges, Filter filter) {
    Map<List<@Nullable String>, List<CollectedRange>> byPlace = new HashMap<>();
    for (CollectedRange range : ranges) {
      boolean wanted =
          range.project() == null
              || filter.allows(Dimension.Kind.PROJECT, range.project())
              || filter.allows(Dimension.Kind.PROJECT, Condition.IDLE);
      if (wanted && filter.allows(Dimension.Kind.LOCATION, range.location())) {
        byPlace
            .computeIfAbsent(
                Arrays.asList(range.project(), range.location()), place -> new ArrayList<>())
            .add(range);
      }
    }
    sources = List.copyOf(byPlace.values());
    List<CollectedRange> organizations =
        ranges.stream()
            .filter(range -> range.scope() == CollectedRange.Scope.ORGANIZATION)
            .toList();
    for (List<CollectedRange> source : sources) {
      String location = source.get(0).location();
      organizations.stream()
          .filter(range -> range.location().equals(location))
          .forEach(source::add);
      RangeSet<Instant> own =
          union(source, range -> range.scope() == CollectedRange.Scope.OWN_JOBS);
      own.removeAll(union(source, range -> range.scope() != CollectedRange.Scope.OWN_JOBS));
      onlyOwnJobs.addAll(own);
    }
    sparse = sources.stream().allMatch(Coverage::isSparse);
    // A stray job of another project does not make every day of a real history partial.
    required = sources.stream().filter(source -> sparse || !isStray(source)).toList();
    collected = Known.of(required, range -> true);
    stated = Known.of(required, range -> range.scope().isStated());
  }

  /** The sources that lack a day or more of the period that some other source has. */
  public List<String> sourcesBehind(Period period) {
    List<String> names = new ArrayList<>();
    for (List<CollectedRange> source : sources) {
      RangeSet<Instant> lacking = TreeRangeSet.create(collected.any().subRangeSet(period.range()));
      lacking.removeAll(union(source, range -> true));
      if (lacking.asRanges().stream()
          .anyMatch(
              range ->
                  Duration.between(range.lowerEndpoint(), range.upperEndpoint()).toDays() >= 1)) {
        CollectedRange first = source.get(0);
        boolean organization = first.scope() == CollectedRange.Scope.ORGANIZATION;
        String project =
            requireNonNullElse(
                first.project(), organization ? "the organization" : "an unknown project");
        names.add(project + " in " + Location.display(first.location()));
      }
    }
    return names.stream().sorted().toList();
  }

  /**
   * An export that does not state its range covers a day only if it has jobs on that day, which
   * need not pass the filter.
   */
  public Extent extent(Range<Instant> time, boolean anyJobs) {
    Known known = anyJobs ? collected : stated;
    return known.all().encloses(time)
        ? Extent.COMPLETE
        : known.any().intersects(time) ? Extent.PARTIAL : Extent.MISSING;
  }

  /** The part of a day for which we have every source. */
  public RangeSet<Instant> completePart(Range<Instant> day, boolean anyJobs) {
    return (anyJobs ? collected : stated).all().subRangeSet(day);
  }

  /** The time that has every job of each project, given the days that have anyone's jobs. */
  public Map<String, RangeSet<Instant>> completeByProject(RangeSet<Instant> daysWithJobs) {
    Map<String, RangeSet<Instant>> byProject = new HashMap<>();
    for (List<CollectedRange> source : required) {
      RangeSet<Instant> complete = union(source, range -> true);
      complete.removeAll(daysWithJobs.complement());
      complete.addAll(union(source, range -> range.scope().isStated()));
      byProject
          .computeIfAbsent(
              requireNonNullElse(source.get(0).project(), OTHER_PROJECTS), project -> complete)
          .removeAll(TreeRangeSet.create(complete.complement()));
    }
    return byProject;
  }

  /** Whether the store has something from before this time, and from after it. */
  public boolean surrounds(Range<Instant> time) {
    return collected.any().intersects(Range.lessThan(time.lowerEndpoint()))
        && collected.any().intersects(Range.atLeast(time.upperEndpoint()));
  }

  /**
   * Whether there are only exports with so few jobs that a day without any may or may not be a gap.
   */
  public boolean sparse() {
    return sparse;
  }

  /** Whether some of the period was collected without the right to see other people's jobs. */
  public boolean onlyOwnJobs(Period period) {
    return onlyOwnJobs.intersects(period.range());
  }

  private static boolean isSparse(List<CollectedRange> source) {
    return source.stream().allMatch(range -> range.scope() == CollectedRange.Scope.SPARSE_EXPORT);
  }

  private static boolean isStray(List<CollectedRange> source) {
    return isSparse(source)
        && source.stream()
                .map(range -> Duration.between(range.from(), range.until()))
                .reduce(Duration.ZERO, Duration::plus)
                .toDays()
            == 0;
  }

  private static RangeSet<Instant> union(
      List<CollectedRange> ranges, Predicate<CollectedRange> counts) {
    return TreeRangeSet.create(ranges.stream().filter(counts).map(CollectedRange::range).toList());
  }
}
