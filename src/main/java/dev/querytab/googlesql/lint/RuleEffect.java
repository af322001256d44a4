package dev.querytab.googlesql.lint;

/** What following a rule changes. */
public enum RuleEffect {
  /** Lowers the bytes billed. */
  BYTES,
  /** Lowers only slot time, which saves no money on demand. */
  SLOTS,
  /** The query gives a wrong answer. */
  RESULT
}
