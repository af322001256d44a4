package dev.querytab.analysis.explain;

import dev.querytab.analysis.usage.Grouping;
import dev.querytab.analysis.usage.JobSums;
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
  private final Dimension.Kind lacked;
  private final Grouping groups;

  /** The change in each group's runs: first of those with the column, then of those without. */
  private final Map<Integer, long[]> changes = new HashMap<>();

  /** For jobs that lack one dimension, matched with the others by a second. */
  MissingColumnShifts(
      PeriodComparison comparison, Dimension.Kind lacked, Dimension.Kind matchedBy) {
    this.lacked = lacked;
    this.groups = comparison.comparedNow().grouping(matchedBy.dimension());
    if (Stream.of(comparison.comparedBefore(), comparison.comparedNow())
        .anyMatch(usage -> usage.count(group -> group.lacks(lacked)) > 0)) {
      add(comparison.comparedBefore(), -1);
      add(comparison.comparedNow(), 1);
    }
  }

  private void add(Usage usage, int sign) {
    for (JobSums sums : usage.groups()) {
      changes.computeIfAbsent(groups.indexOf(sums), index -> new long[2])[side(sums)] +=
          sign * sums.jobs();
    }
  }

  private int side(JobSums sums) {
    return sums.group().lacks(lacked) ? 1 : 0;
  }

  /** Whether half or more of a change in this group's runs turns up on the other side. */
  boolean mayExplain(JobSums sums, long changeInRuns) {
    long[] change = changes.get(groups.indexOf(sums));
    return change != null
        && changeInRuns != 0
        && -2 * change[1 - side(sums)] * Long.signum(changeInRuns) >= Math.abs(changeInRuns);
  }
}
