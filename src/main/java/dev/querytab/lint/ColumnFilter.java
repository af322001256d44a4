package dev.querytab.lint;

/**
 * A comparison of a column with values that do not come from its own row.
 *
 * @param column in lower case
 * @param prunes whether it is in a form that Google documents as pruning partitions
 * @param literal whether the bound is made only of literals and CURRENT_ functions
 */
public record ColumnFilter(String column, Kind kind, boolean prunes, boolean literal) {
  /** IN is EQUALS, and BETWEEN is AT_LEAST. */
  public enum Kind {
    EQUALS,
    AT_LEAST,
    AT_MOST;

    Kind mirrored() {
      return this == EQUALS ? EQUALS : this == AT_LEAST ? AT_MOST : AT_LEAST;
    }
  }
}
