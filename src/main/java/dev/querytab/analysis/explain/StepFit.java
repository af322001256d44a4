package dev.querytab.analysis.explain;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Finds the day on which a daily figure moved to another level. */
final class StepFit {
  /** A day is named only if its step is this share of the mean, and far beyond the scatter. */
  private static final double MIN_STEP = 0.05;

  private static final double MIN_SIGNAL_TO_NOISE = 12;

  private StepFit() {}

  /**
   * Fits amount per weight as two levels. Returns the first day of the second, or -1 unless the
   * step is in this direction and stands out.
   */
  static int firstDay(double[] amounts, double[] weights, int direction, int earliest) {
    double allAmount = 0;
    double allWeight = 0;
    for (int day = 0; day < amounts.length; day++) {
      allAmount += weights[day] > 0 ? amounts[day] : 0;
      allWeight += weights[day];
    }
    int best = -1;
    double bestGain = 0;
    double bestRise = 0;
    double amount = 0;
    double weight = 0;
    for (int day = 0; day < amounts.length; day++) {
      if (weights[day] == 0) {
        continue;
      }
      if (weight > 0 && day >= earliest) {
        double rise = direction * ((allAmount - amount) / (allWeight - weight) - amount / weight);
        double gain = rise * rise * weight * (allWeight - weight) / allWeight;
        if (rise > 0 && gain > bestGain) {
          best = day;
          bestGain = gain;
          bestRise = rise;
        }
      }
      amount += amounts[day];
      weight += weights[day];
    }
    double mean = allAmount / allWeight;
    double[] squares =
        IntStream.range(0, amounts.length)
            .filter(day -> weights[day] > 0)
            .mapToDouble(day -> weights[day] * Math.pow(amounts[day] / weights[day] - mean, 2))
            .toArray();
    double unexplained = Arrays.stream(squares).sum() - bestGain;
    boolean standsOut =
        bestRise >= MIN_STEP * mean
            && (squares.length <= 2
                || bestGain * (squares.length - 2) >= MIN_SIGNAL_TO_NOISE * unexplained);
    return standsOut ? best : -1;
  }
}
