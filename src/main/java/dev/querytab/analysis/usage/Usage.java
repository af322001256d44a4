package dev.querytab.analysis.usage;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.pricing.Pricing;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The jobs of a cube that pass a filter, to be summed in whatever way a reader needs. */
public final class Usage {
  /**
   * Receives the usage of one profile. The charge is its share of the capacity bill, which may come
   * without any job.
   */
  public interface UsageVisitor {
    void visit(int profile, long jobs, long bytes, long slotMs, long charge);
  }

  /** Makes the visitor for the usage of the quarter of an hour that begins at this time. */
  public interface TimeVisitor {
    UsageVisitor at(Instant quarter);
  }

  /** Receives the usage of one profile in one stretch of time, in any number of parts. */
  public interface BucketVisitor {
    void visit(int bucket, int profile, long jobs, long bytes, long slotMs, long charge);
  }

  private final Cube cube;
  private final RangeSet<Instant> windows;
  private final GroupFilter filter;
  private final Pricing pricing;
  private final Supplier<long[][]> coarseCounts = Suppliers.memoize(this::countByStandIn);
  private final Supplier<Totals> total = Suppliers.memoize(this::sumAll);
  private final Supplier<GroupSums> sums = Suppliers.memoize(this::sumByProfile);

  Usage(Cube cube, Filter filter, Pricing pricing) {
    this(cube, filter.windows(), new GroupFilter(cube, filter.conditions()), pricing);
  }

  private Usage(Cube cube, RangeSet<Instant> windows, GroupFilter filter, Pricing pricing) {
    this.cube = cube;
    this.windows = windows;
    this.filter = filter;
    this.pricing = pricing;
  }

  public Cube cube() {
    return cube;
  }

  /** Only the part in these windows, which begin and end on quarters of an hour. */
  public Usage within(RangeSet<Instant> others) {
    RangeSet<Instant> outside = TreeRangeSet.create(windows);
    outside.removeAll(others);
    return cube.parts(outside, true).isEmpty()
        ? this
        : new Usage(cube, ImmutableRangeSet.copyOf(windows).intersection(others), filter, pricing);
  }

  /** Only the profiles that meet a test. */
  public Usage where(IntPredicate test) {
    return new Usage(cube, windows, new GroupFilter(cube, filter, test), pricing);
  }

  public boolean passes(int profile) {
    return filter.passes(profile);
  }

  public void forEachBucket(ToIntFunction<Instant> bucket, BucketVisitor visitor) {
    for (DayPart part : cube.parts(windows, false)) {
      sumRuns(part.cells(), 0, Integer.MAX_VALUE, part.buckets(bucket), visitor);
    }
  }

  /** With each job at its whole size, not at the share of the tables that pass. */
  public void forEachWholeCell(UsageVisitor visitor) {
    for (DayPart part : cube.parts(windows, false)) {
      DayCells cells = part.cells();
      for (int cell = 0; cell < cells.profiles.length; cell++) {
        if (part.has(cell) && filter.passes(cells.profiles[cell])) {
          visitor.visit(
              cells.profiles[cell],
              cells.jobs[cell],
              cells.bytes[cell],
              cells.slotMs[cell],
              cells.charge(cell));
        }
      }
    }
  }

  /** Only the usage of these few profiles. */
  public void forEachBucketOf(
      int[] profiles, ToIntFunction<Instant> bucket, BucketVisitor visitor) {
    for (DayPart part : cube.parts(windows, false)) {
      int[] buckets = part.buckets(bucket);
      for (int profile : profiles) {
        sumRuns(part.cells(), part.cells().firstOf(profile), profile + 1, buckets, visitor);
      }
    }
  }

  /** Without a filter, profiles are true only in billing class and caveats. */
  public void forEachCoarseBucket(ToIntFunction<Instant> bucket, BucketVisitor visitor) {
    for (DayPart part : cube.parts(windows, filter.passesAll())) {
      sumRuns(part.cells(), 0, Integer.MAX_VALUE, part.buckets(bucket), visitor);
    }
  }

  /** Neighbouring cells of one profile and bucket are visited as one. */
  private void sumRuns(
      DayCells cells, int firstCell, int untilProfile, int[] buckets, BucketVisitor visitor) {
    int cell = firstCell;
    while (cell < cells.profiles.length && cells.profiles[cell] < untilProfile) {
      int profile = cells.profiles[cell];
      int bucket = buckets[cells.quarters[cell]];
      if (bucket == DayPart.OUTSIDE || !filter.passes(profile)) {
        cell++;
        continue;
      }
      long jobs = 0;
      long bytes = 0;
      long slotMs = 0;
      long charge = 0;
      do {
        jobs += cells.jobs[cell];
        bytes = Math.addExact(bytes, filter.share(profile, cells.bytes[cell]));
        slotMs = Math.addExact(slotMs, filter.share(profile, cells.slotMs[cell]));
        charge = Math.addExact(charge, filter.share(profile, cells.charge(cell)));
        cell++;
      } while (cell < cells.profiles.length
          && cells.profiles[cell] == profile
          && buckets[cells.quarters[cell]] == bucket);
      visitor.visit(bucket, profile, jobs, bytes, slotMs, charge);
    }
  }

