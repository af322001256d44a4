package dev.querytab.googlesql.syntax;

import dev.querytab.googlesql.syntax.Query.Item;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses pipe operators into the equivalent standard query, so that no rule needs to know them. An
 * operator extends the SELECT so far if that only reads and filters, and otherwise wraps it.
 */
final class PipeParser {
  private final TokenCursor in;
  private final QueryParser queries;
  private final List<Query.Cte> with = new ArrayList<>();
  private Query soFar;
  private TextSpan pipe = new TextSpan(0, 0);

  PipeParser(TokenCursor in, QueryParser queries, Query input) {
    this.in = in;
    this.queries = queries;
    this.soFar = input;
  }

  Query operators() {
    for (int count = 0; in.at("|>"); count++) {
      int start = in.offset();
      if (count > Script.MAX_NESTING) {
        throw TokenCursor.tooDeep(start);
      }
      in.next();
      pipe = in.since(start);
      soFar = Query.of(operator());
    }
    return with.isEmpty() ? soFar : QueryParser.withCtes(with, soFar);
  }

  private QueryBody operator() {
    if (in.atSetOperator(0)) {
      boolean appends = queries.setOperator().equals(QueryParser.UNION_ALL);
      boolean byName = queries.matchesByName();
      List<QueryBody> branches = new ArrayList<>(List.of(soFar));
      branches.addAll(queries.commaList(queries::bracketed));
      return new QueryBody.SetOperation(appends, byName, branches);
    }
    if (queries.from.atJoin()) {
      QueryBody.Select simple = asSimpleSelect();
      List<Join> joins =
          new ArrayList<>(simple.where() == null ? simple.from() : asSubquery(null).from());
      joins.add(queries.from.join());
      return QueryParser.selectAll(pipe, joins);
    }
    if (queries.from.atReshaping()) {
      QueryBody.Select simple = asSimpleSelect();
      boolean bare = simple.where() == null && simple.from().size() == 1;
      return selectAllFrom(
          queries.from.reshaped((bare ? simple : asSubquery(null)).from().get(0).source()));
    }
    if (in.at("WITH")) {
      with.addAll(queries.with());
      return soFar;
    }
    if (in.at("SELECT")) {
      QueryBody.Select head = queries.selectList();
      return select(head.distinct(), head.valueTable(), head.items(), List.of());
    }
    return simpleOperator();
  }

  private QueryBody simpleOperator() {
    if (in.take("WHERE")) {
      QueryBody.Select simple = asSimpleSelect();
      Expr condition = queries.exprs.expression();
      Expr earlier = simple.where();
      return QueryBody.Select.of(
          simple.items(),
          simple.from(),
          earlier == null
              ? condition
              : new Expr.Operation(condition.span(), Operator.AND, List.of(earlier, condition)));
    }
    if (in.takeAny("EXTEND", "WINDOW")) {
      return starWith(List.of(), List.of(), queries.items());
    }
    if (in.take("SET")) {
      return starWith(List.of(), queries.commaList(this::assignment), List.of());
    }
    if (in.take("DROP")) {
      return starWith(queries.commaList(in::name), List.of(), List.of());
    }
    if (in.take("RENAME")) {
      List<Item> renamed = queries.items();
      List<String> old =
          renamed.stream()
              .map(item -> item.value() instanceof Expr.Name name ? name.last() : "")
              .toList();
      return starWith(old, List.of(), renamed);
    }
    if (in.take("AS")) {
      return asSubquery(in.name());
    }
    if (in.take("DISTINCT")) {
      return select(true, false, asSimpleSelect().items(), List.of());
    }
    if (in.take("AGGREGATE")) {
      return aggregate();
    }
    if (in.take("CALL")) {
      Expr input = new Expr.Subquery(pipe, Expr.Subquery.Form.TABLE, soFar);
      return selectAllFrom(queries.from.function(queries.from.table(), List.of(input)));
    }
    if (in.take("ORDER", "BY")) {
      return new Query(
          List.of(), soFar, queries.commaList(queries.exprs::orderByKey), null, List.of());
    }
    if (in.take("LIMIT")) {
      Query input = soFar.limit() == null ? soFar : Query.of(asSubquery(null));
      return new Query(
          input.with(),
          input.body(),
          input.orderBy(),
          queries.exprs.expression(),
          queries.offset());
    }
    throw in.expected("a pipe operator");
  }

  private Item assignment() {
    String column = in.name();
    in.expect("=");
    return new Item(queries.exprs.expression(), column);
  }

  private QueryBody aggregate() {
    List<Item> measures =
        in.at("GROUP") ? List.of() : queries.commaList(() -> skipDirection(queries.item()));
    List<Item> items = new ArrayList<>();
    if (in.take("GROUP", "BY") || in.take("GROUP", "AND", "ORDER", "BY")) {
      items.addAll(
          queries.commaList(() -> skipDirection(new Item(queries.groupingKey(), queries.alias()))));
    }
    List<Expr> keys = items.stream().map(Item::value).toList();
    items.addAll(measures);
    return select(false, false, items, keys);
  }

  private Item skipDirection(Item item) {
    queries.exprs.direction();
    return item;
  }

  private QueryBody starWith(List<String> except, List<Item> replace, List<Item> added) {
    List<Item> items = new ArrayList<>();
    items.add(new Item(new Expr.Star(pipe, null, except, replace), null));
    items.addAll(added);
    return select(false, false, items, List.of());
  }

  private QueryBody select(
      boolean distinct, boolean valueTable, List<Item> items, List<Expr> keys) {
    QueryBody.Select simple = asSimpleSelect();
    return new QueryBody.Select(
        distinct,
        valueTable,
        items,
        simple.from(),
        simple.where(),
        keys,
        null,
        null,
        queries.windows());
  }

  /** The query so far as a plain SELECT * FROM … WHERE …, wrapped in a subquery if it is more. */
  private QueryBody.Select asSimpleSelect() {
    if (soFar.body() instanceof QueryBody.Select select
        && soFar.children().size() == 1
        && !select.distinct()
        && select.clauses().size() == (select.where() == null ? 1 : 2)
        && select.items().get(0).value() instanceof Expr.Star star
        && star.children().isEmpty()
        && star.except().isEmpty()) {
      return select;
    }
    return asSubquery(null);
  }

  private QueryBody.Select asSubquery(@Nullable String alias) {
    return selectAllFrom(new FromItem.Derived(pipe, soFar, alias));
  }

  private QueryBody.Select selectAllFrom(FromItem source) {
    return QueryParser.selectAll(pipe, List.of(Join.cross(source)));
  }
}
