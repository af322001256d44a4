package dev.querytab.spend;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.config.Attribution;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Selection;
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
record Unchecked(long jobs, Map<String, RangeSet<Instant>> days) {
  /**
   * Whole sources too have the odd job without an account or a text. Up to this share of a
   * project's day, those get a note and no more.
   */
  private static final double ODD_SHARE = 0.1;

  private static final Unchecked NONE = new Unchecked(0, Map.of());

  /** The conditions on one dimension. */
  private record Question(Dimension.Kind kind, Selection passing, boolean asksForNone) {
    boolean isOpen(int profile, Attribution attribution) {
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

  static Unchecked find(Reading reading, Filter filter, Selection selection) {
    Cube cube = selection.cube();
    Selection everything =
        reading.select(cube, Filter.all(filter.period())).within(filter.windows());
    if (filter.conditions().stream()
        .filter(condition -> !Condition.IDLE.equals(condition.value()))
        .allMatch(
            condition ->
                everything.count(profile -> profile.lacks(condition.dimension().kind())) == 0)) {
      return NONE;
    }
    BitSet open = openProfiles(reading, filter, cube);
    if (open.isEmpty()) {
      return NONE;
    }
    Buckets buckets = Buckets.days(filter.period());
    Map<ProjectDay, Weight> weights = new HashMap<>();
    long[] jobs = {0};
    everything.forEachBucket(
        buckets::indexOf,
        (day, number, count, bytes, slotMs, charge) -> {
          Profile profile = cube.profile(number);
          double cost = profile.billing().roughCost(bytes, slotMs, charge);
          Weight weight =
              weights.computeIfAbsent(
                  new ProjectDay(
                      requireNonNullElse(profile.project(), Coverage.OTHER_PROJECTS), day),
                  key -> new Weight());
          weight.all += cost;
          if (open.get(number)) {
            jobs[0] += selection.passes(number) ? 0 : count;
            weight.open += cost;
            weight.withoutLabels |=
                profile.labels() == null && (cost > 0 || profile.billing().unpriced());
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
    return new Unchecked(jobs[0], days);
  }

  /** Those that fail no condition for certain, and leave one open. */
  private static BitSet openProfiles(Reading reading, Filter filter, Cube cube) {
    Attribution attribution = reading.settings().attribution();
    List<Question> questions =
        filter.conditions().stream()
            .collect(Collectors.groupingBy(Condition::dimension))
            .values()
            .stream()
            .map(
                conditions ->
                    new Question(
                        conditions.get(0).dimension().kind(),
                        reading.select(cube, new Filter(filter.period(), conditions)),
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
