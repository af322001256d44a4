package dev.querytab.analysis.usage;

import java.util.Comparator;
import java.util.PriorityQueue;

/** Keeps the largest of many amounts without sorting them all. */
public final class TopN {
  /** Added to an amount so that it is ranked even if it is zero, below any real amount. */
  public static final double PRESENT = 1e-200;

  private record Entry(int id, double amount) {}

  private static final Comparator<Entry> ORDER =
      Comparator.comparingDouble(Entry::amount).thenComparing(Entry::id, Comparator.reverseOrder());

  private final PriorityQueue<Entry> best = new PriorityQueue<>(ORDER);
  private final int limit;
  private double threshold;

  public TopN(int limit) {
    this.limit = limit;
  }

  /** The positions of the largest amounts above zero, largest first. */
  public static int[] largest(double[] amounts, int limit) {
    TopN ranking = new TopN(limit);
    for (int position = 0; position < amounts.length; position++) {
      ranking.offer(position, amounts[position]);
    }
    return ranking.ids();
  }

  public void offer(int id, double amount) {
    if (amount > threshold) {
      keep(id, amount);
    }
  }

  private void keep(int id, double amount) {
    best.add(new Entry(id, amount));
    if (best.size() > limit) {
      threshold = best.remove().amount();
    }
  }

  /** No amount kept is less than this. It is zero until there have been more than the limit. */
  public double threshold() {
    return threshold;
  }

  /** Largest first. */
  public int[] ids() {
    return best.stream().sorted(ORDER.reversed()).mapToInt(Entry::id).toArray();
  }
}
