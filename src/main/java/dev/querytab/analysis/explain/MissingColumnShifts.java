package dev.querytab.analysis.explain;

import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Detects runs that only seem to stop or start, because a column went missing or came back. If an
 * account's runs with query text fall as its runs without text rise, it has not stopped a query.
 */
final class MissingColumnShifts {
  private final Dimension.Kind column;
  private final Function<JobGroup, @Nullable String> key;

  /** By key, the change in runs: first of those with the column, then of those without. */
  private final Map<@Nullable String, long[]> changes = new HashMap<>();

  /** Jobs without the column are matched to those with it by the key. */
  MissingColumnShifts(
      PeriodComparison comparison,
      Dimension.Kind column,
      Function<JobGroup, @Nullable String> key) {
    this.column = column;
    this.key = key;
    if (Stream.of(comparison.comparedBefore(), comparison.comparedNow())
        .anyMatch(usage -> usage.count(group -> group.lacks(column)) > 0)) {
      add(comparison.comparedBefore(), -1);
      add(comparison.comparedNow(), 1);
    }
  }

  private void add(Usage usage, int sign) {
    for (JobSums sums : usage.groups()) {
      long[] change = changes.computeIfAbsent(key.apply(sums.group()), unused -> new long[2]);
      change[sums.group().lacks(column) ? 1 : 0] += sign * sums.jobs();
    }
  }

  /** Whether half or more of a change in the group's runs is offset on the other side. */
  boolean mayExplain(JobGroup group, long changeInRuns) {
    long[] change = changes.isEmpty() ? null : changes.get(key.apply(group));
    long opposite = change == null ? 0 : change[group.lacks(column) ? 0 : 1];
    return changeInRuns != 0 && -2 * opposite * Long.signum(changeInRuns) >= Math.abs(changeInRuns);
  }
}
