package dev.querytab.analysis.capacity;

import java.util.Arrays;

/** Sums amounts by equal steps of time, each spread evenly from its start to its end. */
final class SpreadSums {
  private final long stepMicros;

  /** Differences between steps, so that a long run takes a few additions, not one for each step. */
  private final double[] changes;

  SpreadSums(int steps, long stepMicros) {
    this.stepMicros = stepMicros;
    this.changes = new double[steps + 2];
  }

  void add(long fromMicros, long untilMicros, double perMicro) {
    int first = (int) (fromMicros / stepMicros);
    int last = (int) ((untilMicros - 1) / stepMicros);
    if (first == last) {
      addToSteps(first, first + 1, perMicro * (untilMicros - fromMicros));
    } else {
      addToSteps(first, first + 1, perMicro * ((first + 1) * stepMicros - fromMicros));
      addToSteps(first + 1, last, perMicro * stepMicros);
      addToSteps(last, last + 1, perMicro * (untilMicros - last * stepMicros));
    }
  }

  private void addToSteps(int from, int until, double amount) {
    changes[from] += amount;
    changes[until] -= amount;
  }

  /** Each step's sum. It is worked out in place, so nothing can be added afterwards. */
  double[] finish() {
    for (int step = 1; step < changes.length; step++) {
      changes[step] += changes[step - 1];
    }
    // What is left this small is rounding error.
    Arrays.setAll(changes, step -> changes[step] < 1e-3 ? 0 : changes[step]);
    return changes;
  }
}
