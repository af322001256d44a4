package dev.querytab.alerting.detect;

import java.util.Arrays;

/** Amounts by hour or by day, most of which are zero. They are added in order of time. */
final class SparseSeries {
  private int[] slots = new int[4];
  private double[] amounts = new double[4];
  private int size;

  void add(int slot, double amount) {
    if (size == 0 || slots[size - 1] != slot) {
      if (size == slots.length) {
        slots = Arrays.copyOf(slots, size * 2);
        amounts = Arrays.copyOf(amounts, size * 2);
      }
      slots[size++] = slot;
    }
    amounts[size - 1] += amount;
  }

  double at(int slot) {
    int index = Arrays.binarySearch(slots, 0, size, slot);
    return index < 0 ? 0 : amounts[index];
  }

  /** From the first slot through the last. */
  double max(int first, int last) {
    int index = Arrays.binarySearch(slots, 0, size, first);
    double max = 0;
    for (index = index < 0 ? -index - 1 : index; index < size && slots[index] <= last; index++) {
      max = Math.max(max, amounts[index]);
    }
    return max;
  }
}
