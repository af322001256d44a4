package dev.querytab.analysis.spend;

import static java.util.Objects.requireNonNullElse;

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The jobs that may or may not pass a filter, because they came without what it asks about.
 *
 * @param jobs how many of them are not in the filter's total
 * @param days by project, the days that such jobs leave uncovered for the filter
 */
record UndecidedJobs(long jobs, Map<String, RangeSet<Instant>> days) {
  /**
   * Whole sources too have the odd job without an account or a text. Up to this share of a
   * project's day, those get a note and no more.
   */
  private static final double ODD_SHARE = 0.1;

  private static final UndecidedJobs NONE = new UndecidedJobs(0, Map.of());

  /** The conditions on one dimension. */
  private record Question(Dimension.Kind kind, Usage passing, boolean asksForNone) {
    boolean isOpen(JobSums sums, AttributionRules attribution) {
      return (asksForNone || !passing.passes(sums)) && sums.group().lacks(kind, attribution);
    }
  }

  private record ProjectDay(String project, int day) {}

  private static final class Weight {
    double all;
    double open;
    boolean withoutLabels;
  }

  static UndecidedJobs find(ReadSession session, Filter filter, Usage usage) {
    Usage everything =
        session.selectLike(usage, Filter.all(filter.period())).within(filter.windows());
    if (filter.conditions().stream()
        .filter(condition -> !Condition.IDLE.equals(condition.value()))
        .allMatch(
            condition ->
                everything.count(group -> group.lacks(condition.dimension().kind())) == 0)) {
      return NONE;
    }
    Function<JobSums, Boolean> isOpen = usage.perGroup(openTest(session, filter, usage));
    if (everything.groups().stream().noneMatch(isOpen::apply)) {
      return NONE;
    }
    TimeBuckets buckets = TimeBuckets.days(filter.period());
    Map<ProjectDay, Weight> weights = new HashMap<>();
    long[] jobs = {0};
    everything.forEachBucket(
        buckets::indexOf,
        (day, sums) -> {
          JobGroup group = sums.group();
          double cost = sums.roughCost();
          Weight weight =
              weights.computeIfAbsent(
                  new ProjectDay(requireNonNullElse(group.project(), Coverage.OTHER_PROJECTS), day),
                  key -> new Weight());
          weight.all += cost;
          if (isOpen.apply(sums)) {
            jobs[0] += usage.passes(sums) ? 0 : sums.jobs();
            weight.open += cost;
            weight.withoutLabels |=
                group.labels() == null && (cost > 0 || group.billing().unpriced());
          }
        });
    Map<String, RangeSet<Instant>> days = new HashMap<>();
    weights.forEach(
        (key, weight) -> {
          if (weight.withoutLabels || weight.open > ODD_SHARE * weight.all) {
            days.computeIfAbsent(key.project(), project -> TreeRangeSet.create())
                .add(buckets.range(key.day()));
          }
        });
    return new UndecidedJobs(jobs[0], days);
  }

  /** Whether a group fails no condition for certain, and leaves one open. */
  private static Function<JobSums, Boolean> openTest(
      ReadSession session, Filter filter, Usage usage) {
    AttributionRules attribution = session.settings().attribution();
    List<Question> questions =
        filter.conditions().stream()
            .collect(Collectors.groupingBy(Condition::dimension))
            .values()
            .stream()
            .map(
                conditions ->
                    new Question(
                        conditions.get(0).dimension().kind(),
                        session.selectLike(usage, new Filter(filter.period(), conditions)),
                        conditions.stream().anyMatch(condition -> condition.value() == null)))
            .toList();
    return sums -> {
      boolean anyOpen = false;
      boolean mayPass = true;
      for (Question question : questions) {
        boolean isOpen = question.isOpen(sums, attribution);
        anyOpen |= isOpen;
        mayPass &= isOpen || question.passing().passes(sums);
      }
      return anyOpen && mayPass;
    };
  }

  /** In any project. */
  RangeSet<Instant> allDays() {
    RangeSet<Instant> all = TreeRangeSet.create();
    days.values().forEach(all::addAll);
    return all;
  }
}
