package dev.querytab.googlesql.lint;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The conditions that reach one relation, under that relation's names for its columns. */
final class AppliedConditions {
  /** Past this many columns we stop following, which keeps a long chain of CTEs linear. */
  private static final int MAX_COLUMNS = 200;

  final Set<ColumnFilter> filters = new LinkedHashSet<>();
  final Set<String> defeated = new HashSet<>();
  final Set<String> unsure = new HashSet<>();

  /** The columns by which a period is picked, in whatever form. */
  final Set<String> periods = new HashSet<>();

  boolean certain = true;

  Set<String> columns() {
    Set<String> columns = new LinkedHashSet<>();
    filters.forEach(filter -> columns.add(filter.column()));
    columns.addAll(defeated);
    columns.addAll(unsure);
    return columns;
  }

  /** Takes over what another says about one column. */
  void inherit(AppliedConditions from, String theirs, String ours) {
    for (ColumnFilter filter : from.filters) {
      if (filter.column().equals(theirs)) {
        filters.add(filter.on(ours));
      }
    }
    if (from.defeated.contains(theirs)) {
      defeated.add(ours);
    }
    if (from.unsure.contains(theirs)) {
      unsure.add(ours);
    }
  }

  /** What holds for every reader of a CTE. Whatever only some of them ask for is unsure. */
  static AppliedConditions common(List<AppliedConditions> readers) {
    AppliedConditions common = new AppliedConditions();
    if (readers.isEmpty()) {
      return common;
    }
    common.filters.addAll(readers.get(0).filters);
    common.defeated.addAll(readers.get(0).defeated);
    common.periods.addAll(readers.get(0).periods);
    for (AppliedConditions reader : readers) {
      common.filters.retainAll(reader.filters);
      common.defeated.retainAll(reader.defeated);
      common.periods.retainAll(reader.periods);
      common.unsure.addAll(reader.unsure);
      common.certain &= reader.certain;
    }
    for (AppliedConditions reader : readers) {
      Sets.difference(reader.filters, common.filters)
          .forEach(own -> common.unsure.add(own.column()));
      common.unsure.addAll(Sets.difference(reader.defeated, common.defeated));
    }
    if (common.columns().size() > MAX_COLUMNS) {
      AppliedConditions lost = new AppliedConditions();
      lost.certain = false;
      return lost;
    }
    return common;
  }

  TableScan scan(String table, int line) {
    return new TableScan(
        table, line, List.copyOf(filters), certain, Set.copyOf(defeated), Set.copyOf(unsure));
  }
}
