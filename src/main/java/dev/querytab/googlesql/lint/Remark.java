package dev.querytab.googlesql.lint;

import org.jspecify.annotations.Nullable;

/** What a rule says about one place in a query, in one sentence that quotes no literal. */
public record Remark(SqlRule rule, int line, String message, @Nullable String table, Worth worth) {
  /** Whether the query's owner would act on it, as far as the text and the layouts show. */
  public enum Worth {
    LIKELY,
    /** Once the size of the table or the query is known, and is not tiny. */
    IF_MEASURED,
    /** Only if the table or the query turns out to be costly. */
    IF_COSTLY,
    /** The query probably means what it says. */
    UNLIKELY;

    /** For a shape that is too often meant to be a finding on the text alone. */
    Worth onceMeasured() {
      return this == LIKELY ? IF_MEASURED : this;
    }
  }
}
