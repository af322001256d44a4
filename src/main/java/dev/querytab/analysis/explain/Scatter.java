package dev.querytab.analysis.explain;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.IntUnaryOperator;

/** How much a daily figure varies by chance. */
record Scatter(double variance, int pairs) {
  /** Leaving out one day must cut the variance this many times for it to be an incident. */
  private static final double INCIDENT = 5;

  private static final int MIN_DAYS_FOR_INCIDENT = 5;

  /**
   * From the differences between each day and the last like it, which a step or a trend hardly
   * touches. A day whose value is NaN is left out, and so is one that is far from all the others.
   */
  static Scatter of(double[] values, IntUnaryOperator likeness) {
    Scatter all = ofAll(values, likeness);
    if (all.pairs < MIN_DAYS_FOR_INCIDENT) {
      return all;
    }
    DoubleSummaryStatistics known =
        Arrays.stream(values).filter(value -> !Double.isNaN(value)).summaryStatistics();
    double mean = known.getAverage();
    double furthest =
        known.getMax() - mean >= mean - known.getMin() ? known.getMax() : known.getMin();
    double[] rest = values.clone();
    rest[Doubles.indexOf(values, furthest)] = Double.NaN;
    Scatter usual = ofAll(rest, likeness);
    return usual.variance * INCIDENT < all.variance ? usual : all;
  }

  private static Scatter ofAll(double[] values, IntUnaryOperator likeness) {
    double[] last = new double[7];
    Arrays.fill(last, Double.NaN);
    double squares = 0;
    int pairs = 0;
    for (int day = 0; day < values.length; day++) {
      if (!Double.isNaN(values[day])) {
        int like = likeness.applyAsInt(day);
        if (!Double.isNaN(last[like])) {
          squares += Math.pow(values[day] - last[like], 2);
          pairs++;
        }
        last[like] = values[day];
      }
    }
    return new Scatter(squares / (2 * Math.max(1, pairs)), pairs);
  }
}
