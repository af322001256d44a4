package dev.querytab.usage;

import dev.querytab.ledger.Period;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/**
 * One UTC day's usage as cells, in order of time. A cell is the jobs of one profile that ended in
 * one quarter of an hour, which is fine enough to make the days and hours of any zone.
 */
final class DayCells {
  static final int QUARTERS = 96;
  private static final long QUARTER_SECONDS = Period.QUARTER.toSeconds();

  /** The cells of quarter q run from starts[q] up to starts[q + 1]. */
  final int[] starts = new int[QUARTERS + 1];

  int[] profiles = new int[64];
  int[] jobs = new int[64];
  long[] bytes = new long[64];
  long[] slotMs = new long[64];

  private int size;

  static long quarter(Instant instant) {
    return Math.floorDiv(instant.getEpochSecond(), QUARTER_SECONDS);
  }

  static Instant start(long quarter) {
    return Instant.ofEpochSecond(quarter * QUARTER_SECONDS);
  }

  /** Quarters must come in order. */
  void add(int quarter, int profile, long jobCount, long byteCount, long slotCount) {
    if (size == profiles.length) {
      resize(size * 2);
    }
    profiles[size] = profile;
    jobs[size] = Math.toIntExact(jobCount);
    bytes[size] = byteCount;
    slotMs[size] = slotCount;
    starts[quarter + 1] = ++size;
  }

  /** Nothing changes after this, so threads can share it. */
  DayCells seal() {
    resize(size);
    for (int quarter = 1; quarter <= QUARTERS; quarter++) {
      starts[quarter] = Math.max(starts[quarter], starts[quarter - 1]);
    }
    return this;
  }

  /** The same usage in far fewer cells, with each profile replaced by one that stands for it. */
  DayCells collapse(IntUnaryOperator standIn) {
    DayCells collapsed = new DayCells();
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
      Map<Integer, long[]> sums = new TreeMap<>();
      for (int cell = starts[quarter]; cell < starts[quarter + 1]; cell++) {
        long[] sum =
            sums.computeIfAbsent(standIn.applyAsInt(profiles[cell]), profile -> new long[3]);
        sum[0] += jobs[cell];
        sum[1] = Math.addExact(sum[1], bytes[cell]);
        sum[2] = Math.addExact(sum[2], slotMs[cell]);
      }
      for (Map.Entry<Integer, long[]> sum : sums.entrySet()) {
        collapsed.add(
            quarter, sum.getKey(), sum.getValue()[0], sum.getValue()[1], sum.getValue()[2]);
      }
    }
    return collapsed.seal();
  }

  private void resize(int capacity) {
    profiles = Arrays.copyOf(profiles, capacity);
    jobs = Arrays.copyOf(jobs, capacity);
    bytes = Arrays.copyOf(bytes, capacity);
    slotMs = Arrays.copyOf(slotMs, capacity);
  }
}
