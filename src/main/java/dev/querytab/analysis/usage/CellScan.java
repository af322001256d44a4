package dev.querytab.analysis.usage;

import com.google.common.base.Suppliers;
import com.google.common.collect.RangeSet;
import dev.querytab.model.filter.Filter;
import java.time.Instant;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Walks the cells of a cube that pass a filter. */
final class CellScan {
  private final Cube cube;
  private final RangeSet<Instant> windows;
  private final boolean passesAll;

  /** Lazy, since making one takes a pass over every group, and many scans are never run. */
  private final Supplier<GroupFilter> groupFilter;

  /** If not null, the only groups that can pass, which are looked up and not scanned for. */
  private final int @Nullable [] fewGroups;

  private CellScan(
      Cube cube,
      RangeSet<Instant> windows,
      boolean passesAll,
      Supplier<GroupFilter> groupFilter,
      int @Nullable [] fewGroups) {
    this.cube = cube;
    this.windows = windows;
    this.passesAll = passesAll;
    this.groupFilter = Suppliers.memoize(groupFilter::get);
    this.fewGroups = fewGroups;
  }

  static CellScan of(Cube cube, Filter filter) {
    return new CellScan(
        cube,
        filter.windows(),
        filter.conditions().stream().noneMatch(GroupFilter::appliesTo),
        () -> new GroupFilter(cube, filter.conditions()),
        null);
  }

  CellScan during(RangeSet<Instant> others) {
    return new CellScan(cube, others, passesAll, groupFilter, fewGroups);
  }

  CellScan where(IntPredicate test) {
    return new CellScan(
        cube, windows, false, () -> new GroupFilter(cube, groupFilter.get(), test), fewGroups);
  }

  CellScan only(int[] sortedGroups) {
    return new CellScan(
        cube, windows, false, () -> groupFilter.get().only(sortedGroups), sortedGroups);
  }

  RangeSet<Instant> windows() {
    return windows;
  }

  boolean passesAll() {
    return passesAll;
  }

  boolean passes(int group) {
    return groupFilter.get().passes(group);
  }

  GroupSums sumByGroup() {
    return GroupAdder.sum(cube, cube.parts(windows, false), groupFilter.get());
  }

  void forEachBucket(
      boolean mayBeCoarse, ToIntFunction<Instant> bucketOf, Usage.BucketVisitor visitor) {
    for (DayPart part : cube.parts(windows, mayBeCoarse && passesAll)) {
      int[] buckets = part.buckets(bucketOf);
      if (fewGroups == null) {
        sumRuns(part.cells(), 0, Integer.MAX_VALUE, buckets, visitor);
      } else {
        for (int group : fewGroups) {
          sumRuns(part.cells(), part.cells().firstOf(group), group + 1, buckets, visitor);
        }
      }
    }
  }

  /** Neighbouring cells of one group and bucket are visited as one. */
  private void sumRuns(
      DayCells cells, int firstCell, int untilGroup, int[] buckets, Usage.BucketVisitor visitor) {
    GroupFilter filter = groupFilter.get();
    int cell = firstCell;
    while (cell < cells.groups.length && cells.groups[cell] < untilGroup) {
      int group = cells.groups[cell];
      int bucket = buckets[cells.quarters[cell]];
      if (bucket == DayPart.OUTSIDE || !filter.passes(group)) {
        cell++;
        continue;
      }
      long jobs = 0;
      long bytes = 0;
      long slotMs = 0;
      long charge = 0;
      do {
        jobs += cells.jobs[cell];
        bytes = Math.addExact(bytes, filter.share(group, cells.bytes[cell]));
        slotMs = Math.addExact(slotMs, filter.share(group, cells.slotMs[cell]));
        charge = Math.addExact(charge, filter.share(group, cells.charge(cell)));
        cell++;
      } while (cell < cells.groups.length
          && cells.groups[cell] == group
          && buckets[cells.quarters[cell]] == bucket);
      visitor.visit(bucket, cube.sums(group, jobs, bytes, slotMs, charge));
    }
  }

