package dev.querytab.analysis.usage;

import java.time.Instant;
import java.util.Arrays;
import java.util.function.ToIntFunction;

/**
 * Some quarters of one UTC day.
 *
 * @param midnight the day's first quarter, counted from 1970
 * @param until the first quarter of the day that is not in it
 */
record DayPart(long midnight, DayCells cells, int from, int until) {
  static final int OUTSIDE = -1;

  boolean has(int cell) {
    return cells.quarters[cell] >= from && cells.quarters[cell] < until;
  }

  boolean anyCells() {
    return cells.starts[from] < cells.starts[until];
  }

  /** By quarter of the day. A later time must never have an earlier bucket. */
  int[] buckets(ToIntFunction<Instant> bucket) {
    int[] buckets = new int[DayCells.QUARTERS];
    Arrays.fill(buckets, OUTSIDE);
    fill(buckets, from, until - 1, bucket);
    return buckets;
  }

  private void fill(int[] buckets, int first, int last, ToIntFunction<Instant> bucket) {
    int atFirst = bucket.applyAsInt(DayCells.start(midnight + first));
    if (atFirst == bucket.applyAsInt(DayCells.start(midnight + last))) {
      Arrays.fill(buckets, first, last + 1, atFirst);
    } else {
      fill(buckets, first, (first + last) / 2, bucket);
      fill(buckets, (first + last) / 2 + 1, last, bucket);
    }
  }
}
