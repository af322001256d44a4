package dev.querytab.analysis.workloads;

import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.Runs;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What some jobs of one workload cost, and how many runs they were; null if that is unknown. */
public record RunTotals(Totals totals, @Nullable Long runs) {

  /** By the values of some keys, in their order. There should be few enough for the heap. */
  public static Map<Key.Values, RunTotals> by(Usage usage, Key<?>... keys) {
    Map<Key.Values, CostAccumulator> costs = new LinkedHashMap<>();
    usage.forEachCell(
        (cell, sums) -> costs.computeIfAbsent(cell, key -> new CostAccumulator()).add(sums), keys);
    Map<Key.Values, Long> runs = new HashMap<>();
    // Only amounts above zero are listed, and no runs must not pass for unknown.
    usage
        .largest(Runs.COUNT + " + 1", costs.size(), keys)
        .forEach(count -> runs.put(count.values(), (long) count.amount() - 1));
    Map<Key.Values, RunTotals> all = new LinkedHashMap<>();
    costs.forEach(
        (cell, cost) ->
            all.put(cell, new RunTotals(cost.totals(usage.session().pricing()), runs.get(cell))));
    return all;
  }

  /** Null without runs, and if more than one job in a hundred is unpriced. */
  public @Nullable BigDecimal costPerRun() {
    return runs == null
            || runs == 0
            || totals.cost() == null
            || totals.unpricedJobs() * 100 > totals.jobs()
        ? null
        : totals.cost().divide(BigDecimal.valueOf(runs), MathContext.DECIMAL64);
  }
}
