package dev.querytab.analysis.explain;

import dev.querytab.analysis.usage.Cube;
import dev.querytab.analysis.usage.DimensionIndex;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs that may only have lost a column, or gained it. An account whose runs with text fall as its
 * runs without text rise has not stopped a query.
 */
final class MissingColumnShifts {
  private final Cube cube;
  private final Dimension.Kind lacked;
  private final DimensionIndex groups;

  /** The change in each group's runs: first of those with the column, then of those without. */
  private final Map<Integer, long[]> changes = new HashMap<>();

  /** For jobs that lack one dimension, matched with the others by a second. */
  MissingColumnShifts(
      PeriodComparison comparison, Dimension.Kind lacked, Dimension.Kind matchedBy) {
    this.cube = comparison.comparedNow().cube();
    this.lacked = lacked;
    this.groups = cube.keys(matchedBy.dimension());
    if (Stream.of(comparison.comparedBefore(), comparison.comparedNow())
        .anyMatch(usage -> usage.count(profile -> profile.lacks(lacked)) > 0)) {
      add(comparison.comparedBefore(), -1);
      add(comparison.comparedNow(), 1);
    }
  }

  private void add(Usage usage, int sign) {
    usage
        .byProfile()
        .forEach(
            (profile, jobs, bytes, slotMs, charge) ->
                changes.computeIfAbsent(groups.of(profile), group -> new long[2])[side(profile)] +=
                    sign * jobs);
  }

  private int side(int profile) {
    return cube.profile(profile).lacks(lacked) ? 1 : 0;
  }

  /** Whether half or more of a change in this profile's runs turns up on the other side. */
  boolean mayExplain(int profile, long changeInRuns) {
    long[] change = changes.get(groups.of(profile));
    return change != null
        && changeInRuns != 0
        && -2 * change[1 - side(profile)] * Long.signum(changeInRuns) >= Math.abs(changeInRuns);
  }
}
