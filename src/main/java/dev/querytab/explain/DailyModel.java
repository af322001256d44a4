package dev.querytab.explain;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;

/**
 * What a day is likely to cost, from the complete days before it. It has a level for weekdays and
 * one for weekends, and after a shift in level it goes by the days since.
 */
public final class DailyModel {
  /** A complete day's cost. */
  public record Observation(LocalDate day, double cost) {
    boolean weekend() {
      return isWeekend(day);
    }
  }

  public static final int HISTORY_DAYS = 56;

  /** With fewer, there may be no weekend among them. */
  public static final int MIN_DAYS = 7;

  /** Without a shift, levels come from this many days, so that they keep up with steady growth. */
  private static final int LEVEL_DAYS = 21;

  /** Two odd days running may be a backfill; three are a new level. */
  private static final int MIN_DAYS_SINCE_SHIFT = 3;

  /** A shift must halve the error of a single level to be believed. */
  private static final double SHIFT_GAIN = 0.5;

  /** Of a normal spread, 80% is within this many deviations. */
  private static final double RANGE_DEVIATIONS = 1.28;

  /**
   * How much the level itself may move in a day, as a share of it, for the shifts still to come.
   */
  private static final double DAILY_DRIFT = 0.02;

  private record Levels(double weekday, double weekend) {
    double of(boolean isWeekend) {
      return isWeekend ? weekend : weekday;
    }
  }

  private final Levels levels;
  private final double deviation;
  private final int daysUsed;

  /** The observations are in order, and at least {@link #MIN_DAYS}. */
  public DailyModel(List<Observation> history) {
    int shift = lastShift(history);
    List<Observation> recent =
        history.subList(Math.max(shift, history.size() - LEVEL_DAYS), history.size());
    Levels middle = levels(recent, history.subList(0, shift));
    // Medians find the level; means of the days near it then count busy Mondays in, and spikes out.
    double typicalMiss =
        median(
            recent.stream()
                .mapToDouble(day -> Math.abs(day.cost() - middle.of(day.weekend())))
                .toArray());
    levels =
        new Levels(
            trimmedMean(recent, false, middle, typicalMiss),
            trimmedMean(recent, true, middle, typicalMiss));
    deviation =
        Math.sqrt(
            recent.stream()
                    .mapToDouble(day -> Math.pow(day.cost() - levels.of(day.weekend()), 2))
                    .sum()
                / Math.max(1, recent.size() - 2));
    daysUsed = recent.size();
  }

  public double expected(LocalDate day) {
    return levels.of(isWeekend(day));
  }

  /** Half the width of the range around a sum of so many expected days. */
  public double margin(double days, double expectedSum) {
    double noise = deviation * deviation * (days + days * days / daysUsed);
    double drift = Math.pow(DAILY_DRIFT * expectedSum, 2) * days / 3;
    return RANGE_DEVIATIONS * Math.sqrt(noise + drift);
  }

  /** The index of the first day at the present level; 0 if there was no shift. */
  private static int lastShift(List<Observation> history) {
    double bestError = error(history, levels(history, List.of())) * (1 - SHIFT_GAIN);
    int best = 0;
    for (int split = MIN_DAYS; split <= history.size() - MIN_DAYS_SINCE_SHIFT; split++) {
      List<Observation> before = history.subList(0, split);
      List<Observation> after = history.subList(split, history.size());
      double error = error(before, levels(before, List.of())) + error(after, levels(after, before));
      if (error < bestError) {
        bestError = error;
        best = split;
      }
    }
    // The largest shift need not be the last.
    return best == 0 ? 0 : best + lastShift(history.subList(best, history.size()));
  }

  /** A kind of day not yet seen at this level is taken to have moved as much as the other kind. */
  private static Levels levels(List<Observation> days, List<Observation> earlier) {
    double weekday = median(costs(days, false));
    double weekend = median(costs(days, true));
    if (!Double.isNaN(weekday) && !Double.isNaN(weekend)) {
      return new Levels(weekday, weekend);
    }
    double seen = Double.isNaN(weekday) ? weekend : weekday;
    if (earlier.isEmpty()) {
      return new Levels(seen, seen);
    }
    Levels old = levels(earlier, List.of());
    double gap = old.weekday() - old.weekend();
    return Double.isNaN(weekday)
        ? new Levels(Math.max(0, seen + gap), seen)
        : new Levels(
            seen,
            Math.max(
                seen - gap, seen * old.weekend() / Math.max(old.weekday(), Double.MIN_NORMAL)));
  }

  private static double trimmedMean(
      List<Observation> days, boolean weekend, Levels middle, double typicalMiss) {
    double centre = middle.of(weekend);
    double reach = Math.max(5 * typicalMiss, centre / 2);
    return Arrays.stream(costs(days, weekend))
        .map(cost -> Math.min(centre + reach, Math.max(centre - reach, cost)))
        .average()
        .orElse(centre);
  }

  private static double error(List<Observation> days, Levels levels) {
    double sum = 0;
    for (Observation day : days) {
      sum += Math.abs(day.cost() - levels.of(day.weekend()));
    }
    return sum;
  }

  private static double[] costs(List<Observation> days, boolean weekend) {
    double[] costs = new double[days.size()];
    int count = 0;
    for (Observation day : days) {
      if (day.weekend() == weekend) {
        costs[count++] = day.cost();
      }
    }
    return Arrays.copyOf(costs, count);
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return values.length == 0
        ? Double.NaN
        : (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
  }

  private static boolean isWeekend(LocalDate day) {
    return day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0;
  }
}
