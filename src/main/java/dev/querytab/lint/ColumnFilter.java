package dev.querytab.lint;

import static java.util.Objects.requireNonNullElse;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * A comparison of a column with values that do not come from its own row.
 *
 * @param column in lower case
 * @param prunes whether it is in a form that Google documents as pruning partitions
 * @param literal whether the bound is made only of literals and CURRENT_ functions
 * @param openSince the day from which it keeps every row up to the present; null if there is none,
 *     or the text does not show it
 */
public record ColumnFilter(
    String column, Kind kind, boolean prunes, boolean literal, @Nullable LocalDate openSince) {
  /** A bound this early is written to mean "everything". */
  private static final LocalDate LONG_AGO = LocalDate.of(2000, 1, 1);

  ColumnFilter on(String other) {
    return new ColumnFilter(other, kind, prunes, literal, openSince);
  }

  boolean keepsAll(@Nullable LocalDate firstDay) {
    return openSince != null && !openSince.isAfter(requireNonNullElse(firstDay, LONG_AGO));
  }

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
