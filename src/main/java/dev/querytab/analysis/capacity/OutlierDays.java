package dev.querytab.analysis.capacity;

import static dev.querytab.analysis.recurring.RunRate.WEEK;

import com.google.common.collect.Sets;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The days to leave out of a replay, because they say nothing about the months to come. They are
 * judged by each day's whole work: one-off queries recur in their sum, and an incident may be a
 * regular query that went wrong.
 *
 * @param incidents days far above any level that is reached regularly
 * @param outdated the days of weeks unlike the latest, and any {@link OutdatedDays}
 */
record OutlierDays(SortedSet<LocalDate> incidents, SortedSet<LocalDate> outdated) {
  static final OutlierDays NONE = new OutlierDays(new TreeSet<>(), new TreeSet<>());

  /** Amounts that differ by more than this factor are unlike. */
  private static final double UNLIKE_FACTOR = 2;

  /** A change this large in the reserved share of slot time is a change of pricing model. */
  private static final double MOVED_SHARE = 0.25;

  private static final List<ToDoubleFunction<DayWork>> MEASURES =
      List.of(DayWork::bytes, DayWork::slotMs, DayWork::paid);

  /** The history has these days and the month before. It is loaded only if some day stands out. */
  static OutlierDays of(
      NavigableMap<LocalDate, DayWork> days, Supplier<NavigableMap<LocalDate, DayWork>> history) {
    if (days.size() < WEEK) {
      return NONE;
    }
    SortedSet<LocalDate> peaks = new TreeSet<>();
    SortedSet<LocalDate> incidents = new TreeSet<>();
    for (ToDoubleFunction<DayWork> measure : MEASURES) {
      double level = recurringLevel(days, measure);
      days.forEach(
          (day, work) -> {
            if (measure.applyAsDouble(work) > UNLIKE_FACTOR * level) {
              peaks.add(day);
              if (!isMonthly(day, measure.applyAsDouble(work), history.get(), measure)) {
                incidents.add(day);
              }
            }
          });
    }
    SortedSet<LocalDate> outdated = outdated(days, peaks);
    outdated.removeAll(incidents);
    return new OutlierDays(incidents, outdated);
  }

  /**
   * The highest level that is reached about once a week, on days at least a week apart. With under
   * two weeks of days, the highest that three days reach.
   */
  private static double recurringLevel(
      NavigableMap<LocalDate, DayWork> days, ToDoubleFunction<DayWork> measure) {
    int weeks = days.size() / WEEK;
    int times = weeks < 2 ? 3 : Math.min(4, weeks);
    int apart = weeks < 2 ? 0 : WEEK;
    NavigableSet<LocalDate> reaching = new TreeSet<>();
    for (Map.Entry<LocalDate, DayWork> day :
        days.entrySet().stream()
            .sorted(Map.Entry.comparingByValue(Comparator.comparingDouble(measure).reversed()))
            .toList()) {
      reaching.add(day.getKey());
      if (reaching.size() >= times
          && ChronoUnit.DAYS.between(reaching.first(), reaching.last()) >= apart) {
        return measure.applyAsDouble(day.getValue());
      }
    }
    return 0;
  }

  /** Whether a similar peak stands out a month before or after, as month-end reporting's does. */
  private static boolean isMonthly(
      LocalDate day,
      double amount,
      NavigableMap<LocalDate, DayWork> history,
      ToDoubleFunction<DayWork> measure) {
    return Stream.of(day.minusMonths(1), day.plusMonths(1))
        .anyMatch(
            then -> {
              List<Long> distances =
                  history.subMap(then.minusWeeks(1), then.plusWeeks(1)).entrySet().stream()
                      .filter(
                          other ->
                              UNLIKE_FACTOR * measure.applyAsDouble(other.getValue()) >= amount)
                      .map(other -> Math.abs(ChronoUnit.DAYS.between(then, other.getKey())))
                      .toList();
              return distances.size() < WEEK
                  && distances.stream().anyMatch(distance -> distance <= WEEK / 2);
            });
  }

  /** Compares each week with the latest of the same weekdays, ignoring the peaks. */
  private static SortedSet<LocalDate> outdated(
      NavigableMap<LocalDate, DayWork> days, SortedSet<LocalDate> peaks) {
    Map<DayOfWeek, DayWork> latest = new EnumMap<>(DayOfWeek.class);
    days.keySet().stream()
        .filter(day -> !peaks.contains(day))
        .forEach(day -> latest.put(day.getDayOfWeek(), days.get(day)));
    Collection<List<LocalDate>> weeks =
        days.keySet().stream()
            .collect(
                Collectors.groupingBy(day -> ChronoUnit.DAYS.between(day, days.lastKey()) / WEEK))
            .values();
    SortedSet<LocalDate> outdated = new TreeSet<>();
    for (List<LocalDate> week : weeks) {
      List<LocalDate> usual = week.stream().filter(day -> !peaks.contains(day)).toList();
      if (areUnlike(
          DayWork.sum(usual.stream().map(days::get)),
          DayWork.sum(usual.stream().map(day -> latest.get(day.getDayOfWeek()))))) {
        outdated.addAll(week);
      }
    }
    return outdated;
  }

  private static boolean areUnlike(DayWork then, DayWork now) {
    return Math.abs(then.reservedShare() - now.reservedShare()) > MOVED_SHARE
        || MEASURES.stream()
            .anyMatch(
                measure ->
                    measure.applyAsDouble(then) > UNLIKE_FACTOR * measure.applyAsDouble(now)
                        || measure.applyAsDouble(now)
                            > UNLIKE_FACTOR * measure.applyAsDouble(then));
  }

  OutlierDays withOutdated(SortedSet<LocalDate> more) {
    return new OutlierDays(
        incidents, new TreeSet<>(Sets.difference(Sets.union(outdated, more), incidents)));
  }

  boolean recurs(LocalDate day) {
    return !incidents.contains(day) && !outdated.contains(day);
  }
}
