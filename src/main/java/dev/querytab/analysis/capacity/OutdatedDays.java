package dev.querytab.analysis.capacity;

import dev.querytab.analysis.recurring.Last30Days;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.recurring.WorkRuns;
import dev.querytab.analysis.spend.Spend;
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
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The days that no longer show the current work: since then a recurring query has begun, shrunk or
 * stopped (by the {@link RunRate}s that the findings use), or the baseline or commitments have
 * changed. Whole days are left out, because one job's part cannot be taken out of a reservation's
 * bill.
 *
 * @param adjusted each day's work, with an outdated day's as it would be today
 */
record OutdatedDays(SortedSet<LocalDate> outdated, NavigableMap<LocalDate, DayWork> adjusted) {
  /** A change of less than this share is not worth leaving days out for. */
  private static final double MATERIAL_SHARE = 0.05;

  /** A day between two changed days this close is outdated too, as a quiet weekend would be. */
  private static final int MAX_GAP_DAYS = 3;

  private static final List<ToDoubleFunction<DayWork>> MEASURES =
      List.of(DayWork::bytes, DayWork::slotMs);

  static OutdatedDays of(Spend spend, String location, NavigableMap<LocalDate, DayWork> actual) {
    NavigableMap<LocalDate, DayWork> asToday = withTodaysWork(spend, actual);
    NavigableSet<LocalDate> changed = new TreeSet<>();
    MEASURES.forEach(measure -> changed.addAll(differing(actual, asToday, measure)));
    SortedSet<LocalDate> outdated = underOtherBaselines(spend, location, actual.navigableKeySet());
    for (LocalDate day : actual.keySet()) {
      LocalDate before = changed.floor(day);
      LocalDate after = changed.ceiling(day);
      if (before != null && after != null && !after.isAfter(before.plusDays(MAX_GAP_DAYS))) {
        outdated.add(day);
      } else {
        asToday.put(day, actual.getOrDefault(day, DayWork.NONE));
      }
    }
    return new OutdatedDays(outdated, asToday);
  }

  /** Replaces what each query used on its outdated days by its current daily rate. */
  private static NavigableMap<LocalDate, DayWork> withTodaysWork(
      Spend spend, NavigableMap<LocalDate, DayWork> actual) {
    Period period = spend.filter().period();
    Instant end = period.day(actual.lastKey()).end();
    Last30Days month = Last30Days.endingAt(end, spend.session(), spend.filter().conditions());
    // Both keys are days as the bits of a RunRate: one day, and a set of days.
    Map<Integer, DayWork> usedByDay = new HashMap<>();
    Map<Integer, DayWork> dailyByOutdatedDays = new HashMap<>();
    month.forEachWork(
        "NOT one_off",
        runs -> {
          RunRate runRate = runs.runRate();
          for (WorkRuns.Run run :
              runRate.outdatedDays() == 0 ? List.<WorkRuns.Run>of() : runs.runs()) {
            DayWork work = DayWork.of(run.sums());
            if ((runRate.outdatedDays() & run.day()) != 0) {
              usedByDay.merge(run.day(), work, DayWork::plus);
            }
            if ((runRate.countedDays() & run.day()) != 0) {
              dailyByOutdatedDays.merge(
                  runRate.outdatedDays(), work.times(1 / runRate.days()), DayWork::plus);
            }
          }
        });
    Instant oldest = end.minus(Duration.ofDays(RunRate.MONTH));
    NavigableMap<LocalDate, DayWork> asToday = new TreeMap<>();
    actual.forEach(
        (date, work) -> {
          Instant noon = period.day(date).start().plus(Duration.ofHours(12));
          // Run rates go back a month. Earlier days are taken to be like its first.
          int day = RunRate.dayBit(noon.isBefore(oldest) ? oldest : noon, end);
          DayWork today =
              DayWork.sum(
                  dailyByOutdatedDays.entrySet().stream()
                      .filter(daily -> (daily.getKey() & day) != 0)
                      .map(Map.Entry::getValue));
          asToday.put(date, work.plus(today).minus(usedByDay.getOrDefault(day, DayWork.NONE)));
        });
    return asToday;
  }

  /**
   * The days that the adjustment changes materially. Empty if they are no different from the other
   * days, as when a query was edited only yesterday.
   */
  private static List<LocalDate> differing(
      Map<LocalDate, DayWork> actual,
      Map<LocalDate, DayWork> asToday,
      ToDoubleFunction<DayWork> measure) {
    double median =
        asToday.values().stream().mapToDouble(measure).sorted().toArray()[actual.size() / 2];
    double limit = MATERIAL_SHARE * median;
    ToDoubleFunction<LocalDate> then =
        day -> measure.applyAsDouble(actual.getOrDefault(day, DayWork.NONE));
    ToDoubleFunction<LocalDate> now =
        day -> measure.applyAsDouble(asToday.getOrDefault(day, DayWork.NONE));
    List<LocalDate> days =
        actual.keySet().stream()
            .filter(day -> Math.abs(then.applyAsDouble(day) - now.applyAsDouble(day)) > limit)
            .toList();
    List<LocalDate> rest = actual.keySet().stream().filter(day -> !days.contains(day)).toList();
    return Math.abs(mean(days, then) - mean(rest, then)) > limit ? days : List.of();
  }

  private static double mean(Collection<LocalDate> days, ToDoubleFunction<LocalDate> amount) {
    return days.stream().mapToDouble(amount).average().orElse(0);
  }

  /**
   * The days whose baseline and commitments cost other than the latest day's. Empty if the latest
   * level is under a week old and was seen before, since that looks like a schedule.
   */
  private static SortedSet<LocalDate> underOtherBaselines(
      Spend spend, String location, NavigableSet<LocalDate> days) {
    Map<LocalDate, Long> billed =
        ReplayWindow.billedHours(spend.session(), location)
            .collect(
                Collectors.groupingBy(
                    hour -> spend.filter().period().dayOf(hour.start()),
                    Collectors.summingLong(hour -> hour.committedCost() + hour.baselineCost())));
    long latest = billed.getOrDefault(days.last(), 0L);
    NavigableSet<LocalDate> others =
        days.stream()
            .filter(
                day -> Math.abs(billed.getOrDefault(day, 0L) - latest) > MATERIAL_SHARE * latest)
            .collect(Collectors.toCollection(TreeSet::new));
    boolean scheduled =
        !others.isEmpty()
            && days.tailSet(others.last(), false).size() < RunRate.WEEK
            && !others.containsAll(days.headSet(others.last()));
    return scheduled ? new TreeSet<>() : others;
  }
}
