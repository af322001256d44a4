package dev.querytab.rules;

import dev.querytab.evidence.Work;

/**
 * What a finding is about.
 *
 * @param key a fingerprint, or the name of a table, dataset or project
 */
public record Subject(Kind kind, String key, String name) {
  /** The kinds of subject. JOBS are those without text. */
  public enum Kind {
    QUERY,
    JOBS,
    TABLE,
    SHARDS,
    DATASET,
    PROJECT,
    LOCATION
  }

  static Subject of(Work work) {
    return new Subject(
        work.fingerprint() == null ? Kind.JOBS : Kind.QUERY, work.key(), work.name());
  }

  static Subject named(Kind kind, String name) {
    return new Subject(kind, name, name);
  }
}
