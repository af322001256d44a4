package dev.querytab.googlesql.syntax;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses a FROM clause. */
record FromParser(TokenCursor in, QueryParser queries, ExprParser exprs) {
  private static final Set<String> JOIN_STARTS =
      Set.of("JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL");
  private static final Set<String> PATTERN_SYMBOLS =
      Set.of("|", "||", "*", "+", "{", "}", ",", "^", "$");

  List<Join> joins() {
    List<Join> joins = new ArrayList<>(List.of(Join.cross(source())));
    while (true) {
      if (joins.size() > Script.MAX_JOINED) {
        throw new SyntaxError(
            in.offset(), "More than " + Script.MAX_JOINED + " joins in one FROM.");
      }
      if (in.take(",")) {
        joins.add(Join.cross(source()));
      } else if (atJoin()) {
        joins.add(join());
      } else if (!in.at("ON") || !nestDeferredCondition(joins)) {
        joins.forEach(FromParser::requireCondition);
        return joins;
      }
    }
  }

  /** A join to an array needs no condition, and an unquoted dotted name may be an array. */
  private static void requireCondition(Join join) {
    if (lacksCondition(join)
        && join.source() instanceof FromItem.Table table
        && (table.quoted() || !table.name().contains("."))) {
      throw new SyntaxError(table.span().start(), "A join needs ON or USING.");
    }
  }

  private static boolean lacksCondition(Join join) {
    return join.type() != Join.Type.CROSS && join.on() == null && join.using().isEmpty();
  }

  /** Takes an ON that belongs to an earlier join, as y does to b in "a JOIN b JOIN c ON x ON y". */
  private boolean nestDeferredCondition(List<Join> joins) {
    for (int i = joins.size() - 1; i > Math.max(0, joins.size() - Script.MAX_NESTING); i--) {
      Join open = joins.get(i);
      if (lacksCondition(open)) {
        TextSpan span = open.source().span();
        List<Join> tail = joins.subList(i, joins.size());
        List<Join> inner = new ArrayList<>(tail);
        inner.set(0, Join.cross(open.source()));
        tail.clear();
        joins.add(
            new Join(
                open.type(),
                new FromItem.Nested(span, inner),
                queries.optionalClause("ON"),
                List.of()));
        return true;
      }
    }
    return false;
  }

  boolean atJoin() {
    return JOIN_STARTS.contains(in.word(0)) && !in.atSetOperator(0);
  }

  Join join() {
    Join.Type type =
        in.at("JOIN") ? Join.Type.INNER : Join.Type.valueOf(Ascii.toUpperCase(in.next()));
    if (type != Join.Type.INNER && type != Join.Type.CROSS) {
      in.take("OUTER");
    }
    in.take("HASH");
    in.expect("JOIN");
    FromItem source = source();
    if (type == Join.Type.CROSS) {
      // The reference has no such form, but real views use ON after CROSS JOIN UNNEST.
      return source instanceof FromItem.Unnest && in.at("ON")
          ? new Join(Join.Type.INNER, source, queries.optionalClause("ON"), List.of())
          : Join.cross(source);
    }
    return in.take("USING")
        ? new Join(type, source, null, in.bracketed(in::name))
        : new Join(type, source, queries.optionalClause("ON"), List.of());
  }

  FromItem source() {
    FromItem source = primary();
    while (atReshaping()) {
      source = reshaped(source);
    }
    return source;
  }

  private FromItem primary() {
    int start = in.offset();
    if (in.atBracketedQuery()) {
      Query query = queries.bracketed();
      return new FromItem.Derived(in.since(start), query, alias());
    }
    if (in.take("(")) {
      List<Join> joins = in.nested(this::joins);
      in.expect(")");
      return new FromItem.Nested(in.since(start), joins);
    }
    if (in.take("UNNEST")) {
      in.expect("(");
      Expr array = exprs.expression();
      in.expect(")");
      return new FromItem.Unnest(in.since(start), array, alias(), offset());
    }
    FromItem.Table table = table();
    if (in.at("(")) {
      return function(table, List.of());
    }
    if (in.at("[")) {
      return arrayPath(table);
    }
    String alias = alias();
    offset();
    Expr asOf = null;
    if (in.take("FOR", "SYSTEM_TIME") || in.take("FOR", "SYSTEM", "TIME")) {
      in.expect("AS", "OF");
      asOf = exprs.expression();
    }
    return new FromItem.Table(table.span(), table.name(), table.quoted(), alias, asOf);
  }

