package dev.querytab.savings.rules;

/** What a finding is about. The key is a fingerprint, or names a table, dataset or project. */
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
