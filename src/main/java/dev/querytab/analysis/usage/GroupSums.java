package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.filter.Dimension;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A selection's usage by profile, from which breakdowns are ranked and summed. */
public final class GroupSums {
  /** A value of a dimension, or null for the jobs that have none, with its sums. */
  public record Group(@Nullable String key, Totals totals) {}

  /**
   * Jobs, bytes, slot time and charge, side by side so that a profile's sums share a cache line.
   */
  static final int WIDTH = 4;

  private static final Comparator<Group> COSTLIEST_FIRST =
      Comparator.comparing(
              (Group group) -> group.totals().cost(),
              Comparator.nullsFirst(Comparator.<BigDecimal>naturalOrder()))
          .thenComparingLong(group -> group.totals().jobs())
          .reversed()
          .thenComparing(Group::key, Comparator.nullsLast(Comparator.naturalOrder()));

  private record Ranked(int limit, List<Group> groups) {}

  private final Map<Dimension, Ranked> ranked = new ConcurrentHashMap<>();
  private final Cube cube;
  private final int[] profiles;
  private final long[] sums;
  private final double[] roughCosts;
  private final GroupFilter filter;
  private final Pricing pricing;

  /** The profiles are in order, and their sums in the same order. */
  GroupSums(Cube cube, int[] profiles, long[] sums, GroupFilter filter, Pricing pricing) {
    this.cube = cube;
    this.profiles = profiles;
    this.sums = sums;
    this.filter = filter;
    this.pricing = pricing;
    this.roughCosts = new double[profiles.length];
    for (int index = 0; index < profiles.length; index++) {
      int at = index * WIDTH;
      roughCosts[index] =
          cube.billing(profiles[index]).roughCost(sums[at + 1], sums[at + 2], sums[at + 3]);
    }
  }

  public GroupSums where(IntPredicate profile) {
    int[] indexes = new int[profiles.length];
    int count = 0;
    for (int index = 0; index < profiles.length; index++) {
      indexes[count] = index;
      count += profile.test(profiles[index]) ? 1 : 0;
    }
    int[] kept = new int[count];
    long[] keptSums = new long[count * WIDTH];
    for (int index = 0; index < count; index++) {
      kept[index] = profiles[indexes[index]];
      for (int figure = 0; figure < WIDTH; figure++) {
        keptSums[index * WIDTH + figure] = sums[indexes[index] * WIDTH + figure];
      }
    }
    return new GroupSums(cube, kept, keptSums, filter, pricing);
  }

  public void forEach(Usage.UsageVisitor visitor) {
    for (int index = 0; index < size(); index++) {
      visitor.visit(profile(index), jobs(index), bytes(index), slotMs(index), charge(index));
    }
  }

  /** Even those without usage here. */
  public void forEachOf(int[] chosen, Usage.UsageVisitor visitor) {
    for (int profile : chosen) {
      int index = Arrays.binarySearch(profiles, profile);
      if (index < 0) {
        visitor.visit(profile, 0, 0, 0, 0);
      } else {
        visitor.visit(profile, jobs(index), bytes(index), slotMs(index), charge(index));
      }
    }
  }

  /** With the methods below, for loops too busy for a visitor. */
  public int size() {
    return profiles.length;
  }

  public int profile(int index) {
    return profiles[index];
  }

  public long jobs(int index) {
    return sums[index * WIDTH];
  }

  public double roughCost(int index) {
    return roughCosts[index];
  }

  private long bytes(int index) {
    return sums[index * WIDTH + 1];
  }

  private long slotMs(int index) {
    return sums[index * WIDTH + 2];
  }

  private long charge(int index) {
    return sums[index * WIDTH + 3];
  }

  public Totals total() {
    CostAccumulator tally = new CostAccumulator();
    forEach(
        (profile, jobs, bytes, slotMs, charge) ->
            tally.add(cube.billing(profile), jobs, bytes, slotMs, charge));
    return tally.totals(pricing);
  }

  /**
   * The costliest values of a dimension. Rough costs pick them, and only they are summed exactly.
   */
  public List<Group> top(Dimension dimension, int limit) {
    Ranked known = ranked.get(dimension);
    if (known == null || known.limit() < limit) {
      known = new Ranked(limit, top(dimension, limit, null));
      ranked.put(dimension, known);
    }
    return known.groups().subList(0, Math.min(limit, known.groups().size()));
  }

  /** As above, among the keys whose codes are wanted. */
  public List<Group> top(Dimension dimension, int limit, @Nullable BitSet wanted) {
    DimensionIndex keys = cube.keys(dimension);
    boolean shared = dimension.splitsJobs();
    double[] rough = new double[keys.size()];
    for (int index = 0; index < profiles.length; index++) {
      int profile = profiles[index];
      // The least positive amount marks a key as present, though it cost nothing.
      double cost = roughCosts[index] + TopN.PRESENT;
      if (shared) {
        double perWeight = cost / filter.passingWeight(keys, profile);
        for (int position = keys.first(profile); position < keys.end(profile); position++) {
          rough[keys.at(position)] +=
              filter.passesTable(position) ? perWeight * keys.weight(position) : 0;
        }
      } else {
        rough[keys.of(profile)] += cost;
      }
    }
    if (wanted != null) {
      Arrays.setAll(rough, code -> wanted.get(code) ? rough[code] : 0);
    }
    int[] chosen = TopN.largest(rough, limit);
    @Nullable CostAccumulator[] tallies = new CostAccumulator[keys.size()];
    Arrays.stream(chosen).forEach(code -> tallies[code] = new CostAccumulator());
    for (int index = 0; index < profiles.length; index++) {
      if (shared) {
        split(index, keys, tallies);
      } else {
        CostAccumulator tally = tallies[keys.of(profiles[index])];
        if (tally != null) {
          tally.add(
              cube.billing(profiles[index]),
              jobs(index),
              bytes(index),
              slotMs(index),
              charge(index));
        }
      }
    }
    return Arrays.stream(chosen)
        .mapToObj(
            code -> new Group(keys.value(code), requireNonNull(tallies[code]).totals(pricing)))
        .sorted(COSTLIEST_FIRST)
        .toList();
  }

  /**
   * A job counts once under each key. Its tables are sorted, so those of one dataset are together.
   */
  private void split(int index, DimensionIndex keys, @Nullable CostAccumulator[] tallies) {
    int profile = profiles[index];
    int at = index * WIDTH;
    int previous = -1;
    double whole = filter.passingWeight(keys, profile);
    double before = 0;
    for (int position = keys.first(profile); position < keys.end(profile); position++) {
      if (!filter.passesTable(position)) {
        continue;
      }
      int code = keys.at(position);
      CostAccumulator tally = tallies[code];
      double after = before + keys.weight(position);
      if (tally != null) {
        tally.add(
            cube.billing(profile),
            code == previous ? 0 : sums[at],
            GroupFilter.slice(sums[at + 1], before / whole, after / whole),
            GroupFilter.slice(sums[at + 2], before / whole, after / whole),
            GroupFilter.slice(sums[at + 3], before / whole, after / whole));
      }
      before = after;
      previous = code;
    }
  }
}
