package dev.querytab.store.jobs;

import org.jspecify.annotations.Nullable;

/**
 * Defaults for a whole batch of jobs, which are often known only after its last row.
 *
 * @param project for jobs that name none
 * @param location for jobs that name none
 * @param labelsKnown whether a job without labels has none, as opposed to their not being exported
 * @param parentsKnown whether a job without a parent has none
 * @param reservationsKnown whether a job without a reservation ran on demand
 */
public record BatchContext(
    @Nullable String project,
    String location,
    LocationSource locationSource,
    boolean labelsKnown,
    boolean parentsKnown,
    boolean reservationsKnown) {
  /** Where the default location comes from. A later source may correct any but a known one. */
  public enum LocationSource {
    KNOWN,
    GIVEN_BY_USER,
    ASSUMED
  }

  /** For a source that reports every column. */
  public static BatchContext complete(String location) {
    return new BatchContext(null, location, LocationSource.KNOWN, true, true, true);
  }
}
