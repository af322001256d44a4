package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import dev.querytab.googlesql.syntax.Query;
import dev.querytab.googlesql.text.Keyword;
import dev.querytab.googlesql.text.Lexer;
import dev.querytab.googlesql.text.Token;
import dev.querytab.model.format.Identifiers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Designs the incremental materialized view that would serve a query, if there is one. */
final class MaterializedViewDesigner {
  private static final Set<String> TEXT_SEARCHES =
      Set.of("STARTS_WITH", "ENDS_WITH", "REGEXP_CONTAINS");

  private static final int MAX_EXPRESSIONS = 2000;

  private final String sql;
  private final SelectBlock block;
  private final Relation table;

  /** The view's grouping keys, by their text in lower case. Its aggregates are kept likewise. */
  private final Map<String, Query.Item> keys = new LinkedHashMap<>();

  private final Map<String, Query.Item> measures = new LinkedHashMap<>();

  private MaterializedViewDesigner(String sql, SelectBlock block) {
    this.sql = sql;
    this.block = block;
    this.table = block.relations.get(0);
  }

  static @Nullable Aggregation design(String sql, BoundScript script) {
    if (script.statements().size() != 1
        || script.blocks().size() != 1
        || script.tables().size() != 1) {
      return null;
    }
    SelectBlock block = script.blocks().get(0);
    Relation table = script.tables().get(0);
    boolean eligible =
        block.result.role == QueryResult.Role.OUTPUT
            && block.aggregates
            && block.expressions.size() <= MAX_EXPRESSIONS
            && block.readsColumns()
            && !block.windowed
            && !block.select.valueTable()
            && block.stars.isEmpty()
            && block.relations.size() == 1
            && !table.reshaped
            && !table.timeTravels()
            && CharMatcher.anyOf("*$@").matchesNoneOf(table.name);
    return eligible ? new MaterializedViewDesigner(sql, block).view() : null;
  }

