package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import dev.querytab.analysis.spend.ProjectCoverage;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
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
 * The projects and the time that two periods are compared on. A project that lacks much of the time
 * which the others have is left out, if that lets more of the spend be compared.
 *
 * @param time in the later period; empty if the periods share only a sliver
 * @param covered the time, in or between both periods, that has all of the compared projects
 * @param leftOut projects, and idle capacity if its cost depends on theirs
 */
record ComparableScope(CoveredTime time, CoveredTime covered, Set<String> leftOut) {
  /** Less than this share of the time, or of the cost, is a sliver. */
  private static final double SLIVER = 0.25;

  /** A week is no sliver of any period. */
  private static final int ENOUGH_DAYS = 7;

  /** Leaving projects out must let this many times as much be compared. */
  private static final double WORTHWHILE = 1.1;

  /** Rough costs by project, with idle capacity apart. */
  private record Costs(Map<String, Double> byProject, Set<String> reserved) {
    static Costs of(Usage usage, ProjectCoverage coverage) {
      Costs costs = new Costs(new HashMap<>(), new HashSet<>());
      for (JobSums sums : usage.groups()) {
        JobGroup group = sums.group();
        String key = group.isIdle() ? JobGroup.IDLE : coverage.keyOf(group);
        costs.byProject.merge(key, sums.roughCost(), Double::sum);
        if (group.billing().reserved()) {
          costs.reserved.add(key);
        }
      }
      return costs;
    }

    double without(Set<String> projects) {
      return byProject.entrySet().stream()
          .filter(entry -> !projects.contains(entry.getKey()))
          .mapToDouble(Map.Entry::getValue)
          .sum();
    }
  }

  /**
   * For the later period, and the one so many days before it.
   *
   * @param both the spend from the start of the earlier period to the end of the later
   */
  static ComparableScope of(Spend both, Period later, int back) {
    if (both.coverage().sparse()) {
      CoveredTime covered =
          new CoveredTime(both.filter().windows())
              .within(both.withoutBill().complement())
              .within(both.uncheckedDays().complement());
      return new ComparableScope(inBoth(covered, later, back), covered, Set.of());
    }
    ComparableScope whole =
        new ComparableScope(inBoth(both.covered(), later, back), both.covered(), Set.of());
    ComparableScope best =
        whole.time.days() * WORTHWHILE >= later.length() ? whole : widest(both, later, back, whole);
    return best.isSliverOf(later)
        ? new ComparableScope(new CoveredTime(ImmutableRangeSet.of()), whole.covered, Set.of())
        : best;
  }

  /** Tries the best-covered project alone, then the best two, and so on. */
  private static ComparableScope widest(Spend both, Period later, int back, ComparableScope whole) {
    ProjectCoverage coverage = both.coveredByProject();
    Map<String, CoveredTime> times = new HashMap<>(coverage.times());
    CoveredTime covered = requireNonNull(times.remove(Coverage.OTHER_PROJECTS));
    if (inBoth(covered, later, back).days() <= whole.time.days() * WORTHWHILE) {
      return whole;
    }
    Costs costs = Costs.of(both.usage(), coverage);
    double all = costs.without(Set.of());
    Map<Long, List<String>> byLength = new TreeMap<>(Comparator.reverseOrder());
    times.forEach(
        (project, time) ->
            byLength
                .computeIfAbsent(inBoth(time, later, back).seconds(), key -> new ArrayList<>())
                .add(project));
    ComparableScope best = whole;
    double most = whole.isSliverOf(later) ? 0 : all * whole.time.days() * WORTHWHILE;
    Set<String> rest = new TreeSet<>(times.keySet());
    for (List<String> projects : byLength.values()) {
      for (String project : projects) {
        covered = covered.within(requireNonNull(times.get(project)).times());
        rest.remove(project);
      }
      Set<String> leftOut = new LinkedHashSet<>(rest);
      // The slots of jobs that are not collected pass for idle.
      if (costs.byProject.containsKey(JobGroup.IDLE)
          && !Collections.disjoint(rest, costs.reserved)) {
        leftOut.add(JobGroup.IDLE);
      }
      ComparableScope ground = new ComparableScope(inBoth(covered, later, back), covered, leftOut);
      double cost = costs.without(leftOut);
      if (!ground.isSliverOf(later) && cost >= SLIVER * all && cost * ground.time.days() > most) {
        best = ground;
        most = cost * ground.time.days();
      }
    }
    return best;
  }

  private static CoveredTime inBoth(CoveredTime covered, Period later, int back) {
    return covered
        .within(ImmutableRangeSet.of(later.range()))
        .within(covered.plusDays(back, later.zone()).times());
  }

  private boolean isSliverOf(Period period) {
    return time.days() < Math.min(ENOUGH_DAYS, SLIVER * period.length());
  }

  /** Only the compared projects. */
  Usage narrow(Usage usage) {
    return leftOut.isEmpty() ? usage : usage.where(group -> !leftOut.contains(group.project()));
  }

  /** Such as " without lab"; empty if every project is compared. */
  String without() {
    return leftOut.isEmpty() ? "" : " without " + Formats.some(List.copyOf(leftOut));
  }
}
