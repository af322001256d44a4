package dev.querytab.analysis.spend;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.config.AttributionRules;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The jobs that may or may not pass a filter, because they came without a column that it needs.
 *
 * @param jobs how many of them are not in the filter's total
 * @param daysByProject the days with too many such jobs to count as collected
 * @param allDays the same days, in any project
 */
record UndecidedJobs(
    long jobs, Map<String, RangeSet<Instant>> daysByProject, RangeSet<Instant> allDays) {
  /** Good sources too lack the odd account or text. Up to this share of a day, that is a note. */
  private static final double TOLERATED_SHARE = 0.1;

  private static final UndecidedJobs NONE = new UndecidedJobs(0, Map.of(), ImmutableRangeSet.of());

  /** The filter's conditions on one dimension. */
  private record Clause(Dimension.Kind kind, Usage passing, boolean asksForNone) {}

  private record ProjectDay(String project, int day) {}

  private static final class DayCost {
    double all;
    double undecided;
    boolean withoutLabels;
  }

  static UndecidedJobs find(ReadSession session, Filter filter, Usage usage) {
    Usage everything =
        session.selectLike(usage, Filter.all(filter.period())).within(filter.windows());
    if (filter.conditions().stream()
        .filter(condition -> !Condition.IDLE.equals(condition.value()))
        .map(condition -> condition.dimension().kind())
        .allMatch(kind -> everything.count(group -> group.lacks(kind)) == 0)) {
      return NONE;
    }
    Function<JobSums, Boolean> isUndecided = usage.perGroup(undecidedTest(session, filter, usage));
    if (everything.groups().stream().noneMatch(isUndecided::apply)) {
      return NONE;
    }
    TimeBuckets buckets = TimeBuckets.days(filter.period());
    Map<ProjectDay, DayCost> costs = new HashMap<>();
    long[] jobs = {0};
    everything.forEachBucket(
        buckets::indexOf,
        (day, sums) -> {
          JobGroup group = sums.group();
          String project = requireNonNullElse(group.project(), Coverage.OTHER_PROJECTS);
          DayCost cost = costs.computeIfAbsent(new ProjectDay(project, day), key -> new DayCost());
          double amount = sums.roughCost();
          cost.all += amount;
          if (isUndecided.apply(sums)) {
            jobs[0] += usage.passes(sums) ? 0 : sums.jobs();
            cost.undecided += amount;
            cost.withoutLabels |=
                group.labels() == null && (amount > 0 || group.billing().unpriced());
          }
        });
    Map<String, RangeSet<Instant>> byProject = new HashMap<>();
    RangeSet<Instant> allDays = TreeRangeSet.create();
    costs.forEach(
        (key, cost) -> {
          if (cost.withoutLabels || cost.undecided > TOLERATED_SHARE * cost.all) {
            Range<Instant> day = buckets.range(key.day());
            byProject.computeIfAbsent(key.project(), project -> TreeRangeSet.create()).add(day);
            allDays.add(day);
          }
        });
    return new UndecidedJobs(jobs[0], byProject, allDays);
  }

  /** Whether a group fails no clause for certain, and lacks the column for at least one. */
  private static Function<JobSums, Boolean> undecidedTest(
      ReadSession session, Filter filter, Usage usage) {
    AttributionRules attribution = session.settings().attribution();
    List<Clause> clauses = new ArrayList<>();
    for (List<Condition> conditions :
        filter.conditions().stream()
            .collect(Collectors.groupingBy(Condition::dimension))
            .values()) {
      clauses.add(
          new Clause(
              conditions.get(0).dimension().kind(),
              session.selectLike(usage, new Filter(filter.period(), conditions)),
              conditions.stream().anyMatch(condition -> condition.value() == null)));
    }
    return sums -> {
      boolean undecided = false;
      for (Clause clause : clauses) {
        boolean passes = clause.passing().passes(sums);
        if ((clause.asksForNone() || !passes) && sums.group().lacks(clause.kind(), attribution)) {
          undecided = true;
        } else if (!passes) {
          return false;
        }
      }
      return undecided;
    };
  }
}
