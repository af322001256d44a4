package dev.querytab.analysis.explain;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Forecasts a day's cost from the complete days before it. It has a level for weekdays and one for
 * weekends. It follows steady growth, and after a shift in level it uses only the days since.
 */
public final class DailyCostModel {
  /** A complete day's cost. */
  public record Observation(LocalDate day, double cost) {}

  public static final int HISTORY_DAYS = 56;

  /** With fewer, there may be no weekend among them. */
  public static final int MIN_DAYS = 7;

  /** Two unusual days in a row may be a backfill; three are a new level. */
  private static final int MIN_DAYS_SINCE_SHIFT = 3;

  private static final int MIN_DAYS_FOR_GROWTH = 28;

  /**
   * Growth that was seen for a few weeks says little about next year, so it is followed this far.
   */
  private static final int MAX_DAYS_OF_GROWTH = 42;

  /** To be believed, a shift or growth must explain this many days' worth of typical error. */
  private static final double SHIFT_EVIDENCE = 9;

  private static final double GROWTH_EVIDENCE = 2.5;

  /** A day further than this many typical errors from its level is a spike, and is clipped. */
  private static final double SPIKE_ERRORS = 6;

  /** Of a normal distribution, 80% is within this many standard deviations. */
  private static final double RANGE_DEVIATIONS = 1.28;

  /** The share by which the level itself may move in a day, to allow for future shifts. */
  private static final double DAILY_DRIFT = 0.02;

  /** The levels hold on the day "centre", and grow by a share of themselves each day. */
  private record Fit(double weekday, double weekend, double centre, double growth) {
    double on(LocalDate day) {
      return Math.max(
          0, (isWeekend(day) ? weekend : weekday) * (1 + growth * (day.toEpochDay() - centre)));
    }

    double error(List<Observation> days) {
      double sum = 0;
      for (Observation day : days) {
        sum += Math.abs(day.cost() - on(day.day()));
      }
      return sum;
    }
  }

  private final Fit fit;

  /** What the clipped spikes add to the mean day. They are rare, so all the history counts. */
  private final double spikes;

  private final double deviation;
  private final int daysUsed;
  private final LocalDate growthEnds;

  /** The observations are in order, and there is at least one. */
  public DailyCostModel(List<Observation> history) {
    int shift = lastShift(history);
    List<Observation> recent = history.subList(shift, history.size());
    Fit middle = medians(recent, history.subList(0, shift));
    List<Observation> clipped = clip(recent, middle);
    Fit level =
        new Fit(
            mean(clipped, false, middle.weekday()), mean(clipped, true, middle.weekend()), 0, 0);
    Fit growing = growing(clipped, level);
    double error = growing.error(clipped);
    boolean grows =
        believable(level.error(clipped) - error, GROWTH_EVIDENCE, error / clipped.size());
    fit = grows ? growing : level;
    spikes = (sum(recent) - sum(clipped)) / history.size();
    deviation =
        Math.sqrt(
            recent.stream().mapToDouble(day -> Math.pow(day.cost() - fit.on(day.day()), 2)).sum()
                / Math.max(1, recent.size() - 2));
    daysUsed = recent.size();
    growthEnds = history.get(history.size() - 1).day().plusDays(MAX_DAYS_OF_GROWTH);
  }

  public double expected(LocalDate day) {
    LocalDate alike =
        day.isAfter(growthEnds)
            ? growthEnds.with(TemporalAdjusters.previousOrSame(day.getDayOfWeek()))
            : day;
    return Math.max(0, fit.on(alike) + spikes);
  }

  /** Half the width of the range around a sum of so many expected days. */
  double margin(double days, double expectedSum) {
    double noise = deviation * deviation * (days + days * days / daysUsed);
    double drift = Math.pow(DAILY_DRIFT * expectedSum, 2) * days / 3;
    return RANGE_DEVIATIONS * Math.sqrt(noise + drift);
  }

