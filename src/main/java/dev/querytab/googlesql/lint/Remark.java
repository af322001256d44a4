package dev.querytab.googlesql.lint;

import org.jspecify.annotations.Nullable;

/** A rule's message about one line of a query, in one sentence that quotes no literal. */
public record Remark(SqlRule rule, int line, String message, @Nullable String table, Worth worth) {
  /** How likely the query's owner is to act on the remark, as far as the text and layouts show. */
  public enum Worth {
    LIKELY,
    /** Likely, once the size of the table or the query is known and is not tiny. */
    IF_MEASURED,
    /** Only if the table or the query turns out to be costly. */
    IF_COSTLY,
    /** The query probably means what it says. */
    UNLIKELY;

    /** Lowers LIKELY, for a pattern that is too often deliberate to report from the text alone. */
    Worth onlyIfMeasured() {
      return this == LIKELY ? IF_MEASURED : this;
    }
  }
}
