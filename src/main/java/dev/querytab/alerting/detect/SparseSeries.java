package dev.querytab.alerting.detect;

import java.util.Arrays;

/** Amounts by hour or by day, most of which are zero. They must be added in time order. */
final class SparseSeries {
  private int[] buckets = new int[4];
  private double[] amounts = new double[4];
  private int size;

  void add(int bucket, double amount) {
    if (size == 0 || buckets[size - 1] != bucket) {
      if (size == buckets.length) {
        buckets = Arrays.copyOf(buckets, size * 2);
        amounts = Arrays.copyOf(amounts, size * 2);
      }
      buckets[size++] = bucket;
    }
    amounts[size - 1] += amount;
  }

  double at(int bucket) {
    int index = Arrays.binarySearch(buckets, 0, size, bucket);
    return index < 0 ? 0 : amounts[index];
  }

  /** The largest amount from the first bucket through the last. */
  double max(int first, int last) {
    int index = Arrays.binarySearch(buckets, 0, size, first);
    double max = 0;
    for (index = index < 0 ? -index - 1 : index; index < size && buckets[index] <= last; index++) {
      max = Math.max(max, amounts[index]);
    }
    return max;
  }
}
