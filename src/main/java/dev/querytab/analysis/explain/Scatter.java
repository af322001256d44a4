package dev.querytab.analysis.explain;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** How much a daily figure varies by chance. */
record Scatter(double variance, int pairs) {
  /**
   * From the differences between each day and the last like it, which a trend hardly touches. A day
   * whose value is NaN is left out. So are one or two differences that dwarf the others, since
   * those are a step or an incident.
   */
  static Scatter of(double[] values, IntUnaryOperator likeness) {
    double[] last = new double[7];
    Arrays.fill(last, Double.NaN);
    double[] squares = new double[values.length];
    int pairs = 0;
    for (int day = 0; day < values.length; day++) {
      if (!Double.isNaN(values[day])) {
        int like = likeness.applyAsInt(day);
        if (!Double.isNaN(last[like])) {
          squares[pairs++] = Math.pow(values[day] - last[like], 2);
        }
        last[like] = values[day];
      }
    }
    Arrays.sort(squares, 0, pairs);
    Scatter all = ofSmallest(squares, pairs);
    for (int leftOut = Math.min(2, pairs - 2); leftOut > 0; leftOut--) {
      Scatter usual = ofSmallest(squares, pairs - leftOut);
      // Among a few differences, chance often makes one or two large.
      if (usual.variance * (pairs >= 5 * leftOut ? 5 : 50) < all.variance) {
        return usual;
      }
    }
    return all;
  }

  private static Scatter ofSmallest(double[] squares, int pairs) {
    return new Scatter(Arrays.stream(squares, 0, pairs).sum() / (2 * Math.max(1, pairs)), pairs);
  }
}
