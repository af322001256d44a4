package dev.querytab.analysis.capacity;

import dev.querytab.analysis.usage.JobGroup;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * What the other findings leave of each profile's work.
 *
 * @param share left by the findings that have an estimate
 * @param unsized whether a finding without one may remove any part of it
 */
public record RemainingWork(ToDoubleFunction<JobGroup> share, Predicate<JobGroup> unsized) {
  public static final RemainingWork ALL = new RemainingWork(group -> 1, group -> false);

  double leastShare(JobGroup group) {
    return unsized.test(group) ? 0 : share.applyAsDouble(group);
  }
}
