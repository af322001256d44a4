package dev.querytab.googlesql.lint;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The conditions on one relation, by its own column names: a mutable {@link TableScan}. */
final class AppliedConditions {
  /** Beyond this many columns we give up, which keeps a long chain of CTEs linear. */
  private static final int MAX_COLUMNS = 200;

  final Set<ColumnFilter> filters = new LinkedHashSet<>();
  final Set<String> defeated = new HashSet<>();
  final Set<String> unsure = new HashSet<>();

  /** The columns that a condition limits to a period of time, whether or not it prunes. */
  final Set<String> periodColumns = new HashSet<>();

  boolean certain = true;

  Set<String> columns() {
    Set<String> columns = new LinkedHashSet<>();
    filters.forEach(filter -> columns.add(filter.column()));
    columns.addAll(defeated);
    columns.addAll(unsure);
    return columns;
  }

  /** Copies the conditions on one column of another relation to a column of this one. */
  void inherit(AppliedConditions from, String fromColumn, String toColumn) {
    for (ColumnFilter filter : from.filters) {
      if (filter.column().equals(fromColumn)) {
        filters.add(filter.on(toColumn));
      }
    }
    if (from.defeated.contains(fromColumn)) {
      defeated.add(toColumn);
    }
    if (from.unsure.contains(fromColumn)) {
      unsure.add(toColumn);
    }
  }

  /** The conditions common to all readers of a CTE. A column that only some filter is unsure. */
  static AppliedConditions common(List<AppliedConditions> readers) {
    AppliedConditions common = new AppliedConditions();
    if (readers.isEmpty()) {
      return common;
    }
    common.filters.addAll(readers.get(0).filters);
    common.defeated.addAll(readers.get(0).defeated);
    common.periodColumns.addAll(readers.get(0).periodColumns);
    for (AppliedConditions reader : readers) {
      common.filters.retainAll(reader.filters);
      common.defeated.retainAll(reader.defeated);
      common.periodColumns.retainAll(reader.periodColumns);
      common.unsure.addAll(reader.unsure);
      common.certain &= reader.certain;
    }
    for (AppliedConditions reader : readers) {
      Sets.difference(reader.filters, common.filters)
          .forEach(own -> common.unsure.add(own.column()));
      common.unsure.addAll(Sets.difference(reader.defeated, common.defeated));
    }
    if (common.columns().size() > MAX_COLUMNS) {
      AppliedConditions unknown = new AppliedConditions();
      unknown.certain = false;
      return unknown;
    }
    return common;
  }

  TableScan scan(String table, int line) {
    return new TableScan(
        table, line, List.copyOf(filters), certain, Set.copyOf(defeated), Set.copyOf(unsure));
  }
}
