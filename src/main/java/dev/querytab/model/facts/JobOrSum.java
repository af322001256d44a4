package dev.querytab.model.facts;

import org.jspecify.annotations.Nullable;

/**
 * A row of job-sums.sql: one job, or the sum of similar jobs in one hour.
 *
 * @param job for a sum, what its jobs share, with their totals, first start and last end
 * @param summedJobs how many jobs the sum holds; null for a job kept whole
 * @param hasChildren whether it is a script with statements, which may be in sums
 */
public record JobOrSum(Job job, @Nullable Long summedJobs, boolean hasChildren) {
  /** In a sum, the value of a label that had too many in that hour. No real label can have it. */
  public static final String MANY_VALUES = "(many)";

  public static JobOrSum whole(Job job) {
    return new JobOrSum(job, null, false);
  }
}
