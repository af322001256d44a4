package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.querytab.analysis.spend.ProjectCoverage;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The projects and the time on which two periods are compared. A project that lacks much of the
 * time which the others have is left out, if that lets more of the spend be compared.
 *
 * @param time in the later period; empty if the periods have too little in common
 * @param covered the time, in or between both periods, that has all of the compared projects
 * @param leftOut projects, and idle capacity if its cost depends on theirs
 */
record ComparableScope(CoveredTime time, CoveredTime covered, Set<String> leftOut) {
  /** Less than this share of the time, or of the cost, is too little to compare. */
  private static final double MIN_SHARE = 0.25;

  /** This many days are enough, however long the period. */
  private static final int ENOUGH_DAYS = 7;

  /** Leaving projects out must let this many times as much be compared. */
  private static final double MIN_GAIN = 1.1;

  /** Rough costs by project, with idle capacity apart. */
  private record Costs(Map<String, Double> byProject, Set<String> reserved) {
    static Costs of(Usage usage, ProjectCoverage coverage) {
      Costs costs = new Costs(new HashMap<>(), new HashSet<>());
      Key<String> project = usage.key(Dimension.Kind.PROJECT.dimension());
      usage.forEachCell(
          (cell, sums) -> {
            String key =
                sums.kind().isIdle() ? JobGroup.IDLE : coverage.keyOf(cell.orNull(project));
            costs.byProject.merge(key, sums.roughCost(), Double::sum);
            if (sums.billing().reserved()) {
              costs.reserved.add(key);
            }
          },
          project);
      return costs;
    }

    double without(Set<String> projects) {
      return byProject.entrySet().stream()
          .filter(entry -> !projects.contains(entry.getKey()))
          .mapToDouble(Map.Entry::getValue)
          .sum();
    }
  }

  /** The spend runs from the start of the earlier period to the end of the later. */
  static ComparableScope of(Spend both, Period later, int daysBack) {
    if (both.coverage().sparse()) {
      CoveredTime covered =
          new CoveredTime(both.filter().windows())
              .within(both.withoutBill().complement())
              .within(both.undecidedDays().complement());
      return new ComparableScope(inBoth(covered, later, daysBack), covered, Set.of());
    }
    ComparableScope whole =
        new ComparableScope(inBoth(both.covered(), later, daysBack), both.covered(), Set.of());
    ComparableScope best =
        whole.time.days() * MIN_GAIN >= later.length()
            ? whole
            : widest(both, later, daysBack, whole);
    return best.isTooShortFor(later)
        ? new ComparableScope(new CoveredTime(ImmutableRangeSet.of()), whole.covered, Set.of())
        : best;
  }

  /** Tries the best-covered project alone, then the best two, and so on. */
  private static ComparableScope widest(
      Spend both, Period later, int daysBack, ComparableScope whole) {
    ProjectCoverage coverage = both.coveredByProject();
    Map<String, CoveredTime> times = new HashMap<>(coverage.times());
    CoveredTime covered = requireNonNull(times.remove(Coverage.OTHER_PROJECTS));
    if (inBoth(covered, later, daysBack).days() <= whole.time.days() * MIN_GAIN) {
      return whole;
    }
    Costs costs = Costs.of(both.usage(), coverage);
    double all = costs.without(Set.of());
    Map<Long, List<String>> byLength = new TreeMap<>(Comparator.reverseOrder());
    times.forEach(
        (project, time) ->
            byLength
                .computeIfAbsent(inBoth(time, later, daysBack).seconds(), key -> new ArrayList<>())
                .add(project));
    ComparableScope best = whole;
    double most = whole.isTooShortFor(later) ? 0 : all * whole.time.days() * MIN_GAIN;
    Set<String> rest = new TreeSet<>(times.keySet());
    for (List<String> projects : byLength.values()) {
      for (String project : projects) {
        covered = covered.within(requireNonNull(times.get(project)).times());
        rest.remove(project);
      }
      Set<String> leftOut = new LinkedHashSet<>(rest);
      // The slots of jobs that are not collected would show as idle.
      if (costs.byProject.containsKey(JobGroup.IDLE)
          && !Collections.disjoint(rest, costs.reserved)) {
        leftOut.add(JobGroup.IDLE);
      }
      ComparableScope candidate =
          new ComparableScope(inBoth(covered, later, daysBack), covered, leftOut);
      double cost = costs.without(leftOut);
      if (!candidate.isTooShortFor(later)
          && cost >= MIN_SHARE * all
          && cost * candidate.time.days() > most) {
        best = candidate;
        most = cost * candidate.time.days();
      }
    }
    return best;
  }

  private static CoveredTime inBoth(CoveredTime covered, Period later, int daysBack) {
    return covered
        .within(ImmutableRangeSet.of(later.range()))
        .within(covered.plusDays(daysBack, later.zone()).times());
  }

  private boolean isTooShortFor(Period period) {
    return time.days() < Math.min(ENOUGH_DAYS, MIN_SHARE * period.length());
  }

  /** Without some times of either period and their matches, unless that leaves too little. */
  ComparableScope without(RangeSet<Instant> times, Period later, int daysBack) {
    CoveredTime rest = covered.within(times.complement());
    ComparableScope narrowed =
        new ComparableScope(time.within(inBoth(rest, later, daysBack).times()), rest, leftOut);
    return 2 * narrowed.time.days() < time.days() ? this : narrowed;
  }

  ComparableScope before(Instant until) {
    return new ComparableScope(
        time.within(ImmutableRangeSet.of(Range.lessThan(until))), covered, leftOut);
  }

  /** Keeps only the compared projects. */
  Usage narrow(Usage usage) {
    return usage.except(Dimension.Kind.PROJECT.dimension(), leftOut);
  }

  /** Such as " without lab"; empty if every project is compared. */
  String leftOutSuffix() {
    return leftOut.isEmpty()
        ? ""
        : " without "
            + Formats.some(
                leftOut.stream()
                    .map(key -> key.equals(JobGroup.IDLE) ? "unused slots" : key)
                    .toList());
  }
}
