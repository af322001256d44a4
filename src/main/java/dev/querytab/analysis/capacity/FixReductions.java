package dev.querytab.analysis.capacity;

import dev.querytab.analysis.usage.GroupSums;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.googlesql.text.Fingerprint;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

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

  static FixReductions of(Usage jobs, ToDoubleFunction<JobGroup> remaining) {
    Map<Long, Double> costs = new HashMap<>();
    Map<Long, Double> cuts = new TreeMap<>();
    for (GroupSums some : jobs.groups().sums()) {
      JobGroup group = some.group();
      JobSums sums = some.sums();
      if (!group.isIdle()) {
        long query =
            group.query() == null ? 0 : Fingerprint.parse(group.query().fingerprint()).value();
        double saved = sums.roughCost() * (1 - remaining.applyAsDouble(group));
        costs.merge(query, sums.roughCost(), Double::sum);
        if (saved > 0) {
          cuts.merge(query, saved, Double::sum);
        }
      }
    }
    double saving = cuts.values().stream().mapToDouble(Double::doubleValue).sum();
    cuts.replaceAll((query, saved) -> saved / costs.getOrDefault(query, saved));
    return new FixReductions(cuts, BigDecimal.valueOf(saving).round(ROUGH));
  }

  boolean any() {
    return !cuts.isEmpty();
  }
}
