package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.querytab.googlesql.lint.Remark.Worth;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.text.Lexer;
import dev.querytab.googlesql.text.Token;
import dev.querytab.model.catalog.TableLayout;
import java.time.LocalDate;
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
final class LintContext {
  final BoundScript plan;
  final TableLayouts layouts;
  final LegacySql.@Nullable Sign legacy;
  final String sql;
  private final TableLayouts known;
  private final LineNumbers lines;
  private final Set<Remark> remarks = new LinkedHashSet<>();
  private @Nullable Map<Relation, AppliedConditions> reaches;
  private @Nullable Map<Relation, TableScan> scans;

  LintContext(
      String sql,
      BoundScript plan,
      TableLayouts layouts,
      LineNumbers lines,
      LegacySql.@Nullable Sign legacy) {
    Map<String, Optional<TableLayout>> asked = new HashMap<>();
    this.sql = sql;
    this.known = layouts;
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
  Map<Relation, TableScan> scans() {
    if (scans == null) {
      scans = new LinkedHashMap<>();
      for (Relation table : plan.tables()) {
        scans.put(table, reach(table).scan(table.name, lines.of(table.offset())));
      }
    }
    return scans;
  }

  private AppliedConditions reach(Relation table) {
    if (reaches == null) {
      reaches = new FilterPushdown(plan, layouts).reaches();
    }
    return requireNonNull(reaches.get(table));
  }

  /** Whether the query keeps only a period of the table's rows, by one of its own columns. */
  boolean wantsAPeriod(Relation table) {
    return !ColumnResolver.PSEUDO.containsAll(reach(table).periods);
  }

  TableScan scan(Relation table) {
    return requireNonNull(scans().get(table));
  }

  @Nullable LocalDate firstDay(Relation table) {
    return known.firstDay(table.name);
  }

  /** The scans of partitioned tables with this outcome, other than those that cost nothing. */
  void forPartitioned(TableScan.Pruning outcome, BiConsumer<Relation, String> tableAndColumn) {
    for (Relation table : plan.tables()) {
      TableLayout layout = layouts.of(table.name);
      String column = layout == null ? null : layout.partitionColumn();
      if (layout != null
          && column != null
          && table.block.readsColumns()
          && (!table.wildcard()
              || scan(table).pruning(Set.of(ColumnResolver.TABLE_SUFFIX))
                  == TableScan.Pruning.MISSING)
          && scan(table).pruning(layout) == outcome) {
        tableAndColumn.accept(
            table, column.equals(TableLayout.INGESTION_TIME) ? "_PARTITIONTIME" : column);
      }
    }
  }

  /**
   * Equal for expressions that are written alike. Null where that does not make their values equal:
   * with a masked literal, or a random function.
   */
  @Nullable List<String> spelling(Expr expr) {
    if (expr.descendants().stream()
        .anyMatch(
            part ->
                (part instanceof Expr.Literal literal && literal.masked())
                    || (part instanceof Expr.Call call && BuiltInFunctions.isRandom(call)))) {
      return null;
    }
    String text = sql.substring(expr.span().start(), expr.span().end());
    return Lexer.split(text).stream()
        .filter(token -> token.kind() != Token.Kind.COMMENT)
        .map(
            token ->
                token.kind() == Token.Kind.WORD
                    ? Ascii.toLowerCase(token.text(text))
                    : token.text(text))
        .toList();
  }

  /** Slot time is worth saving only where the query is costly. */
  void remark(SqlRule rule, int offset, String message, @Nullable String table) {
    remark(
        rule,
        offset,
        message,
        table,
        rule.effect() == RuleEffect.SLOTS ? Worth.IF_COSTLY : Worth.LIKELY);
  }

  void remark(SqlRule rule, int offset, String message, @Nullable String table, Worth worth) {
    remarks.add(new Remark(rule, lines.of(offset), message, table, worth));
  }

  void remark(SqlRule rule, Relation table, String message, Worth worth) {
    remark(rule, table.offset(), message, table.realTable(), worth);
  }

  void remark(SqlRule rule, Relation table, String message) {
    remark(rule, table.offset(), message, table.realTable());
  }

  List<Remark> remarks() {
    return remarks.stream().sorted(Comparator.comparingInt(Remark::line)).toList();
  }
}
