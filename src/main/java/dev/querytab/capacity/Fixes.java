package dev.querytab.capacity;

import dev.querytab.sql.Fingerprint;
import dev.querytab.usage.Profile;
import dev.querytab.usage.ProfileSums;
import dev.querytab.usage.Selection;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * What fixing the other findings would take off some jobs. A fix is taken to cut a query's bytes
 * and its slot time alike.
 *
 * @param cuts the share that goes, by fingerprint; zero stands for the jobs that have none
 * @param saving as the jobs are paid for now
 */
record Fixes(Map<Long, Double> cuts, BigDecimal saving) {
  static final Fixes NONE = new Fixes(Map.of(), BigDecimal.ZERO);

  /** Rough costs are good for no more digits. */
  private static final MathContext ROUGH = new MathContext(12);

  static Fixes of(Selection jobs, ToDoubleFunction<Profile> remaining) {
    Map<Long, Double> costs = new HashMap<>();
    Map<Long, Double> cuts = new TreeMap<>();
    ProfileSums sums = jobs.byProfile();
    for (int index = 0; index < sums.size(); index++) {
      Profile profile = jobs.cube().profile(sums.profile(index));
      if (!profile.isIdle()) {
        long query =
            profile.query() == null ? 0 : Fingerprint.parse(profile.query().fingerprint()).value();
        double saved = sums.roughCost(index) * (1 - remaining.applyAsDouble(profile));
        costs.merge(query, sums.roughCost(index), Double::sum);
        if (saved > 0) {
          cuts.merge(query, saved, Double::sum);
        }
      }
    }
    double saving = cuts.values().stream().mapToDouble(Double::doubleValue).sum();
    cuts.replaceAll((query, saved) -> saved / costs.getOrDefault(query, saved));
    return new Fixes(cuts, BigDecimal.valueOf(saving).round(ROUGH));
  }

  boolean any() {
    return !cuts.isEmpty();
  }
}
