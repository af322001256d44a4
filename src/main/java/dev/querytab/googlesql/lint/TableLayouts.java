package dev.querytab.googlesql.lint;

import dev.querytab.model.catalog.TableLayout;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Looks up the columns, partitioning and clustering of the tables that a query names. */
@FunctionalInterface
public interface TableLayouts {
  TableLayouts NONE = table -> null;

  /** Takes a name of one to three parts, without backticks. Returns null if it is unknown. */
  @Nullable TableLayout of(String tableAsWritten);

  /** A day on or before that of the table's oldest partition; null if unknown. */
  default @Nullable LocalDate firstDay(String tableAsWritten) {
    return null;
  }
}
