package dev.querytab.lint;

/** What following a rule changes. */
public enum Effect {
  /** Lowers the bytes billed. */
  BYTES,
  /** Lowers only slot time, which saves no money on demand. */
  SLOTS,
  /** The query gives a wrong answer. */
  RESULT
}
