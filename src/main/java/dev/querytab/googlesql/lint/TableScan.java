package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.catalog.TableLayout;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One read of a real table.
 *
 * @param filters the top-level AND terms that certainly apply to it
 * @param certain false if a condition that was not followed might reach any of its columns
 * @param defeated columns with a condition that Google documents as not pruning
 * @param unsure columns with a condition that may or may not prune, such as a join's
 */
public record TableScan(
    String table,
    int line,
    List<ColumnFilter> filters,
    boolean certain,
    Set<String> defeated,
    Set<String> unsure) {
  /** What the filters do for a partitioned table. */
  public enum Pruning {
    PRUNED,
    DEFEATED,
    MISSING,
    UNSURE
  }

  /** UNSURE for a table that is not partitioned. */
  public Pruning pruning(TableLayout layout) {
    if (layout.partitionColumn() == null) {
      return Pruning.UNSURE;
    }
    if (table.contains("$")) {
      return Pruning.PRUNED;
    }
    return pruning(partitionColumns(layout));
  }

  static Set<String> partitionColumns(TableLayout layout) {
    String column = requireNonNull(layout.partitionColumn());
    return column.equals(TableLayout.INGESTION_TIME)
        ? Set.of(column, "_partitiondate")
        : Set.of(column);
  }

  /** Whether these columns are filtered, but only by bounds that every row is within. */
  boolean keepsAll(Set<String> columns, @Nullable LocalDate firstDay) {
    List<ColumnFilter> bounds =
        filters.stream().filter(filter -> columns.contains(filter.column())).toList();
    return certain
        && Collections.disjoint(unsure, columns)
        && !bounds.isEmpty()
        && bounds.stream().allMatch(bound -> ColumnFilter.keepsAll(bound.openSince(), firstDay));
  }

  Pruning pruning(Set<String> columns) {
    if (filters.stream().anyMatch(filter -> filter.prunes() && columns.contains(filter.column()))) {
      return Pruning.PRUNED;
    }
    if (!certain || !Collections.disjoint(unsure, columns)) {
      return Pruning.UNSURE;
    }
    return Collections.disjoint(defeated, columns) ? Pruning.MISSING : Pruning.DEFEATED;
  }
}
