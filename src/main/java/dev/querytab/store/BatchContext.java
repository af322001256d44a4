package dev.querytab.store;

import org.jspecify.annotations.Nullable;

/**
 * What holds for a whole batch of jobs, and is often known only after its last row.
 *
 * @param project for jobs that name none
 * @param location for jobs that name none
 * @param locationAssumed whether that location is a guess, which a later source may correct
 * @param labelsKnown whether a job without labels has none, as opposed to their not being exported
 * @param parentsKnown likewise for the parent job
 */
public record BatchContext(
    @Nullable String project,
    String location,
    boolean locationAssumed,
    boolean labelsKnown,
    boolean parentsKnown) {
  /** For a source that reports every column. */
  public static BatchContext complete(String location) {
    return new BatchContext(null, location, false, true, true);
  }
}
