package dev.querytab.analysis.usage;

import dev.querytab.model.time.Period;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/**
 * One UTC day's usage as cells. A cell is the jobs of one group that ended in one quarter of an
 * hour, which is fine enough to make the days and hours of any zone. Cells lie in order of group,
 * so that sums walk memory in one direction. Nothing changes them, so threads can share them.
 */
final class DayCells {
  static final int QUARTERS = 96;
  private static final long QUARTER_SECONDS = Period.QUARTER.toSeconds();

  /** Takes cells in any order. */
  static final class Builder {
    private static final int WIDTH = 6;
    private long[] rows = new long[64 * WIDTH];
    private int size;
    private boolean anyCharge;

    void add(int quarter, int group, long jobs, long bytes, long slotMs, long charge) {
      if (size * WIDTH == rows.length) {
        rows = Arrays.copyOf(rows, rows.length * 2);
      }
      int at = size++ * WIDTH;
      rows[at] = quarter;
      rows[at + 1] = group;
      rows[at + 2] = jobs;
      rows[at + 3] = bytes;
      rows[at + 4] = slotMs;
      rows[at + 5] = charge;
      anyCharge |= charge != 0;
    }

    DayCells build() {
      long[] order = new long[size];
      Arrays.setAll(order, row -> rows[row * WIDTH + 1] << Integer.SIZE | row);
      Arrays.sort(order);
      DayCells cells = new DayCells(size, anyCharge);
      for (int cell = 0; cell < size; cell++) {
        int row = (int) order[cell];
        int at = row * WIDTH;
        cells.quarters[cell] = (byte) rows[at];
        cells.groups[cell] = (int) rows[at + 1];
        cells.jobs[cell] = Math.toIntExact(rows[at + 2]);
        cells.bytes[cell] = rows[at + 3];
        cells.slotMs[cell] = rows[at + 4];
        if (anyCharge) {
          cells.charges[cell] = rows[at + 5];
        }
        cells.starts[cells.quarters[cell] + 1]++;
      }
      for (int quarter = 0; quarter < QUARTERS; quarter++) {
        cells.starts[quarter + 1] += cells.starts[quarter];
      }
      int[] next = cells.starts.clone();
      for (int cell = 0; cell < size; cell++) {
        cells.inTimeOrder[next[cells.quarters[cell]]++] = cell;
      }
      return cells;
    }
  }

  final byte[] quarters;
  final int[] groups;
  final int[] jobs;
  final long[] bytes;
  final long[] slotMs;

  /** The cells of quarter q are listed here from starts[q] up to starts[q + 1]. */
  final int[] inTimeOrder;

  final int[] starts = new int[QUARTERS + 1];

  /** Shares of the capacity bill; empty on a day without any. */
  private final long[] charges;

  private DayCells(int size, boolean anyCharge) {
    charges = new long[anyCharge ? size : 0];
    quarters = new byte[size];
    groups = new int[size];
    jobs = new int[size];
    bytes = new long[size];
    slotMs = new long[size];
    inTimeOrder = new int[size];
  }

  static long quarter(Instant instant) {
    return Math.floorDiv(instant.getEpochSecond(), QUARTER_SECONDS);
  }

  static Instant start(long quarter) {
    return Instant.ofEpochSecond(quarter * QUARTER_SECONDS);
  }

  long charge(int cell) {
    return charges.length == 0 ? 0 : charges[cell];
  }

  /** Where the cells of this group begin, or would. */
  int firstOf(int group) {
    int low = 0;
    int high = groups.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (groups[middle] < group) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The same usage in far fewer cells, with each group replaced by one that stands for it. */
  DayCells collapse(IntUnaryOperator standIn) {
    Builder collapsed = new Builder();
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
      Map<Integer, long[]> sums = new TreeMap<>();
      for (int index = starts[quarter]; index < starts[quarter + 1]; index++) {
        int cell = inTimeOrder[index];
        long[] sum = sums.computeIfAbsent(standIn.applyAsInt(groups[cell]), group -> new long[4]);
        sum[0] += jobs[cell];
        sum[1] = Math.addExact(sum[1], bytes[cell]);
        sum[2] = Math.addExact(sum[2], slotMs[cell]);
        sum[3] = Math.addExact(sum[3], charge(cell));
      }
      for (Map.Entry<Integer, long[]> sum : sums.entrySet()) {
        collapsed.add(
            quarter,
            sum.getKey(),
            sum.getValue()[0],
            sum.getValue()[1],
            sum.getValue()[2],
            sum.getValue()[3]);
      }
    }
    return collapsed.build();
  }
}
