package dev.querytab.lint;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The conditions that reach one relation, under that relation's names for its columns. */
final class Reach {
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
  void inherit(Reach from, String theirs, String ours) {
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
  static Reach common(List<Reach> readers) {
    Reach common = new Reach();
    if (readers.isEmpty()) {
      return common;
    }
    common.filters.addAll(readers.get(0).filters);
    common.defeated.addAll(readers.get(0).defeated);
    common.periods.addAll(readers.get(0).periods);
    for (Reach reader : readers) {
      common.filters.retainAll(reader.filters);
      common.defeated.retainAll(reader.defeated);
      common.periods.retainAll(reader.periods);
      common.unsure.addAll(reader.unsure);
      common.certain &= reader.certain;
    }
    for (Reach reader : readers) {
      Sets.difference(reader.filters, common.filters)
          .forEach(own -> common.unsure.add(own.column()));
      common.unsure.addAll(Sets.difference(reader.defeated, common.defeated));
    }
    if (common.columns().size() > MAX_COLUMNS) {
      Reach lost = new Reach();
      lost.certain = false;
      return lost;
    }
    return common;
  }

  Scan scan(String table, int line) {
    return new Scan(
        table, line, List.copyOf(filters), certain, Set.copyOf(defeated), Set.copyOf(unsure));
  }
}