  /**
   * In order of time. Without a filter it is far quicker, but profiles are true only in billing
   * class and caveats.
   */
  public void forEachCoarseCell(TimeVisitor times) {
    scan(filter.passesAll(), times);
  }

  /** In order of time. */
  public void forEachCell(TimeVisitor times) {
    scan(false, times);
  }

  private void scan(boolean coarse, TimeVisitor times) {
    for (DayPart part : cube.parts(windows, coarse)) {
      DayCells cells = part.cells();
      for (int quarter = part.from(); quarter < part.until(); quarter++) {
        if (cells.starts[quarter] < cells.starts[quarter + 1]) {
          UsageVisitor visitor = times.at(DayCells.start(part.midnight() + quarter));
          for (int index = cells.starts[quarter]; index < cells.starts[quarter + 1]; index++) {
            visit(cells, cells.inTimeOrder[index], visitor);
          }
        }
      }
    }
  }

  /** As above, for a visitor that needs no times. */
  public void forEachCoarse(UsageVisitor visitor) {
    if (filter.passesAll()) {
      forEachCoarseBucket(
          quarter -> 0,
          (bucket, profile, jobs, bytes, slotMs, charge) ->
              visitor.visit(profile, jobs, bytes, slotMs, charge));
    } else {
      byProfile().forEach(visitor);
    }
  }

  private void visit(DayCells cells, int cell, UsageVisitor visitor) {
    int profile = cells.profiles[cell];
    if (filter.passes(profile)) {
      visitor.visit(
          profile,
          cells.jobs[cell],
          filter.share(profile, cells.bytes[cell]),
          filter.share(profile, cells.slotMs[cell]),
          filter.share(profile, cells.charge(cell)));
    }
  }

  public Totals total() {
    return total.get();
  }

  /** How many jobs meet a test of nothing but their billing class and caveats. */
  public long count(Predicate<JobGroup> test) {
    return Arrays.stream(coarseCounts.get())
        .filter(entry -> test.test(cube.profile((int) entry[0])))
        .mapToLong(entry -> entry[1])
        .sum();
  }

  /** Pairs of a profile that stands for others, and their jobs. */
  private long[][] countByStandIn() {
    Map<Integer, long[]> counts = new HashMap<>();
    forEachCoarse(
        (profile, jobs, bytes, slotMs, charge) ->
            counts.computeIfAbsent(cube.standIn(profile), standIn -> new long[] {standIn, 0})[1] +=
                jobs);
    return counts.values().toArray(long[][]::new);
  }

  private Totals sumAll() {
    CostAccumulator tally = new CostAccumulator();
    forEachCoarse(
        (profile, jobs, bytes, slotMs, charge) ->
            tally.add(cube.billing(profile), jobs, bytes, slotMs, charge));
    return tally.totals(pricing);
  }

  /** The sums of each profile over all the time. */
  public GroupSums byProfile() {
    return sums.get();
  }

  private GroupSums sumByProfile() {
    return GroupAdder.sum(cube, cube.parts(windows, false), filter, pricing);
  }

  /** The rough cost of each of these keys in each stretch of time, with all other keys last. */
  public double[][] series(
      Dimension dimension,
      List<@Nullable String> values,
      ToIntFunction<Instant> bucket,
      int buckets) {
    DimensionIndex keys = cube.keys(dimension);
    int[] rowOf = new int[keys.size()];
    Arrays.fill(rowOf, values.size());
    for (int row = 0; row < values.size(); row++) {
      if (keys.codeOf(values.get(row)) >= 0) {
        rowOf[keys.codeOf(values.get(row))] = row;
      }
    }
    double[][] costs = new double[buckets][values.size() + 1];

    for (DayPart part : cube.parts(windows, false)) {
      addCosts(part.cells(), part.buckets(bucket), keys, rowOf, costs);
    }
    return costs;
  }

  private void addCosts(
      DayCells cells, int[] buckets, DimensionIndex keys, int[] rowOf, double[][] costs) {
    for (int cell = 0; cell < cells.profiles.length; cell++) {
      int profile = cells.profiles[cell];
      int bucket = buckets[cells.quarters[cell]];
      if (bucket == DayPart.OUTSIDE || !filter.passes(profile)) {
        continue;
      }
      double cost =
          cube.billing(profile)
              .roughCost(
                  filter.share(profile, cells.bytes[cell]),
                  filter.share(profile, cells.slotMs[cell]),
                  filter.share(profile, cells.charge(cell)));
      if (keys.shared()) {
        double perWeight = cost / filter.passingWeight(keys, profile);
        for (int position = keys.first(profile); position < keys.end(profile); position++) {
          costs[bucket][rowOf[keys.at(position)]] +=
              filter.passesTable(position) ? perWeight * keys.weight(position) : 0;
        }
      } else {
        costs[bucket][rowOf[keys.of(profile)]] += cost;
      }
    }
  }
}
