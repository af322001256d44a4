package dev.querytab.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which profiles pass a filter's conditions. Under a condition on tables, a job counts for the
 * share of its tables that pass: BigQuery reports no bytes per table, so each has an even share.
 */
final class ProfileFilter {
  private final boolean @Nullable [] passes;

  /** By position in the table keys: whether that table of that profile passes. */
  private final boolean @Nullable [] tablePasses;

  private final @Nullable Keys tables;

  ProfileFilter(Cube cube, List<Condition> conditions) {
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
        passes[profile] &= passingAmong(tables, profile) > 0;
      }
    }
  }

  private static void narrow(boolean[] positions, Keys keys, List<Condition> alternatives) {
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

  /**
   * The part of a cell's amount that passes. The first table has any remainder, so parts add up.
   */
  long share(int profile, long amount) {
    if (tables == null) {
      return amount;
    }
    int count = tables.end(profile) - tables.first(profile);
    return amount / count * passingAmong(tables, profile)
        + (passesTable(tables.first(profile)) ? amount % count : 0);
  }

  /** The keys are those of tables or of their datasets, which lie in the same positions. */
  int passingAmong(Keys keys, int profile) {
    if (tablePasses == null) {
      return keys.end(profile) - keys.first(profile);
    }
    int passing = 0;
    for (int position = keys.first(profile); position < keys.end(profile); position++) {
      passing += passesTable(position) ? 1 : 0;
    }
    return passing;
  }

  private static boolean[] allTrue(int size) {
    boolean[] flags = new boolean[size];
    Arrays.fill(flags, true);
    return flags;
  }
}
