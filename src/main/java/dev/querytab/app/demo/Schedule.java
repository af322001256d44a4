package dev.querytab.app.demo;

import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * When something runs: {@code perWeekday} times in office hours, or else by the clock.
 *
 * @param every minutes; a day if left out
 * @param at the hour of one of its runs
 */
record Schedule(
    int every,
    double at,
    @Nullable DayOfWeek on,
    double perWeekday,
    @Nullable Double fromDaysAgo,
    @Nullable Double untilDaysAgo,
    @Nullable Change change) {
  /** How busy people are, from Monday to Sunday. */
  private static final List<Double> WEEK = List.of(1.15, 1.05, 1.0, 1.0, 0.85, 0.2, 0.25);

  private static final int MINUTES_PER_DAY = 1440;

  record Change(double daysAgo, int every) {}

  static Schedule byClock(int every, double at) {
    return new Schedule(every, at, null, 0, null, null, null);
  }

  static Schedule inOfficeHours(double perWeekday) {
    return new Schedule(0, 0, null, perWeekday, null, null, null);
  }

  List<Instant> times(SimulatedDay day) {
    List<Instant> times = new ArrayList<>();
    if (perWeekday > 0) {
      Random random = day.random;
      double expected = perWeekday * WEEK.get(day.date.getDayOfWeek().getValue() - 1);
      for (int run = (int) (expected * random.nextDouble(0.9, 1.1) + random.nextDouble());
          run > 0;
          run--) {
        times.add(day.atMinute(60 * (7.5 + 5.5 * (random.nextDouble() + random.nextDouble()))));
      }
      times.sort(null);
    } else if (on == null || on == day.date.getDayOfWeek()) {
      times.addAll(byClock(day, every == 0 ? MINUTES_PER_DAY : every));
      if (change != null) {
        times.removeIf(time -> day.hasCome(change.daysAgo(), time));
        byClock(day, change.every()).stream()
            .filter(time -> day.hasCome(change.daysAgo(), time))
            .forEach(times::add);
      }
    }
    times.removeIf(
        time ->
            (fromDaysAgo != null && !day.hasCome(fromDaysAgo, time))
                || (untilDaysAgo != null && day.hasCome(untilDaysAgo, time)));
    return times;
  }

  private List<Instant> byClock(SimulatedDay day, int minutes) {
    return IntStream.range(0, MINUTES_PER_DAY / minutes)
        .mapToObj(run -> day.atMinute(at * 60 % minutes + run * minutes))
        .toList();
  }
}
