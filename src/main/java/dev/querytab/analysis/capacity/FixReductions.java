package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.recurring.WorkIds;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * How much less some jobs would use once the savings findings are fixed. A fix is taken to cut a
 * query's bytes and its slot time by the same share.
 *
 * @param cuts the share removed, by fingerprint; the key zero stands for the jobs that have none
 * @param saving at the prices that the jobs pay now
 */
record FixReductions(Map<Long, Double> cuts, BigDecimal saving) {
  static final FixReductions NONE = new FixReductions(Map.of(), BigDecimal.ZERO);

  /** Rough costs are accurate to no more digits than this. */
  private static final MathContext ROUGH = new MathContext(12);

  /** The shares that remain are by the key of the work. */
  static FixReductions of(ReadSession session, Usage jobs, Map<String, Double> remaining) {
    if (remaining.isEmpty()) {
      return NONE;
    }
    WorkIds ids = new WorkIds(session);
    Map<Long, String> fixed = ids.of(remaining.keySet());
    Key<Long> work = ids.key().onlyIf(ids.among(fixed.keySet()));
    Key<Long> query = Key.number("coalesce(fingerprint, 0)");
    Map<Long, Double> costs = new HashMap<>();
    Map<Long, Double> cuts = new TreeMap<>();
    // The jobs without text share one key, so the cost of them all is needed.
    WorkIds.jobsOf(jobs)
        .where(ids.among(fixed.keySet()) + " OR NOT " + WorkIds.IS_QUERY)
        .forEachCell(
            (cell, sums) -> {
              String key = fixed.get(cell.orNull(work));
              double saved =
                  key == null ? 0 : sums.roughCost() * (1 - requireNonNull(remaining.get(key)));
              costs.merge(cell.get(query), sums.roughCost(), Double::sum);
              if (saved > 0) {
                cuts.merge(cell.get(query), saved, Double::sum);
              }
            },
            query,
            work);
    double saving = cuts.values().stream().mapToDouble(Double::doubleValue).sum();
    cuts.replaceAll((each, saved) -> saved / costs.getOrDefault(each, saved));
    return cuts.isEmpty() ? NONE : new FixReductions(cuts, BigDecimal.valueOf(saving).round(ROUGH));
  }

  boolean any() {
    return !cuts.isEmpty();
  }
}
