package dev.querytab.savings.rules;

/**
 * What a finding is about.
 *
 * @param key a fingerprint, or the name of a table, dataset or project
 */
public record FindingSubject(Kind kind, String key, String name) {
  /** JOBS are jobs without query text, and SHARDS a series of date-sharded tables. */
  public enum Kind {
    QUERY,
    JOBS,
    TABLE,
    SHARDS,
    DATASET,
    PROJECT,
    LOCATION
  }
}
