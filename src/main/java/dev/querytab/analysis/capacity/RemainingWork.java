package dev.querytab.analysis.capacity;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * How much of each piece of work would be left once the savings findings are fixed. Work goes by
 * its key, and any that is not named stays whole.
 *
 * @param shares the part left by the findings that have an estimate
 * @param withUnestimatedFix the work of which a finding without an estimate may remove any or all
 */
public record RemainingWork(Map<String, Double> shares, Set<String> withUnestimatedFix) {
  public static final RemainingWork ALL = new RemainingWork(Map.of(), Set.of());

  Map<String, Double> leastShares() {
    Map<String, Double> least = new HashMap<>(shares);
    withUnestimatedFix.forEach(key -> least.put(key, 0.0));
    return least;
  }
}
