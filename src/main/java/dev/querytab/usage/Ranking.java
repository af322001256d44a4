package dev.querytab.usage;

import java.util.Comparator;
import java.util.PriorityQueue;

/** Picks the largest of many amounts without sorting them all. */
public final class Ranking {
  /** Ranks below any real amount, and unlike zero, is ranked. */
  public static final double PRESENT = 1e-200;

  private Ranking() {}

  /** The positions of the largest amounts above zero, largest first. */
  public static int[] largest(double[] amounts, int limit) {
    Comparator<Integer> order =
        Comparator.<Integer>comparingDouble(position -> amounts[position])
            .thenComparing(Comparator.reverseOrder());
    PriorityQueue<Integer> best = new PriorityQueue<>(order);
    double floor = 0;
    for (int position = 0; position < amounts.length; position++) {
      if (amounts[position] > floor) {
        best.add(position);
        if (best.size() > limit) {
          floor = amounts[best.remove()];
        }
      }
    }
    return best.stream().sorted(order.reversed()).mapToInt(Integer::intValue).toArray();
  }
}
