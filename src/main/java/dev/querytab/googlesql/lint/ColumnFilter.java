package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.googlesql.syntax.Expr;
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
  /** Where a table's first day is unknown, a lower bound this early is taken to keep every row. */
  private static final LocalDate LONG_AGO = LocalDate.of(2000, 1, 1);

  ColumnFilter on(String other) {
    return new ColumnFilter(other, kind, prunes, literal, openSince);
  }

  static boolean keepsAll(@Nullable LocalDate openSince, @Nullable LocalDate firstDay) {
    return openSince != null && !openSince.isAfter(requireNonNullElse(firstDay, LONG_AGO));
  }

  /** IN is EQUALS, and BETWEEN is AT_LEAST. */
  public enum Kind {
    EQUALS,
    AT_LEAST,
    AT_MOST;

    /** Null for a term that is no such comparison. */
    static @Nullable Kind of(Expr term) {
      if (!(term instanceof Expr.Operation operation)) {
        return null;
      }
      return switch (operation.operator()) {
        case EQUAL, IN, IN_UNNEST -> EQUALS;
        case GREATER, GREATER_OR_EQUAL, BETWEEN -> AT_LEAST;
        case LESS, LESS_OR_EQUAL -> AT_MOST;
        default -> null;
      };
    }

    Kind mirrored() {
      return this == EQUALS ? EQUALS : this == AT_LEAST ? AT_MOST : AT_LEAST;
    }
  }
}
