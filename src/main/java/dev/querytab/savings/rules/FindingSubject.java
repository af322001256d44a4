package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;

/**
 * What a finding is about.
 *
 * @param key a fingerprint, or the name of a table, dataset or project
 */
public record FindingSubject(Kind kind, String key, String name) {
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

  static FindingSubject of(RecurringWork work) {
    return new FindingSubject(
        work.fingerprint() == null ? Kind.JOBS : Kind.QUERY, work.key(), work.name());
  }

  static FindingSubject named(Kind kind, String name) {
    return new FindingSubject(kind, name, name);
  }
}
