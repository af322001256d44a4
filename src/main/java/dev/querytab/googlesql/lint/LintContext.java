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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of the rules over one script: its tables' layouts and scans, and the remarks so far. */
final class LintContext {
  final BoundScript script;
  final TableLayouts layouts;
  final LegacySql.@Nullable Marker legacy;
  final String sql;
  private final TableLayouts uncachedLayouts;
  private final LineNumbers lines;
  private final Set<Remark> remarks = new LinkedHashSet<>();
  private @Nullable Map<Relation, AppliedConditions> conditionsByRelation;
  private @Nullable Map<Relation, TableScan> scans;

  LintContext(
      String sql,
      BoundScript script,
      TableLayouts layouts,
      LineNumbers lines,
      LegacySql.@Nullable Marker legacy) {
    Function<String, Optional<TableLayout>> lookUp = name -> Optional.ofNullable(layouts.of(name));
    Map<String, Optional<TableLayout>> cache = new HashMap<>();
    this.sql = sql;
    this.script = script;
    this.uncachedLayouts = layouts;
    this.layouts = table -> cache.computeIfAbsent(table, lookUp).orElse(null);
    this.lines = lines;
    this.legacy = legacy;
  }

  /** The scans of real tables, in the order of the text. */
  Map<Relation, TableScan> scans() {
    if (scans == null) {
      scans = new LinkedHashMap<>();
      for (Relation table : script.tables()) {
        scans.put(table, conditionsOf(table).scan(table.name, lines.of(table.offset())));
      }
    }
    return scans;
  }

  private AppliedConditions conditionsOf(Relation table) {
    if (conditionsByRelation == null) {
      conditionsByRelation = new FilterPushdown(script, layouts).run();
    }
    return requireNonNull(conditionsByRelation.get(table));
  }

  /** Whether the query keeps only a period of the table's rows, by one of its own columns. */
  boolean filtersByPeriod(Relation table) {
    return !ColumnResolver.PSEUDOCOLUMNS.containsAll(conditionsOf(table).periodColumns);
  }

  TableScan scan(Relation table) {
    return requireNonNull(scans().get(table));
  }

  @Nullable LocalDate firstDay(Relation table) {
    return uncachedLayouts.firstDay(table.name);
  }

  /** Visits each scan of a partitioned table that has this outcome, unless the scan is free. */
  void forPartitioned(TableScan.Pruning outcome, BiConsumer<Relation, String> tableAndColumn) {
    for (Relation table : script.tables()) {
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
   * Tokens that are equal for expressions written alike. Null where that does not make their values
   * equal: with a masked literal, or a random function.
   */
  @Nullable List<String> comparableTokens(Expr expr) {
    if (expr.descendants().stream()
        .anyMatch(part -> Expressions.isMasked(part) || BuiltInFunctions.isRandom(part))) {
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

  /** A remark that saves only slot time matters only if the query is costly. */
  void remark(SqlRule rule, int offset, String message, @Nullable String table) {
    Worth worth = rule.effect() == RuleEffect.SLOTS ? Worth.IF_COSTLY : Worth.LIKELY;
    remark(rule, offset, message, table, worth);
  }

  void remark(SqlRule rule, int offset, String message, @Nullable String table, Worth worth) {
    remarks.add(new Remark(rule, lines.of(offset), message, table, worth));
  }

  void remark(SqlRule rule, Expr expr, String message) {
    remark(rule, expr.span().start(), message, null);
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
