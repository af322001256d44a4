package dev.querytab.analysis.spend;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.Cube;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.config.AttributionRules;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    boolean isOpen(int profile, AttributionRules attribution) {
      return (asksForNone || !passing.passes(profile))
          && passing.cube().profile(profile).lacks(kind, attribution);
    }
  }

  private record ProjectDay(String project, int day) {}

  private static final class Weight {
    double all;
    double open;
    boolean withoutLabels;
  }

  static UndecidedJobs find(ReadSession session, Filter filter, Usage usage) {
    Cube cube = usage.cube();
    Usage everything = session.select(cube, Filter.all(filter.period())).within(filter.windows());
    if (filter.conditions().stream()
        .filter(condition -> !Condition.IDLE.equals(condition.value()))
        .allMatch(
            condition ->
                everything.count(group -> group.lacks(condition.dimension().kind())) == 0)) {
      return NONE;
    }
    BitSet open = openProfiles(session, filter, cube);
    if (open.isEmpty()) {
      return NONE;
    }
    TimeBuckets buckets = TimeBuckets.days(filter.period());
    Map<ProjectDay, Weight> weights = new HashMap<>();
    long[] jobs = {0};
    everything.forEachBucket(
        buckets::indexOf,
        (day, number, count, bytes, slotMs, charge) -> {
          JobGroup group = cube.profile(number);
          double cost = group.billing().roughCost(bytes, slotMs, charge);
          Weight weight =
              weights.computeIfAbsent(
                  new ProjectDay(requireNonNullElse(group.project(), Coverage.OTHER_PROJECTS), day),
                  key -> new Weight());
          weight.all += cost;
          if (open.get(number)) {
            jobs[0] += usage.passes(number) ? 0 : count;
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

  /** Those that fail no condition for certain, and leave one open. */
  private static BitSet openProfiles(ReadSession session, Filter filter, Cube cube) {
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
                        session.select(cube, new Filter(filter.period(), conditions)),
                        conditions.stream().anyMatch(condition -> condition.value() == null)))
            .toList();
    BitSet open = new BitSet();
    for (int profile = 0; profile < cube.profileCount(); profile++) {
      boolean anyOpen = false;
      boolean mayPass = true;
      for (Question question : questions) {
        boolean isOpen = question.isOpen(profile, attribution);
        anyOpen |= isOpen;
        mayPass &= isOpen || question.passing().passes(profile);
      }
      open.set(profile, anyOpen && mayPass);
    }
    return open;
  }

  /** In any project. */
  RangeSet<Instant> allDays() {
    RangeSet<Instant> all = TreeRangeSet.create();
    days.values().forEach(all::addAll);
    return all;
  }
}
