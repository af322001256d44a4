package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.workloads.WorkloadKey;
import org.jspecify.annotations.Nullable;

/**
 * What a finding is about.
 *
 * @param key a workload's key or a fingerprint, or the name of a table, dataset, project or
 *     location
 * @param query the fingerprint of the SQL that the finding quotes
 * @param workload the key of the workload that runs that SQL
 */
public record FindingSubject(
    Kind kind, String key, String name, @Nullable String query, @Nullable String workload) {
  /**
   * A QUERY has no workload that outlives edits, JOBS have no text, and SHARDS are a series of
   * date-sharded tables.
   */
  public enum Kind {
    WORKLOAD,
    QUERY,
    JOBS,
    TABLE,
    SHARDS,
    DATASET,
    PROJECT,
    LOCATION
  }

  public static FindingSubject named(Kind kind, String key, String name) {
    return new FindingSubject(kind, key, name, null, null);
  }

  /** The key under which findings on a query go, if this workload runs it. */
  public static String keyOf(String query, WorkloadKey workload) {
    return workload.kind().outlivesEdits() ? workload.key() : query;
  }

  static FindingSubject of(RecurringWork work) {
    WorkloadKey workload = work.workload();
    return new FindingSubject(
        workload.kind().outlivesEdits() ? Kind.WORKLOAD : Kind.QUERY,
        keyOf(work.key(), workload),
        work.name(),
        work.fingerprint(),
        workload.key());
  }
}
