package dev.querytab.analysis.capacity;

import dev.querytab.analysis.recurring.Last30Days;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CapacityBill;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.SharedHour;
import dev.querytab.model.time.Period;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The days that are outdated because work has since begun, shrunk or stopped, by the same paces
 * that the findings go by, or because the slots that are always billed have changed. Whole days are
 * left out, since what a job adds to a reservation's bill cannot be taken out of it.
 *
 * @param loads each day's, an outdated one's as it would be with today's work
 */
record OutdatedDays(SortedSet<LocalDate> outdated, NavigableMap<LocalDate, DayLoad> loads) {
  /** A change of less than this share is not worth the days that it would cost. */
  private static final double MATERIAL = 0.05;

  /** Days this far apart may have only a weekend between them. */
  private static final int OVER_A_WEEKEND = 3;

  private static final List<ToDoubleFunction<DayLoad>> MEASURES =
      List.of(DayLoad::bytes, DayLoad::slotMs);

  static OutdatedDays of(Spend spend, String location, NavigableMap<LocalDate, DayLoad> loads) {
    NavigableMap<LocalDate, DayLoad> asToday = withTodaysWork(spend, loads);
    NavigableSet<LocalDate> changed = new TreeSet<>();
    MEASURES.forEach(measure -> changed.addAll(differing(loads, asToday, measure)));
    SortedSet<LocalDate> outdated = underOtherBaselines(spend, location, loads.navigableKeySet());
    for (LocalDate day : loads.keySet()) {
      LocalDate before = changed.floor(day);
      LocalDate after = changed.ceiling(day);
      if (before != null && after != null && !after.isAfter(before.plusDays(OVER_A_WEEKEND))) {
        outdated.add(day);
      } else {
        asToday.put(day, loads.getOrDefault(day, DayLoad.NONE));
      }
    }
    return new OutdatedDays(outdated, asToday);
  }

  /** On each work's outdated days, its present pace stands in for what it used. */
  private static NavigableMap<LocalDate, DayLoad> withTodaysWork(
      Spend spend, NavigableMap<LocalDate, DayLoad> loads) {
    Period period = spend.filter().period();
    Instant end = period.day(loads.lastKey()).end();
    Last30Days month =
        Last30Days.endingAt(end, spend.session(), spend.filter().conditions(), false);
    Function<JobSums, @Nullable RunRate> paces = month.paces();
    Map<Integer, DayLoad> usedByDay = new HashMap<>();
    Map<Integer, DayLoad> dailyByOutdatedDays = new HashMap<>();
    month
        .usage()
        .forEachQuarterHour(
            quarter -> {
              int day = RunRate.dayBit(quarter, end);
              return sums -> {
                RunRate runRate = paces.apply(sums);
                if (runRate == null || runRate.outdated() == 0 || sums.group().isIdle()) {
                  return;
                }
                DayLoad load = DayLoad.of(sums);
                if ((runRate.outdated() & day) != 0) {
                  usedByDay.merge(day, load, DayLoad::plus);
                }
                if ((runRate.counted() & day) != 0) {
                  dailyByOutdatedDays.merge(
                      runRate.outdated(), load.times(1 / runRate.days()), DayLoad::plus);
                }
              };
            });
    Instant oldest = end.minus(Duration.ofDays(RunRate.MONTH));
    NavigableMap<LocalDate, DayLoad> asToday = new TreeMap<>();
    loads.forEach(
        (date, load) -> {
          Instant noon = period.day(date).start().plus(Duration.ofHours(12));
          // Paces go back a month. Days before that are taken to be like its first.
          int day = RunRate.dayBit(noon.isBefore(oldest) ? oldest : noon, end);
          DayLoad today =
              DayLoad.sum(
                  dailyByOutdatedDays.entrySet().stream()
                      .filter(daily -> (daily.getKey() & day) != 0)
                      .map(Map.Entry::getValue));
          asToday.put(date, load.plus(today).less(usedByDay.getOrDefault(day, DayLoad.NONE)));
        });
    return asToday;
  }

  /** None if they are no different from the rest, as when a query was edited only yesterday. */
  private static List<LocalDate> differing(
      Map<LocalDate, DayLoad> loads,
      Map<LocalDate, DayLoad> asToday,
      ToDoubleFunction<DayLoad> measure) {
    double limit =
        MATERIAL
            * asToday.values().stream().mapToDouble(measure).sorted().toArray()[loads.size() / 2];
    ToDoubleFunction<LocalDate> then =
        day -> measure.applyAsDouble(loads.getOrDefault(day, DayLoad.NONE));
    ToDoubleFunction<LocalDate> now =
        day -> measure.applyAsDouble(asToday.getOrDefault(day, DayLoad.NONE));
    List<LocalDate> days =
        loads.keySet().stream()
            .filter(day -> Math.abs(then.applyAsDouble(day) - now.applyAsDouble(day)) > limit)
            .toList();
    List<LocalDate> rest = loads.keySet().stream().filter(day -> !days.contains(day)).toList();
    return Math.abs(mean(days, then) - mean(rest, then)) > limit ? days : List.of();
  }

  private static double mean(Collection<LocalDate> days, ToDoubleFunction<LocalDate> amount) {
    return days.stream().mapToDouble(amount).average().orElse(0);
  }

  /** A level that has held for under a week, and was seen before, is taken for a schedule's. */
  private static SortedSet<LocalDate> underOtherBaselines(
      Spend spend, String location, NavigableSet<LocalDate> days) {
    Map<LocalDate, Long> billed =
        CapacityBill.of(spend.session()).hours().stream()
            .map(SharedHour::bill)
            .filter(hour -> hour.pool().location().equals(location))
            .collect(
                Collectors.groupingBy(
                    hour -> LocalDate.ofInstant(hour.start(), spend.filter().period().zone()),
                    Collectors.summingLong(hour -> hour.committedCost() + hour.baselineCost())));
    long latest = billed.getOrDefault(days.last(), 0L);
    NavigableSet<LocalDate> others =
        days.stream()
            .filter(day -> Math.abs(billed.getOrDefault(day, 0L) - latest) > MATERIAL * latest)
            .collect(Collectors.toCollection(TreeSet::new));
    boolean scheduled =
        !others.isEmpty()
            && days.tailSet(others.last(), false).size() < RunRate.WEEK
            && !others.containsAll(days.headSet(others.last()));
    return scheduled ? new TreeSet<>() : others;
  }
}
