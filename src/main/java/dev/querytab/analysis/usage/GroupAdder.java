package dev.querytab.analysis.usage;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Sums the cells of many days by group. It takes a range of groups at a time, so that their sums
 * stay in the processor's cache.
 */
final class GroupAdder {
  private static final int RANGE = 2048;
  private static final int WIDTH = GroupSums.WIDTH;

  private final long[] range = new long[RANGE * WIDTH];
  private final int[] used = new int[RANGE];
  private final List<int[]> groups = new ArrayList<>();
  private final List<long[]> sums = new ArrayList<>();
  private final GroupFilter filter;

  private GroupAdder(GroupFilter filter) {
    this.filter = filter;
  }

  static GroupSums sum(Cube cube, List<DayPart> parts, GroupFilter filter) {
    GroupAdder adder = new GroupAdder(filter);
    int[] next = new int[parts.size()];
    for (int first = 0; first < cube.groupCount(); first += RANGE) {
      for (int part = 0; part < next.length; part++) {
        next[part] = adder.add(parts.get(part), next[part], first);
      }
      adder.keep(first);
    }
    return new GroupSums(
        cube,
        Ints.concat(adder.groups.toArray(int[][]::new)),
        Longs.concat(adder.sums.toArray(long[][]::new)),
        filter);
  }

  /** Returns the first cell of the next range. */
  private int add(DayPart part, int firstCell, int firstGroup) {
    DayCells cells = part.cells();
    int cell = firstCell;
    for (; cell < cells.groups.length && cells.groups[cell] < firstGroup + RANGE; cell++) {
      int group = cells.groups[cell];
      if (part.has(cell) && filter.passes(group)) {
        int at = (group - firstGroup) * WIDTH;
        range[at] += cells.jobs[cell];
        range[at + 1] = Math.addExact(range[at + 1], filter.share(group, cells.bytes[cell]));
        range[at + 2] = Math.addExact(range[at + 2], filter.share(group, cells.slotMs[cell]));
        range[at + 3] = Math.addExact(range[at + 3], filter.share(group, cells.charge(cell)));
      }
    }
    return cell;
  }

  private void keep(int firstGroup) {
    int count = 0;
    for (int offset = 0; offset < RANGE; offset++) {
      used[count] = firstGroup + offset;
      count += Long.signum(range[offset * WIDTH] | range[offset * WIDTH + 3]);
    }
    long[] kept = new long[count * WIDTH];
    for (int index = 0; index < count; index++) {
      int at = (used[index] - firstGroup) * WIDTH;
      for (int figure = 0; figure < WIDTH; figure++) {
        kept[index * WIDTH + figure] = range[at + figure];
        range[at + figure] = 0;
      }
    }
    groups.add(Arrays.copyOf(used, count));
    sums.add(kept);
  }
}
