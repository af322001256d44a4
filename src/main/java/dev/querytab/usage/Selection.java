package dev.querytab.usage;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.price.Pricing;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The jobs of a cube that pass a filter, to be summed in whatever way a reader needs. */
public final class Selection {
  /** Receives the usage of one profile. */
  public interface UsageVisitor {
    void visit(int profile, long jobs, long bytes, long slotMs);
  }

  /** Makes the visitor for the usage of the quarter of an hour that begins at this time. */
  public interface TimeVisitor {
    UsageVisitor at(Instant quarter);
  }

  private final Cube cube;
  private final RangeSet<Instant> windows;
  private final ProfileFilter filter;
  private final Pricing pricing;
  private final Supplier<long[][]> coarseCounts = Suppliers.memoize(this::countByStandIn);
  private final Supplier<Totals> total = Suppliers.memoize(this::sumAll);
  private final Supplier<ProfileSums> sums = Suppliers.memoize(this::sumByProfile);

  Selection(Cube cube, Filter filter, Pricing pricing) {
    this(cube, filter.windows(), new ProfileFilter(cube, filter.conditions()), pricing);
  }

  private Selection(Cube cube, RangeSet<Instant> windows, ProfileFilter filter, Pricing pricing) {
    this.cube = cube;
    this.windows = windows;
    this.filter = filter;
    this.pricing = pricing;
  }

  public Cube cube() {
    return cube;
  }

  /** Only the part in these windows, which begin and end on quarters of an hour. */
  public Selection within(RangeSet<Instant> others) {
    RangeSet<Instant> outside = TreeRangeSet.create(windows);
    outside.removeAll(others);
    AtomicBoolean anyOutside = new AtomicBoolean();
    cube.scan(outside, true, (quarter, cells, from, to) -> anyOutside.set(true));
    return anyOutside.get()
        ? new Selection(
            cube, ImmutableRangeSet.copyOf(windows).intersection(others), filter, pricing)
        : this;
  }

  /** With each job at its whole size, not at the share of the tables that pass. */
  public void forEachWholeCell(UsageVisitor visitor) {
    cube.scan(
        windows,
        false,
        (quarter, cells, from, to) -> {
          for (int cell = from; cell < to; cell++) {
            if (filter.passes(cells.profiles[cell])) {
              visitor.visit(
                  cells.profiles[cell], cells.jobs[cell], cells.bytes[cell], cells.slotMs[cell]);
            }
          }
        });
  }

  /** Only the cells of these few profiles. */
  public void forEachCellOf(BitSet profiles, TimeVisitor times) {
    long[] words = Arrays.copyOf(profiles.toLongArray(), cube.profileCount() / Long.SIZE + 1);
    cube.scan(
        windows,
        false,
        (quarter, cells, from, to) -> {
          for (int cell = from; cell < to; cell++) {
            int profile = cells.profiles[cell];
            if ((words[profile >>> 6] & (1L << profile)) != 0) {
              visit(cells, cell, times.at(DayCells.start(quarter)));
            }
          }
        });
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
    cube.scan(
        windows,
        coarse,
        (quarter, cells, from, to) -> {
          UsageVisitor visitor = times.at(DayCells.start(quarter));
          for (int cell = from; cell < to; cell++) {
            visit(cells, cell, visitor);
          }
        });
  }

  /** As above, for a visitor that needs no times. */
  public void forEachCoarse(UsageVisitor visitor) {
    if (filter.passesAll()) {
      forEachCoarseCell(quarter -> visitor);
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
          filter.share(profile, cells.slotMs[cell]));
    }
  }

  public Totals total() {
    return total.get();
  }

  /** How many jobs meet a test of nothing but their billing class and caveats. */
  public long count(Predicate<Profile> test) {
    return Arrays.stream(coarseCounts.get())
        .filter(entry -> test.test(cube.profile((int) entry[0])))
        .mapToLong(entry -> entry[1])
        .sum();
  }

  /** Pairs of a profile that stands for others, and their jobs. */
  private long[][] countByStandIn() {
    Map<Integer, long[]> counts = new HashMap<>();
    forEachCoarse(
        (profile, jobs, bytes, slotMs) ->
            counts.computeIfAbsent(cube.standIn(profile), standIn -> new long[] {standIn, 0})[1] +=
                jobs);
    return counts.values().toArray(long[][]::new);
  }

  private Totals sumAll() {
    Tally tally = new Tally();
    forEachCoarse(
        (profile, jobs, bytes, slotMs) -> tally.add(cube.billing(profile), jobs, bytes, slotMs));
    return tally.totals(pricing);
  }

  /** The sums of each profile over all the time. */
  public ProfileSums byProfile() {
    return sums.get();
  }

  private ProfileSums sumByProfile() {
    long[] all = new long[cube.profileCount() * ProfileSums.WIDTH];
    cube.scan(
        windows,
        false,
        (quarter, cells, from, to) -> {
          for (int cell = from; cell < to; cell++) {
            int profile = cells.profiles[cell];
            if (filter.passes(profile)) {
              int at = profile * ProfileSums.WIDTH;
              all[at] += cells.jobs[cell];
              all[at + 1] = Math.addExact(all[at + 1], filter.share(profile, cells.bytes[cell]));
              all[at + 2] = Math.addExact(all[at + 2], filter.share(profile, cells.slotMs[cell]));
            }
          }
        });
    return ProfileSums.of(cube, all, filter, pricing);
  }

  /** The rough cost of each of these keys in each stretch of time, with all other keys last. */
  public double[][] series(
      Dimension dimension,
      List<@Nullable String> values,
      ToIntFunction<Instant> bucket,
      int buckets) {
    Keys keys = cube.keys(dimension);
    int[] rowOf = new int[keys.size()];
    Arrays.fill(rowOf, values.size());
    for (int row = 0; row < values.size(); row++) {
      if (keys.codeOf(values.get(row)) >= 0) {
        rowOf[keys.codeOf(values.get(row))] = row;
      }
    }
    double[][] costs = new double[buckets][values.size() + 1];
    boolean shared = dimension.splitsJobs();
    cube.scan(
        windows,
        false,
        (quarter, cells, from, to) -> {
          double[] column = costs[bucket.applyAsInt(DayCells.start(quarter))];
          for (int cell = from; cell < to; cell++) {
            int profile = cells.profiles[cell];
            if (!filter.passes(profile)) {
              continue;
            }
            double cost =
                cube.billing(profile)
                    .roughCost(
                        filter.share(profile, cells.bytes[cell]),
                        filter.share(profile, cells.slotMs[cell]));
            if (shared) {
              double share = cost / filter.passingAmong(keys, profile);
              for (int position = keys.first(profile); position < keys.end(profile); position++) {
                column[rowOf[keys.at(position)]] += filter.passesTable(position) ? share : 0;
              }
            } else {
              column[rowOf[keys.of(profile)]] += cost;
            }
          }
        });
    return costs;
  }
}