  private @Nullable Aggregation view() {
    if (!addGroupingKeys() || !addFilterKeys(block.select.where()) || !addMeasures()) {
      return null;
    }
    List<Query.Item> columns = new ArrayList<>(keys.values());
    columns.addAll(measures.values());
    if (!columns.stream().allMatch(column -> allowed(column.value()))) {
      return null;
    }
    Set<String> taken = new HashSet<>();
    List<String> written = new ArrayList<>();
    for (Query.Item column : columns) {
      written.add(column(column, taken));
    }
    String alias =
        table.source.alias() != null || qualifiesColumns(columns)
            ? " AS " + quoted(block.aliases.keySet().iterator().next())
            : "";
    String ordinals =
        IntStream.rangeClosed(1, keys.size())
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(", "));
    String definition =
        "SELECT\n  %s\nFROM %s%s%s"
            .formatted(
                String.join(",\n  ", written),
                Identifiers.quote(table.name),
                alias,
                keys.isEmpty() ? "" : "\nGROUP BY " + ordinals);
    List<String> groupedBy =
        keys.values().stream()
            .map(
                key -> isColumn(key.value()) ? ((Expr.Name) key.value()).last() : text(key.value()))
            .toList();
    return new Aggregation(table.name, groupedBy, definition);
  }

  /** Once the whole name is in backticks, its last part is no longer an alias. */
  private boolean qualifiesColumns(List<Query.Item> columns) {
    return columns.stream()
        .flatMap(column -> Expressions.names(column).stream())
        .anyMatch(block::qualifies);
  }

  /** Every selected expression without an aggregate is a key, so masked ordinals do no harm. */
  private boolean addGroupingKeys() {
    Set<String> aliases = new HashSet<>();
    for (Query.Item item : block.select.items()) {
      aliases.add(requireNonNullElse(item.alias(), ""));
      if (!Expressions.names(item).isEmpty()
          && !Expressions.contains(item, BuiltInFunctions::isAggregate)) {
        add(keys, item);
      }
    }
    for (Expr key : block.select.groupBy()) {
      if (key.is(Operator.GROUPING_SETS) || key.is(Operator.STRUCT)) {
        return false;
      }
      boolean alias =
          key instanceof Expr.Name name && name.path().size() == 1 && aliases.contains(name.last());
      if (!alias && !Expressions.names(key).isEmpty()) {
        add(keys, new Query.Item(key, null));
      }
    }
    return true;
  }

  /** The filter stays in the query, so whatever it tests must be a key of the view. */
  private boolean addFilterKeys(@Nullable Expr condition) {
    if (condition == null || Expressions.names(condition).isEmpty()) {
      return true;
    }
    if (condition.is(Operator.AND) || condition.is(Operator.OR) || condition.is(Operator.NOT)) {
      return condition.operands().stream().allMatch(this::addFilterKeys);
    }
    List<Expr.Name> names = Expressions.names(condition);
    if (names.size() > 1) {
      // One of the names may be a script's variable, which a view cannot see.
      return false;
    }
    // Groups by the tested operand, which has no more values than its column. The column itself may
    // be an array or JSON, which cannot be a key.
    Expr tested = condition;
    boolean searchesText =
        condition instanceof Expr.Call call && TEXT_SEARCHES.contains(call.function());
    if (searchesText
        || (condition instanceof Expr.Operation test && test.operator().compares())
        || condition.is(Operator.LIKE)) {
      tested =
          (Expr)
              condition.children().stream()
                  .filter(side -> !Expressions.names(side).isEmpty())
                  .findFirst()
                  .orElseThrow();
    }
    add(keys, new Query.Item(tested, null));
    return !condition.is(Operator.IN_UNNEST) || condition.operands().indexOf(tested) == 0;
  }

  /** A view may not compute on an aggregate, so it stores them bare and the query computes. */
  private boolean addMeasures() {
    List<Expr> used = new ArrayList<>(block.expressions);
    block.result.queries.forEach(
        query -> query.orderBy().forEach(key -> used.addAll(Expressions.within(key))));
    for (Query.Item item : block.select.items()) {
      if (BuiltInFunctions.isAggregate(item.value())) {
        add(measures, item);
      }
    }
    for (Expr expr : used) {
      if (expr instanceof Expr.Call call) {
        // A user-defined function may be an aggregate.
        if (call.windowed()
            || BuiltInFunctions.isRandom(call)
            || !BuiltInFunctions.isBuiltIn(call)) {
          return false;
        }
        if (BuiltInFunctions.isAggregate(call)) {
          if (!BuiltInFunctions.INCREMENTAL.contains(call.function())
              || call.distinct()
              || !call.modifiers().isEmpty()) {
            return false;
          }
          add(measures, new Query.Item(call, null));
        }
      }
    }
    return !measures.isEmpty();
  }

  private void add(Map<String, Query.Item> columns, Query.Item item) {
    Expr value = item.value();
    String identity =
        isColumn(value)
            ? ((Expr.Name) value).last()
            : oneLine(value, token -> token.kind() == Token.Kind.WORD);
    columns.putIfAbsent(identity, item);
  }

  private boolean isColumn(Expr expr) {
    return expr instanceof Expr.Name name && name.path().size() == (block.qualifies(name) ? 2 : 1);
  }

  private static boolean allowed(Expr column) {
    return countsRows(column)
        || !Expressions.contains(
            column,
            part ->
                part instanceof Expr.Parameter
                    || Expressions.isMasked(part)
                    || BuiltInFunctions.isClock(part));
  }

  /** Whether it is COUNT(?), which is how COUNT(1) looks once masked. */
  private static boolean countsRows(Expr column) {
    return column instanceof Expr.Call call
        && call.function().equals("COUNT")
        && call.arguments().size() == 1
        && Expressions.isLiteral(call.arguments().get(0), "?");
  }

  private String column(Query.Item column, Set<String> taken) {
    Expr value = column.value();
    String wanted = column.name();
    if (wanted == null) {
      List<Expr.Name> names = Expressions.names(value);
      String function =
          value instanceof Expr.Call call ? Ascii.toLowerCase(call.function()) : "key";
      wanted = function.replace('.', '_') + "_" + (names.isEmpty() ? "rows" : names.get(0).last());
    } else if (ColumnResolver.PSEUDOCOLUMNS.contains(wanted)) {
      wanted = wanted.substring(1);
    }
    String name = wanted;
    for (int copy = 2; !taken.add(name); copy++) {
      name = wanted + "_" + copy;
    }
    String text = countsRows(value) ? "COUNT(*)" : text(value);
    return Ascii.equalsIgnoreCase(text, quoted(name)) ? text : text + " AS " + quoted(name);
  }

  private static String quoted(String name) {
    if (!name.matches("[a-z_]\\w*")) {
      return '`' + name + '`';
    }
    Keyword keyword = Keyword.at(name, 0, name.length());
    return keyword != null && keyword.reserved() ? '`' + name + '`' : name;
  }

  private String text(Expr expr) {
    return oneLine(expr, token -> false);
  }

  /** The expression on one line, without comments. */
  private String oneLine(Expr expr, Predicate<Token> toLowerCase) {
    String written = sql.substring(expr.span().start(), expr.span().end());
    StringBuilder line = new StringBuilder();
    int end = 0;
    for (Token token : Lexer.split(written)) {
      if (token.kind() != Token.Kind.COMMENT) {
        String text = token.text(written);
        line.append(token.start() > end ? " " : "");
        line.append(toLowerCase.test(token) ? Ascii.toLowerCase(text) : text);
        end = token.end();
      }
    }
    return line.toString();
  }
}
