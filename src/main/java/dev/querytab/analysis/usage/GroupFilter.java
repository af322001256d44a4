package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which groups pass a filter's conditions. Under a condition on tables, a job counts for the share
 * of its tables that pass, by their weights.
 */
final class GroupFilter {
  private final boolean @Nullable [] passes;

  /** If not null, the only groups that can pass, in order. */
  private final int @Nullable [] onlyGroups;

  /** By position in the index of tables: whether that table of that group passes. */
  private final boolean @Nullable [] tablePasses;

  private final @Nullable DimensionIndex tables;

  GroupFilter(Cube cube, List<Condition> conditions) {
    Map<Dimension, List<Condition>> byDimension =
        conditions.stream()
            .filter(GroupFilter::appliesTo)
            .collect(Collectors.groupingBy(Condition::dimension));
    onlyGroups = null;
    passes = byDimension.isEmpty() ? null : allTrue(cube.groupCount());
    tables =
        byDimension.keySet().stream().anyMatch(Dimension::splitsJobs)
            ? cube.index(Dimension.Kind.TABLE.dimension())
            : null;
    tablePasses = tables == null ? null : allTrue(tables.first(cube.groupCount()));
    byDimension.forEach(
        (dimension, alternatives) ->
            narrow(
                requireNonNull(dimension.splitsJobs() ? tablePasses : passes),
                cube.index(dimension),
                alternatives));
    if (passes != null && tables != null) {
      for (int group = 0; group < passes.length; group++) {
        passes[group] &= passingWeight(tables, group) > 0;
      }
    }
  }

  /** Only those of another filter's groups that meet a test. */
  GroupFilter(Cube cube, GroupFilter wider, IntPredicate test) {
    boolean[] narrower = new boolean[cube.groupCount()];
    for (int group = 0; group < narrower.length; group++) {
      narrower[group] = wider.passes(group) && test.test(group);
    }
    onlyGroups = null;
    passes = narrower;
    tables = wider.tables;
    tablePasses = wider.tablePasses;
  }

  private GroupFilter(GroupFilter wider, int[] sortedGroups) {
    onlyGroups = Arrays.stream(sortedGroups).filter(wider::passes).toArray();
    passes = null;
    tables = wider.tables;
    tablePasses = wider.tablePasses;
  }

  /** Conditions on the day narrow the time, and not the groups. */
  static boolean appliesTo(Condition condition) {
    return condition.dimension().kind() != Dimension.Kind.DAY;
  }

  GroupFilter only(int[] sortedGroups) {
    return new GroupFilter(this, sortedGroups);
  }

  private static void narrow(
      boolean[] positions, DimensionIndex index, List<Condition> alternatives) {
    boolean[] wanted = new boolean[index.size()];
    alternatives.stream()
        .mapToInt(condition -> index.codeOf(condition.value()))
        .filter(code -> code >= 0)
        .forEach(code -> wanted[code] = true);
    for (int position = 0; position < positions.length; position++) {
      positions[position] &= wanted[index.at(position)];
    }
  }

  boolean passes(int group) {
    return passes != null
        ? passes[group]
        : onlyGroups == null || Arrays.binarySearch(onlyGroups, group) >= 0;
  }

  boolean passesTable(int position) {
    return tablePasses == null || tablePasses[position];
  }

  /** The part of a cell's amount that passes. */
  long share(int group, long amount) {
    if (tables == null || amount == 0) {
      return amount;
    }
    double whole = 0;
    for (int position = tables.first(group); position < tables.end(group); position++) {
      whole += tables.weight(position);
    }
    long passing = 0;
    double before = 0;
    for (int position = tables.first(group); position < tables.end(group); position++) {
      double after = before + tables.weight(position);
      passing += passesTable(position) ? slice(amount, before / whole, after / whole) : 0;
      before = after;
    }
    return passing;
  }

  /** The part between two fractions of an amount. Slices from 0 to 1 add up to it exactly. */
  static long slice(long amount, double from, double until) {
    return upTo(amount, until) - upTo(amount, from);
  }

  private static long upTo(long amount, double fraction) {
    return fraction >= 1 ? amount : Math.min(amount, (long) Math.ceil(amount * fraction));
  }

  /** The index is that of tables or that of their datasets, which have the same positions. */
  double passingWeight(DimensionIndex index, int group) {
    double passing = 0;
    for (int position = index.first(group); position < index.end(group); position++) {
      passing += passesTable(position) ? index.weight(position) : 0;
    }
    return passing;
  }

  private static boolean[] allTrue(int size) {
    boolean[] flags = new boolean[size];
    Arrays.fill(flags, true);
    return flags;
  }
}