  void forEachQuarterHour(boolean mayBeCoarse, Usage.QuarterHourVisitor quarters) {
    GroupFilter filter = groupFilter.get();
    for (DayPart part : cube.parts(windows, mayBeCoarse && passesAll)) {
      DayCells cells = part.cells();
      for (int quarter = part.from(); quarter < part.until(); quarter++) {
        if (cells.starts[quarter] == cells.starts[quarter + 1]) {
          continue;
        }
        Consumer<JobSums> visitor = quarters.at(DayCells.start(part.midnight() + quarter));
        for (int index = cells.starts[quarter]; index < cells.starts[quarter + 1]; index++) {
          int cell = cells.inTimeOrder[index];
          int group = cells.groups[cell];
          if (filter.passes(group)) {
            visitor.accept(
                cube.sums(
                    group,
                    cells.jobs[cell],
                    filter.share(group, cells.bytes[cell]),
                    filter.share(group, cells.slotMs[cell]),
                    filter.share(group, cells.charge(cell))));
          }
        }
      }
    }
  }

  /** Each cell has a job at least as large as its mean, so the largest means give a bound. */
  double leastOfLargest(int jobs, Function<BillingClass, Usage.Weights> weigh) {
    IdentityHashMap<BillingClass, Usage.Weights> byClass = new IdentityHashMap<>();
    Usage.Weights[] weights = new Usage.Weights[cube.groupCount()];
    Arrays.setAll(weights, group -> byClass.computeIfAbsent(cube.billing(group), weigh));
    TopN means = new TopN(jobs);
    for (DayPart part : cube.parts(windows, false)) {
      offerMeans(part, weights, means);
    }
    return means.threshold();
  }

  private void offerMeans(DayPart part, Usage.Weights[] weights, TopN means) {
    GroupFilter filter = groupFilter.get();
    DayCells cells = part.cells();
    for (int cell = 0; cell < cells.groups.length; cell++) {
      if (part.has(cell) && cells.jobs[cell] > 0 && filter.passes(cells.groups[cell])) {
        Usage.Weights weight = weights[cells.groups[cell]];
        double size =
            cells.bytes[cell] * weight.perByte() + cells.slotMs[cell] * weight.perSlotMs();
        means.offer(0, size / cells.jobs[cell]);
      }
    }
  }

  double[][] series(
      DimensionIndex index,
      List<@Nullable String> values,
      ToIntFunction<Instant> bucketOf,
      int buckets) {
    int[] rowOf = new int[index.size()];
    Arrays.fill(rowOf, values.size());
    for (int row = 0; row < values.size(); row++) {
      if (index.codeOf(values.get(row)) >= 0) {
        rowOf[index.codeOf(values.get(row))] = row;
      }
    }
    double[][] costs = new double[buckets][values.size() + 1];
    for (DayPart part : cube.parts(windows, false)) {
      addCosts(part.cells(), part.buckets(bucketOf), index, rowOf, costs);
    }
    return costs;
  }

  private void addCosts(
      DayCells cells, int[] buckets, DimensionIndex index, int[] rowOf, double[][] costs) {
    GroupFilter filter = groupFilter.get();
    for (int cell = 0; cell < cells.groups.length; cell++) {
      int group = cells.groups[cell];
      int bucket = buckets[cells.quarters[cell]];
      if (bucket == DayPart.OUTSIDE || !filter.passes(group)) {
        continue;
      }
      double cost =
          cube.billing(group)
              .roughCost(
                  filter.share(group, cells.bytes[cell]),
                  filter.share(group, cells.slotMs[cell]),
                  filter.share(group, cells.charge(cell)));
      if (index.shared()) {
        double perWeight = cost / filter.passingWeight(index, group);
        for (int position = index.first(group); position < index.end(group); position++) {
          costs[bucket][rowOf[index.at(position)]] +=
              filter.passesTable(position) ? perWeight * index.weight(position) : 0;
        }
      } else {
        costs[bucket][rowOf[index.of(group)]] += cost;
      }
    }
  }
}
