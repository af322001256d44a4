package dev.querytab.analysis.finance;

import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/**
 * A random walk with drift, in the logarithm of the cost of a day.
 *
 * @param drift the mean change in a month
 * @param deviation how far a month typically lands from the month before plus the drift
 * @param changes how many changes from one known month to the next it was fitted to
 * @param span the months from the first of those to the last
 */
record GrowthModel(double drift, double deviation, int changes, long span) {
  static final int MIN_MONTHS = 5;

  /** A few quiet months are no proof that the next will be. */
  private static final double MIN_DEVIATION = 0.01;

  /** The 90th percentile of Student's t, from three degrees of freedom to eleven. */
  private static final double[] T_90 = {
    1.638, 1.533, 1.476, 1.440, 1.415, 1.397, 1.383, 1.372, 1.363
  };

  /** The costs are of whole months, and above zero. Empty if there are too few. */
  static Optional<GrowthModel> fit(SortedMap<YearMonth, Double> costs) {
    if (costs.size() < MIN_MONTHS) {
      return Optional.empty();
    }
    List<YearMonth> months = List.copyOf(costs.keySet());
    double[] levels =
        costs.entrySet().stream()
            .mapToDouble(month -> Math.log(month.getValue() / month.getKey().lengthOfMonth()))
            .toArray();
    int changes = months.size() - 1;
    long span = costs.firstKey().until(costs.lastKey(), ChronoUnit.MONTHS);
    double drift = (levels[changes] - levels[0]) / span;
    double squares = 0;
    for (int index = 0; index < changes; index++) {
      long apart = months.get(index).until(months.get(index + 1), ChronoUnit.MONTHS);
      squares += Math.pow(levels[index + 1] - levels[index] - apart * drift, 2) / apart;
    }
    double deviation = Math.max(MIN_DEVIATION, Math.sqrt(squares / (changes - 1)));
    return Optional.of(new GrowthModel(drift, deviation, changes, span));
  }

  /**
   * The factor above and below the expected sum of some coming months that should hold it four
   * times in five. The shares are each month's of that sum, from the next month on.
   */
  double spread(double[] shares) {
    // A month's surprise stays in every later month, and so does an error in the drift.
    double later = 0;
    double surprises = 0;
    double distance = 0;
    for (int index = shares.length - 1; index >= 0; index--) {
      later += shares[index];
      surprises += later * later;
      distance += later;
    }
    double t = T_90[Math.min(changes + 1 - MIN_MONTHS, T_90.length - 1)];
    return Math.exp(t * deviation * Math.sqrt(surprises + distance * distance / span));
  }
}
