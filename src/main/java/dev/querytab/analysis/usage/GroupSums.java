package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.usage.Usage.Row;
import dev.querytab.model.filter.Dimension;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The sums of each job group over some time, from which breakdowns are ranked. */
final class GroupSums extends AbstractList<JobSums> {
  /** Jobs, bytes, slot time and charge, side by side so that a group's sums share a cache line. */
  static final int WIDTH = 4;

  private static final Comparator<Row> COSTLIEST_FIRST =
      Comparator.comparing(
              (Row row) -> row.totals().cost(),
              Comparator.nullsFirst(Comparator.<BigDecimal>naturalOrder()))
          .thenComparingLong(row -> row.totals().jobs())
          .reversed()
          .thenComparing(Row::key, Comparator.nullsLast(Comparator.naturalOrder()));

  private record Ranked(int limit, List<Row> rows) {}

  private final Map<Dimension, Ranked> ranked = new ConcurrentHashMap<>();
  private final Cube cube;
  private final int[] groups;
  private final long[] sums;
  private final double[] roughCosts;
  private final GroupFilter filter;

  /** The groups are in order, and their sums in the same order. */
  GroupSums(Cube cube, int[] groups, long[] sums, GroupFilter filter) {
    this.cube = cube;
    this.groups = groups;
    this.sums = sums;
    this.filter = filter;
    this.roughCosts = new double[groups.length];
    for (int index = 0; index < groups.length; index++) {
      int at = index * WIDTH;
      roughCosts[index] =
          cube.billing(groups[index]).roughCost(sums[at + 1], sums[at + 2], sums[at + 3]);
    }
  }

  GroupSums where(IntPredicate test) {
    int[] indexes = new int[groups.length];
    int count = 0;
    for (int index = 0; index < groups.length; index++) {
      indexes[count] = index;
      count += test.test(groups[index]) ? 1 : 0;
    }
    return count == groups.length ? this : at(Arrays.copyOf(indexes, count));
  }

  GroupSums only(int[] sortedGroups) {
    return at(
        Arrays.stream(sortedGroups)
            .map(group -> Arrays.binarySearch(groups, group))
            .filter(index -> index >= 0)
            .toArray());
  }

  private GroupSums at(int[] indexes) {
    int[] kept = new int[indexes.length];
    long[] keptSums = new long[indexes.length * WIDTH];
    for (int index = 0; index < indexes.length; index++) {
      kept[index] = groups[indexes[index]];
      System.arraycopy(sums, indexes[index] * WIDTH, keptSums, index * WIDTH, WIDTH);
    }
    return new GroupSums(cube, kept, keptSums, filter);
  }

  @Override
  public int size() {
    return groups.length;
  }

  @Override
  public JobSums get(int index) {
    int at = index * WIDTH;
    return cube.sums(groups[index], sums[at], sums[at + 1], sums[at + 2], sums[at + 3]);
  }

  /**
   * The costliest values of a dimension. Rough costs pick them, and only they are summed exactly.
   */
  List<Row> top(Dimension dimension, int limit, Pricing pricing) {
    Ranked known = ranked.get(dimension);
    if (known == null || known.limit() < limit) {
      known = new Ranked(limit, top(dimension, limit, null, pricing));
      ranked.put(dimension, known);
    }
    return known.rows().subList(0, Math.min(limit, known.rows().size()));
  }

  /** Ranks only the wanted values, or all of them if that is null. */
  List<Row> top(
      Dimension dimension, int limit, @Nullable Collection<String> wanted, Pricing pricing) {
    DimensionIndex keys = cube.index(dimension);
    boolean shared = dimension.splitsJobs();
    double[] rough = new double[keys.size()];
    for (int index = 0; index < groups.length; index++) {
      int group = groups[index];
      // The least positive amount marks a key as present, though it cost nothing.
      double cost = roughCosts[index] + TopN.PRESENT;
      if (shared) {
        double perWeight = cost / filter.passingWeight(keys, group);
        for (int position = keys.first(group); position < keys.end(group); position++) {
          rough[keys.at(position)] +=
              filter.passesTable(position) ? perWeight * keys.weight(position) : 0;
        }
      } else {
        rough[keys.of(group)] += cost;
      }
    }
    if (wanted != null) {
      BitSet codes = new BitSet();
      wanted.stream().mapToInt(keys::codeOf).filter(code -> code >= 0).forEach(codes::set);
      Arrays.setAll(rough, code -> codes.get(code) ? rough[code] : 0);
    }
    int[] chosen = TopN.largest(rough, limit);
    @Nullable CostAccumulator[] tallies = new CostAccumulator[keys.size()];
    Arrays.stream(chosen).forEach(code -> tallies[code] = new CostAccumulator());
    for (int index = 0; index < groups.length; index++) {
      if (shared) {
        split(index, keys, tallies);
      } else {
        CostAccumulator tally = tallies[keys.of(groups[index])];
        if (tally != null) {
          tally.add(get(index));
        }
      }
    }
    return Arrays.stream(chosen)
        .mapToObj(code -> new Row(keys.value(code), requireNonNull(tallies[code]).totals(pricing)))
        .sorted(COSTLIEST_FIRST)
        .toList();
  }

  /**
   * A job counts once under each key. Its tables are sorted, so those of one dataset are together.
   */
  private void split(int index, DimensionIndex keys, @Nullable CostAccumulator[] tallies) {
    int group = groups[index];
    int at = index * WIDTH;
    int previous = -1;
    double whole = filter.passingWeight(keys, group);
    double before = 0;
    for (int position = keys.first(group); position < keys.end(group); position++) {
      if (!filter.passesTable(position)) {
        continue;
      }
      int code = keys.at(position);
      CostAccumulator tally = tallies[code];
      double after = before + keys.weight(position);
      if (tally != null) {
        tally.add(
            cube.billing(group),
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
