package dev.querytab.analysis.capacity;

import dev.querytab.analysis.usage.JobGroup;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * How much of each job group's work would be left once the savings findings are fixed.
 *
 * @param share the part left by the findings that have an estimate
 * @param hasUnestimatedFix whether a finding without an estimate may remove any or all of the
 *     group's work
 */
public record RemainingWork(
    ToDoubleFunction<JobGroup> share, Predicate<JobGroup> hasUnestimatedFix) {
  public static final RemainingWork ALL = new RemainingWork(group -> 1, group -> false);

  double leastShare(JobGroup group) {
    return hasUnestimatedFix.test(group) ? 0 : share.applyAsDouble(group);
  }
}