  /** A path into an array, as in "FROM t, t.orders[0].items". */
  private FromItem arrayPath(FromItem.Table head) {
    List<String> path = Splitter.on('.').splitToList(Ascii.toLowerCase(head.name()));
    List<Expr> parts = new ArrayList<>(List.of(new Expr.Name(head.span(), path)));
    while (in.at("[") || in.at(".")) {
      if (in.take(".")) {
        in.field();
      } else {
        in.next();
        parts.add(exprs.expression());
        in.expect("]");
      }
    }
    Expr array = exprs.operation(head.span().start(), Operator.ACCESS, parts);
    return new FromItem.Unnest(array.span(), array, alias(), offset());
  }

  /** A table's name, without any alias. */
  FromItem.Table table() {
    int start = in.offset();
    boolean quoted = in.is(0, Kind.QUOTED) && !in.word(1).equals(".");
    String name = in.path();
    return new FromItem.Table(in.since(start), name, quoted, null, null);
  }

  FromItem function(FromItem.Table name, List<Expr> piped) {
    List<Expr> arguments = new ArrayList<>(piped);
    for (Expr argument : exprs.arguments()) {
      arguments.add(
          argument instanceof Expr.Subquery inner
              ? new Expr.Subquery(inner.span(), Expr.Subquery.Form.TABLE, inner.query())
              : argument);
    }
    return new FromItem.TableFunction(name.span(), name.name(), arguments, alias());
  }

  private @Nullable String alias() {
    return atReshaping() ? null : queries.alias();
  }

  private @Nullable String offset() {
    return in.take("WITH", "OFFSET") ? requireNonNullElse(alias(), "offset") : null;
  }

  /** Whether an operator of {@link FromItem.Reshaped} comes next. */
  boolean atReshaping() {
    return switch (in.word(0)) {
      case "TABLESAMPLE" -> true;
      case "PIVOT", "MATCH_RECOGNIZE" -> in.word(1).equals("(");
      case "UNPIVOT" -> in.word(1).equals("(") || in.word(2).equals("NULLS");
      default -> false;
    };
  }

  FromItem reshaped(FromItem input) {
    List<Expr> arguments = new ArrayList<>();
    if (in.take("TABLESAMPLE")) {
      in.expect("SYSTEM", "(");
      arguments.add(exprs.expression());
      in.expect("PERCENT", ")");
      return new FromItem.Reshaped(input.span(), input, arguments, input.alias());
    }
    if (in.take("MATCH_RECOGNIZE", "(")) {
      matchRecognize(arguments);
    } else {
      pivot(arguments);
    }
    in.expect(")");
    return new FromItem.Reshaped(input.span(), input, arguments, alias());
  }

  private void pivot(List<Expr> arguments) {
    in.next();
    if (in.takeAny("INCLUDE", "EXCLUDE")) {
      in.expect("NULLS");
    }
    in.expect("(");
    arguments.addAll(in.list(this::labelled));
    in.expect("FOR");
    arguments.add(in.nested(exprs::arithmetic));
    in.expect("IN");
    arguments.addAll(in.bracketed(this::labelled));
  }

  /** PIVOT labels a value with a name, and UNPIVOT with a literal. */
  private Expr labelled() {
    Expr value = exprs.expression();
    if (in.take("AS") || !(in.at(",") || in.at(")") || in.at("FOR"))) {
      exprs.expression();
    }
    return value;
  }

  private void matchRecognize(List<Expr> arguments) {
    arguments.addAll(exprs.partitionAndOrder());
    in.expect("MEASURES");
    queries.items().forEach(measure -> arguments.add(measure.value()));
    if (in.take("AFTER", "MATCH", "SKIP") && !in.take("PAST", "LAST", "ROW")) {
      in.expect("TO", "NEXT", "ROW");
    }
    in.expect("PATTERN", "(");
    for (int open = 1; open > 0; in.next()) {
      if (in.at("(") || in.at(")")) {
        open += in.at("(") ? 1 : -1;
      } else if (!PATTERN_SYMBOLS.contains(in.word(0))
          && !(in.isName(0) || in.is(0, Kind.NUMBER) || in.is(0, Kind.PARAMETER))) {
        throw in.expected("a pattern");
      }
    }
    in.expect("DEFINE");
    do {
      in.name();
      in.expect("AS");
      arguments.add(exprs.expression());
    } while (in.take(","));
    new TypeParser(in, exprs).options();
  }
}
