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
 * Which days say nothing of the months to come. It goes by each day's whole load, since one-off
 * queries recur in their sum, and an incident may be a regular query that ran amok.
 *
 * @param incidents far above any level that keeps being reached
 * @param outdated of weeks unlike the latest, or from before some change
 */
record OutlierDays(SortedSet<LocalDate> incidents, SortedSet<LocalDate> outdated) {
  static final OutlierDays ALL_RECURS = new OutlierDays(new TreeSet<>(), new TreeSet<>());

  /** Amounts that differ by more than this factor are unlike. */
  private static final double UNLIKE = 2;

  /** A change this large in the reserved share of slot time is a change of pricing model. */
  private static final double MOVED_SHARE = 0.25;

  private static final List<ToDoubleFunction<DayLoad>> MEASURES =
      List.of(DayLoad::bytes, DayLoad::slotMs, DayLoad::paid);

  /**
   * @param history the same days and those of the month before, asked for only if some day stands
   *     out
   */
  static OutlierDays of(
      NavigableMap<LocalDate, DayLoad> days, Supplier<NavigableMap<LocalDate, DayLoad>> history) {
    if (days.size() < WEEK) {
      return ALL_RECURS;
    }
    SortedSet<LocalDate> peaks = new TreeSet<>();
    SortedSet<LocalDate> incidents = new TreeSet<>();
    for (ToDoubleFunction<DayLoad> measure : MEASURES) {
      double level = recurringLevel(days, measure);
      days.forEach(
          (day, load) -> {
            if (measure.applyAsDouble(load) > UNLIKE * level) {
              peaks.add(day);
              if (!isMonthly(day, measure.applyAsDouble(load), history.get(), measure)) {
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
   * The highest that is reached about once a week, by days at least a week apart. In under two
   * weeks, the highest that three days reach.
   */
  private static double recurringLevel(
      NavigableMap<LocalDate, DayLoad> days, ToDoubleFunction<DayLoad> measure) {
    int weeks = days.size() / WEEK;
    int times = weeks < 2 ? 3 : Math.min(4, weeks);
    int apart = weeks < 2 ? 0 : WEEK;
    NavigableSet<LocalDate> reaching = new TreeSet<>();
    for (Map.Entry<LocalDate, DayLoad> day :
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

  /** Whether a like peak stands out a month before or after, as at the close of the books. */
  private static boolean isMonthly(
      LocalDate day,
      double amount,
      NavigableMap<LocalDate, DayLoad> history,
      ToDoubleFunction<DayLoad> measure) {
    return Stream.of(day.minusMonths(1), day.plusMonths(1))
        .anyMatch(
            then -> {
              List<Long> distances =
                  history.subMap(then.minusWeeks(1), then.plusWeeks(1)).entrySet().stream()
                      .filter(other -> UNLIKE * measure.applyAsDouble(other.getValue()) >= amount)
                      .map(other -> Math.abs(ChronoUnit.DAYS.between(then, other.getKey())))
                      .toList();
              return distances.size() < WEEK
                  && distances.stream().anyMatch(distance -> distance <= WEEK / 2);
            });
  }

  /** Each week is held against the latest of the same weekdays, without the peaks. */
  private static SortedSet<LocalDate> outdated(
      NavigableMap<LocalDate, DayLoad> days, SortedSet<LocalDate> peaks) {
    Map<DayOfWeek, DayLoad> latest = new EnumMap<>(DayOfWeek.class);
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
          DayLoad.sum(usual.stream().map(days::get)),
          DayLoad.sum(usual.stream().map(day -> latest.get(day.getDayOfWeek()))))) {
        outdated.addAll(week);
      }
    }
    return outdated;
  }

  private static boolean areUnlike(DayLoad then, DayLoad now) {
    return Math.abs(then.reservedShare() - now.reservedShare()) > MOVED_SHARE
        || MEASURES.stream()
            .anyMatch(
                measure ->
                    measure.applyAsDouble(then) > UNLIKE * measure.applyAsDouble(now)
                        || measure.applyAsDouble(now) > UNLIKE * measure.applyAsDouble(then));
  }

  OutlierDays withOutdated(SortedSet<LocalDate> more) {
    return new OutlierDays(
        incidents, new TreeSet<>(Sets.difference(Sets.union(outdated, more), incidents)));
  }

  boolean recurs(LocalDate day) {
    return !incidents.contains(day) && !outdated.contains(day);
  }
}