  /** The index of the first day at the current level, or 0. Medians keep spikes out of it. */
  private static int lastShift(List<Observation> history) {
    Fit level = medians(history, List.of());
    double unsplit =
        Math.min(level.error(history), growing(clip(history, level), level).error(history));
    double bestError = Double.MAX_VALUE;
    int best = 0;
    for (int split = MIN_DAYS; split <= history.size() - MIN_DAYS_SINCE_SHIFT; split++) {
      List<Observation> before = history.subList(0, split);
      List<Observation> after = history.subList(split, history.size());
      double error = medians(before, List.of()).error(before) + medians(after, before).error(after);
      if (error <= bestError) {
        bestError = error;
        best = split;
      }
    }
    if (best == 0 || !believable(unsplit - bestError, SHIFT_EVIDENCE, bestError / history.size())) {
      return 0;
    }
    // The largest shift need not be the last.
    return best + lastShift(history.subList(best, history.size()));
  }

  private static boolean believable(double errorExplained, double evidence, double typicalError) {
    return errorExplained > evidence * typicalError + 1e-9;
  }

  /** If there is no weekend (or weekday) yet, its level is taken to move with the other. */
  private static Fit medians(List<Observation> days, List<Observation> earlier) {
    double weekday = median(costs(days, false));
    double weekend = median(costs(days, true));
    if (!Double.isNaN(weekday) && !Double.isNaN(weekend)) {
      return new Fit(weekday, weekend, 0, 0);
    }
    double seen = Double.isNaN(weekday) ? weekend : weekday;
    if (earlier.isEmpty()) {
      return new Fit(seen, seen, 0, 0);
    }
    Fit old = medians(earlier, List.of());
    return Double.isNaN(weekday)
        ? new Fit(moved(old.weekday(), old.weekend(), seen), seen, 0, 0)
        : new Fit(seen, moved(old.weekend(), old.weekday(), seen), 0, 0);
  }

  /** A rise adds the same amount, as a new daily job would; a fall takes the same share. */
  private static double moved(double level, double otherBefore, double otherNow) {
    return otherNow >= otherBefore
        ? level + otherNow - otherBefore
        : level * otherNow / otherBefore;
  }

  /** The least-squares growth around these levels. */
  private static Fit growing(List<Observation> days, Fit level) {
    double centre = days.stream().mapToLong(day -> day.day().toEpochDay()).average().orElse(0);
    double covariance = 0;
    double variance = 0;
    for (Observation day : days) {
      double leverage = level.on(day.day()) * (day.day().toEpochDay() - centre);
      covariance += leverage * (day.cost() - level.on(day.day()));
      variance += leverage * leverage;
    }
    return days.size() < MIN_DAYS_FOR_GROWTH || variance == 0
        ? level
        : new Fit(level.weekday(), level.weekend(), centre, covariance / variance);
  }

  private static List<Observation> clip(List<Observation> days, Fit level) {
    double typicalError =
        median(
            days.stream().mapToDouble(day -> Math.abs(day.cost() - level.on(day.day()))).toArray());
    List<Observation> clipped = new ArrayList<>();
    for (Observation day : days) {
      double usual = level.on(day.day());
      double limit = usual + Math.max(SPIKE_ERRORS * typicalError, usual / 2);
      clipped.add(new Observation(day.day(), Math.min(day.cost(), limit)));
    }
    return clipped;
  }

  private static double mean(List<Observation> days, boolean weekend, double otherwise) {
    return Arrays.stream(costs(days, weekend)).average().orElse(otherwise);
  }

  private static double sum(List<Observation> days) {
    return days.stream().mapToDouble(Observation::cost).sum();
  }

  private static double[] costs(List<Observation> days, boolean weekend) {
    double[] costs = new double[days.size()];
    int count = 0;
    for (Observation day : days) {
      if (isWeekend(day.day()) == weekend) {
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
