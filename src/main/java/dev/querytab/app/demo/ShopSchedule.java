package dev.querytab.app.demo;

import dev.querytab.model.time.Period;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** When each piece of the shop's work runs on a day. */
record ShopSchedule(Period period) {
  /** One run that is due. */
  record Run(Instant at, Shop.Client client, Shop.Work work, Shop.@Nullable Change change) {}

  /** How busy people are, from Monday to Sunday. */
  private static final List<Double> WEEK = List.of(1.25, 1.05, 1.0, 1.0, 0.85, 0.15, 0.2);

  private static final int MINUTES_PER_DAY = 1440;

  List<Run> runs(Shop shop, LocalDate day, Random random) {
    List<Run> runs = new ArrayList<>();
    Instant midnight = period.day(day).start();
    for (Shop.Client client : shop.clients()) {
      for (Shop.Work work : client.work()) {
        Shop.Change change =
            work.change() != null && !midnight.isBefore(daysAgo(work.change().daysAgo()))
                ? work.change()
                : null;
        for (double minute :
            minutes(work, day, change == null ? 1 : Math.max(1, change.oftener()), random)) {
          Instant at = midnight.plusMillis((long) (minute * 60_000));
          boolean started =
              work.startsDaysAgo() == null || !at.isBefore(daysAgo(work.startsDaysAgo()));
          boolean stopped = work.stopsDaysAgo() != null && at.isAfter(daysAgo(work.stopsDaysAgo()));
          if (started && !stopped && period.dayOf(at).equals(day)) {
            runs.add(new Run(at, client, work, change));
          }
        }
      }
    }
    runs.sort(Comparator.comparing(Run::at));
    return runs;
  }

  private static List<Double> minutes(
      Shop.Work work, LocalDate day, double oftener, Random random) {
    List<Double> minutes = new ArrayList<>();
    if (work.everyMinutes() > 0) {
      // Past the day's end too, because a day has 25 hours when the clocks go back.
      for (double minute = Math.floorMod(work.name().hashCode(), 5);
          minute < MINUTES_PER_DAY + 60;
          minute += work.everyMinutes() / oftener) {
        minutes.add(minute + random.nextDouble() / 30);
      }
    }
    if (work.atHour() != null && (work.on() == null || work.on() == day.getDayOfWeek())) {
      minutes.add(work.atHour() * 60 + random.nextDouble() * 2);
    }
    double expected =
        work.perWeekday()
            * oftener
            * WEEK.get(day.getDayOfWeek().getValue() - 1)
            * (0.8 + 0.4 * random.nextDouble());
    for (int run = (int) (expected + random.nextDouble()); run > 0; run--) {
      minutes.add(60 * (7.5 + 5.5 * (random.nextDouble() + random.nextDouble())));
    }
    return minutes;
  }

  /** Counted from the start of today, so 11.6 is 09:36 twelve days ago. */
  private Instant daysAgo(double days) {
    long whole = (long) Math.ceil(days);
    return period
        .day(period.to().minusDays(whole))
        .start()
        .plusSeconds((long) ((whole - days) * 86_400));
  }
}
