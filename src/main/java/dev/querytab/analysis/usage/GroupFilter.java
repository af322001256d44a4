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
 * Which profiles pass a filter's conditions. Under a condition on tables, a job counts for the
 * share of its tables that pass, by their weights.
 */
final class GroupFilter {
  private final boolean @Nullable [] passes;

  /** By position in the table keys: whether that table of that profile passes. */
  private final boolean @Nullable [] tablePasses;

  private final @Nullable DimensionIndex tables;

  GroupFilter(Cube cube, List<Condition> conditions) {
    Map<Dimension, List<Condition>> byDimension =
        conditions.stream()
            .filter(condition -> condition.dimension().kind() != Dimension.Kind.DAY)
            .collect(Collectors.groupingBy(Condition::dimension));
    passes = byDimension.isEmpty() ? null : allTrue(cube.profileCount());
    tables =
        byDimension.keySet().stream().anyMatch(Dimension::splitsJobs)
            ? cube.keys(Dimension.Kind.TABLE.dimension())
            : null;
    tablePasses = tables == null ? null : allTrue(tables.first(cube.profileCount()));
    byDimension.forEach(
        (dimension, alternatives) ->
            narrow(
                requireNonNull(dimension.splitsJobs() ? tablePasses : passes),
                cube.keys(dimension),
                alternatives));
    if (passes != null && tables != null) {
      for (int profile = 0; profile < passes.length; profile++) {
        passes[profile] &= passingWeight(tables, profile) > 0;
      }
    }
  }

  /** Only those of another filter's profiles that meet a test. */
  GroupFilter(Cube cube, GroupFilter wider, IntPredicate test) {
    boolean[] narrower = new boolean[cube.profileCount()];
    for (int profile = 0; profile < narrower.length; profile++) {
      narrower[profile] = wider.passes(profile) && test.test(profile);
    }
    passes = narrower;
    tables = wider.tables;
    tablePasses = wider.tablePasses;
  }

  private static void narrow(
      boolean[] positions, DimensionIndex keys, List<Condition> alternatives) {
    boolean[] wanted = new boolean[keys.size()];
    alternatives.stream()
        .mapToInt(condition -> keys.codeOf(condition.value()))
        .filter(code -> code >= 0)
        .forEach(code -> wanted[code] = true);
    for (int position = 0; position < positions.length; position++) {
      positions[position] &= wanted[keys.at(position)];
    }
  }

  boolean passesAll() {
    return passes == null;
  }

  boolean passes(int profile) {
    return passes == null || passes[profile];
  }

  boolean passesTable(int position) {
    return tablePasses == null || tablePasses[position];
  }

  /** The part of a cell's amount that passes. */
  long share(int profile, long amount) {
    if (tables == null || amount == 0) {
      return amount;
    }
    double whole = 0;
    for (int position = tables.first(profile); position < tables.end(profile); position++) {
      whole += tables.weight(position);
    }
    long passing = 0;
    double before = 0;
    for (int position = tables.first(profile); position < tables.end(profile); position++) {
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

  /** The keys are those of tables or of their datasets, which lie in the same positions. */
  double passingWeight(DimensionIndex keys, int profile) {
    double passing = 0;
    for (int position = keys.first(profile); position < keys.end(profile); position++) {
      passing += passesTable(position) ? keys.weight(position) : 0;
    }
    return passing;
  }

  private static boolean[] allTrue(int size) {
    boolean[] flags = new boolean[size];
    Arrays.fill(flags, true);
    return flags;
  }
}
