package dev.querytab.lint;

import static java.util.Objects.requireNonNull;

import dev.querytab.catalog.TableLayout;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One run of the rules: what they look at, and what they have said. */
final class Inspection {
  final Plan plan;
  final Layouts layouts;
  final LegacySql.@Nullable Sign legacy;
  private final Lines lines;
  private final Set<Remark> remarks = new LinkedHashSet<>();
  private @Nullable Map<Relation, Scan> scans;

  Inspection(Plan plan, Layouts layouts, Lines lines, LegacySql.@Nullable Sign legacy) {
    Map<String, Optional<TableLayout>> asked = new HashMap<>();
    this.plan = plan;
    this.layouts =
        table ->
            asked
                .computeIfAbsent(table, name -> Optional.ofNullable(layouts.of(name)))
                .orElse(null);
    this.lines = lines;
    this.legacy = legacy;
  }

  /** In the order of the text. */
  Map<Relation, Scan> scans() {
    if (scans == null) {
      Map<Relation, Reach> reaches = new Pushdown(plan, layouts).reaches();
      scans = new LinkedHashMap<>();
      for (Relation table : plan.tables()) {
        Reach reach = requireNonNull(reaches.get(table));
        scans.put(table, reach.scan(table.name, lines.of(table.offset())));
      }
    }
    return scans;
  }

  /** The scans of partitioned tables with this outcome, other than those that cost nothing. */
  void forPartitioned(Scan.Pruning outcome, BiConsumer<Relation, String> tableAndColumn) {
    for (Relation table : plan.tables()) {
      TableLayout layout = layouts.of(table.name);
      String column = layout == null ? null : layout.partitionColumn();
      if (layout != null
          && column != null
          && table.block.readsColumns()
          && requireNonNull(scans().get(table)).pruning(layout) == outcome) {
        tableAndColumn.accept(
            table, column.equals(TableLayout.INGESTION_TIME) ? "_PARTITIONTIME" : column);
      }
    }
  }

  void remark(SqlRule rule, int offset, String message, @Nullable String table) {
    remarks.add(new Remark(rule, lines.of(offset), message, table));
  }

  void remark(SqlRule rule, Relation table, String message) {
    remark(rule, table.offset(), message, table.realTable());
  }

  List<Remark> remarks() {
    return remarks.stream().sorted(Comparator.comparingInt(Remark::line)).toList();
  }
}
