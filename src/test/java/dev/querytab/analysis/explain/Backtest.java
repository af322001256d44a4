package dev.querytab.analysis.explain;

import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Forecasts made-up months from part-way through, and scores them against how they ended. */
public final class Backtest {
  public enum Shape {
    FLAT,
    WEEKLY_RHYTHM,
    STEADY_GROWTH,
    SHIFT_ALREADY_SEEN,
    SHIFT_AT_ANY_TIME,
    ONE_OFF_SPIKES
  }

  /** Errors are mean absolute shares of the month's true total. */
  public record Score(double ours, double straightLine, double inRange) {}

  private static final int HISTORIES = 300;
  private static final List<Integer> FORECAST_DAYS = List.of(5, 10, 15, 20, 25);

  private Backtest() {}

  public static void print() {
    System.out.printf("%-20s %8s %14s %9s%n", "", "ours", "straight line", "in range");
    for (Shape shape : Shape.values()) {
      Score score = score(shape);
      System.out.printf(
          "%-20s %7.1f%% %13.1f%% %8.0f%%%n",
          shape, 100 * score.ours(), 100 * score.straightLine(), 100 * score.inRange());
    }
  }

  public static Score score(Shape shape) {
    double ours = 0;
    double straightLine = 0;
    int inRange = 0;
    for (int seed = 0; seed < HISTORIES; seed++) {
      YearMonth month = YearMonth.of(2026, 1).plusMonths(seed % 12);
      for (int dayOfMonth : FORECAST_DAYS) {
        LocalDate today = month.atDay(dayOfMonth);
        NavigableMap<LocalDate, Double> costs =
            history(shape, new SplittableRandom(seed), month, today);
        double truth = sum(costs.tailMap(month.atDay(1), true).values());
        double soFar = sum(costs.subMap(month.atDay(1), true, today, true).values());
        DailyCostModel model =
            new DailyCostModel(
                costs
                    .subMap(today.minusDays(DailyCostModel.HISTORY_DAYS), false, today, true)
                    .entrySet()
                    .stream()
                    .map(day -> new DailyCostModel.Observation(day.getKey(), day.getValue()))
                    .toList());
        double toCome =
            costs.tailMap(today, false).keySet().stream().mapToDouble(model::expected).sum();
        double miss = Math.abs(soFar + toCome - truth);
        ours += miss / truth;
        inRange += miss <= model.margin(month.lengthOfMonth() - dayOfMonth, toCome) ? 1 : 0;
        straightLine += Math.abs(soFar / dayOfMonth * month.lengthOfMonth() - truth) / truth;
      }
    }
    double forecasts = HISTORIES * FORECAST_DAYS.size();
    return new Score(ours / forecasts, straightLine / forecasts, inRange / forecasts);
  }

  private static NavigableMap<LocalDate, Double> history(
      Shape shape, SplittableRandom random, YearMonth month, LocalDate today) {
    double weekend = shape == Shape.FLAT ? 1 : random.nextDouble(0.2, 0.8);
    double monday = shape == Shape.FLAT ? 1 : random.nextDouble(1, 1.3);
    double noise = random.nextDouble(0.05, 0.25);
    double growth = shape == Shape.STEADY_GROWTH ? random.nextDouble(0.002, 0.01) : 0;
    LocalDate shiftDay =
        switch (shape) {
          case SHIFT_ALREADY_SEEN -> today.minusDays(random.nextInt(3, 25));
          case SHIFT_AT_ANY_TIME -> month.atDay(random.nextInt(1, month.lengthOfMonth() + 1));
          default -> LocalDate.MAX;
        };
    // Either a new job that runs every day, or everything scaled up or down.
    boolean added = random.nextBoolean();
    double size = random.nextDouble(0.4, 1.5);
    double factor = random.nextBoolean() ? 1 + size : 1 / (1 + size);
    NavigableMap<LocalDate, Double> costs = new TreeMap<>();
    for (LocalDate day :
        month.atDay(1).minusDays(60).datesUntil(month.atEndOfMonth().plusDays(1)).toList()) {
      int weekday = day.getDayOfWeek().getValue();
      double cost =
          100
              * (weekday > 5 ? weekend : weekday == 1 ? monday : 1)
              * Math.pow(1 + growth, costs.size())
              * Math.exp(noise * random.nextGaussian());
      if (!day.isBefore(shiftDay)) {
        cost = added ? cost + 100 * size : cost * factor;
      }
      costs.put(
          day,
          cost
              + (shape == Shape.ONE_OFF_SPIKES && random.nextInt(25) == 0
                  ? random.nextDouble(200, 600)
                  : 0));
    }
    return costs;
  }

  private static double sum(Collection<Double> costs) {
    return costs.stream().mapToDouble(Double::doubleValue).sum();
  }
}
