package dev.querytab.googlesql.syntax;

import dev.querytab.googlesql.syntax.Query.Cte;
import dev.querytab.googlesql.syntax.Query.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses WITH, SELECT and set operations. */
final class QueryParser {
  static final String UNION_ALL = "UNION ALL";

  private static final Set<String> AFTER_ITEMS =
      Set.of(
          "FROM",
          ")",
          ";",
          "|>",
          "UNION",
          "INTERSECT",
          "EXCEPT",
          "ORDER",
          "LIMIT",
          "WHERE",
          "GROUP",
          "WINDOW");

  final ExprParser exprs;
  final FromParser from;
  private final TokenCursor in;

  QueryParser(TokenCursor in) {
    this.in = in;
    this.exprs = new ExprParser(in, this);
    this.from = new FromParser(in, this, exprs);
  }

  Query query() {
    return in.nested(
        () -> {
          List<Cte> with = in.at("WITH") ? with() : List.of();
          int start = in.offset();
          Query query =
              in.take("FROM")
                  ? Query.of(selectAll(in.since(start), from.joins()))
                  : sortedAndLimited(setOperation());
          if (in.at("AS") && in.word(2).equals("|>") && in.take("AS")) {
            FromItem named = new FromItem.Derived(in.since(start), query, in.name());
            query = Query.of(selectAll(named.span(), List.of(Join.cross(named))));
          }
          if (in.at("|>")) {
            query = new PipeParser(in, this, query).operators();
          }
          return with.isEmpty() ? query : withCtes(with, query);
        });
  }

  static Query withCtes(List<Cte> with, Query query) {
    return query.with().isEmpty()
        ? new Query(with, query.body(), query.orderBy(), query.limit(), query.offset())
        : new Query(with, query, List.of(), null, List.of());
  }

  static QueryBody.Select selectAll(TextSpan span, List<Join> from) {
    return QueryBody.Select.of(List.of(new Item(Expr.Star.all(span), null)), from, null);
  }

  /** The table or table function that follows TABLE in an argument, as a query. */
  Query wholeTable() {
    FromItem.Table name = from.table();
    FromItem table = in.at("(") ? in.nested(() -> from.function(name, List.of())) : name;
    return Query.of(selectAll(table.span(), List.of(Join.cross(table))));
  }

  Query bracketed() {
    in.expect("(");
    Query query = query();
    in.expect(")");
    return query;
  }

  Expr subquery(int start, Expr.Subquery.Form form) {
    Query query = bracketed();
    return new Expr.Subquery(in.since(start), form, query);
  }

  List<Cte> with() {
    in.expect("WITH");
    boolean recursive = in.take("RECURSIVE");
    List<Cte> ctes = new ArrayList<>();
    do {
      int start = in.offset();
      String name = in.path();
      TextSpan span = in.since(start);
      in.expect("AS");
      ctes.add(new Cte(span, name, recursive, bracketed()));
    } while (in.take(",") && !in.at("|>"));
    return ctes;
  }

  private Query sortedAndLimited(QueryBody body) {
    List<Expr> orderBy = in.take("ORDER", "BY") ? in.list(exprs::orderByKey) : List.of();
    Expr limit = in.take("LIMIT") ? exprs.expression() : null;
    return orderBy.isEmpty() && limit == null
        ? Query.of(body)
        : new Query(List.of(), body, orderBy, limit, limit == null ? List.of() : offset());
  }

  List<Expr> offset() {
    return in.take("OFFSET") ? List.of(exprs.expression()) : List.of();
  }

  private QueryBody setOperation() {
    QueryBody first = branch();
    if (!in.atSetOperator(0)) {
      return first;
    }
    List<QueryBody> branches = new ArrayList<>(List.of(first));
    boolean byName = false;
    String operator = null;
    while (in.atSetOperator(0)) {
      int start = in.offset();
      String next = setOperator();
      if (operator != null && !operator.equals(next)) {
        throw new SyntaxError(start, "Different set operators need parentheses.");
      }
      operator = next;
      byName |= matchesByName();
      branches.add(branch());
    }
    return new QueryBody.SetOperation(UNION_ALL.equals(operator), byName, branches);
  }

  /** Takes a set operator and returns its two words, such as UNION ALL. */
  String setOperator() {
    in.takeAny("INNER", "LEFT", "FULL");
    in.take("OUTER");
    String operator = in.word(0) + " " + in.word(1);
    if (in.take("UNION")) {
      in.expectAny("ALL", "DISTINCT");
    } else {
      in.expectAny("INTERSECT", "EXCEPT");
      in.expect("DISTINCT");
    }
    return operator;
  }

  /** Takes any BY NAME or CORRESPONDING after a set operator, and returns whether there was one. */
  boolean matchesByName() {
    in.take("STRICT");
    boolean byName = in.take("BY", "NAME") || in.take("CORRESPONDING");
    if (byName && in.takeAny("ON", "BY")) {
      in.bracketed(in::name);
    }
    return byName;
  }

  private QueryBody branch() {
    return in.at("(") ? bracketed() : select();
  }

  private QueryBody select() {
    QueryBody.Select head = selectList();
    List<Join> joins = in.take("FROM") ? from.joins() : List.of();
    if (joins.isEmpty()
        && (in.at("WHERE")
            || head.items().stream()
                .anyMatch(item -> item.value() instanceof Expr.Star star && star.of() == null))) {
      throw in.expected("FROM");
    }
    Expr where = optionalClause("WHERE");
    List<Expr> groupBy = in.take("GROUP", "BY") ? in.list(this::groupingKey) : List.of();
    Expr having = optionalClause("HAVING");
    Expr qualify = optionalClause("QUALIFY");
    List<Expr> windows = windows();
    return new QueryBody.Select(
        head.distinct(),
        head.valueTable(),
        head.items(),
        joins,
        where,
        groupBy,
        having,
        qualify == null ? optionalClause("QUALIFY") : qualify,
        windows);
  }

  /** Parses a SELECT up to its FROM. */
  QueryBody.Select selectList() {
    in.expect("SELECT");
    if (!in.word(1).equals("(") && in.take("WITH")) {
      in.expectAny("DIFFERENTIAL_PRIVACY", "AGGREGATION_THRESHOLD");
      new TypeParser(in, exprs).options();
    }
    boolean distinct = !in.take("ALL") && in.take("DISTINCT");
    boolean valueTable = in.take("AS", "STRUCT") || in.take("AS", "VALUE");
    return new QueryBody.Select(
        distinct, valueTable, items(), List.of(), null, List.of(), null, null, List.of());
  }

  @Nullable Expr optionalClause(String keyword) {
    return in.take(keyword) ? exprs.expression() : null;
  }

  List<Item> items() {
    return commaList(this::item);
  }

  /** Parses one or more elements separated by commas, where a comma may also follow the last. */
  <T> List<T> commaList(Supplier<T> element) {
    List<T> elements = new ArrayList<>();
    do {
      elements.add(element.get());
    } while (in.take(",")
        && !in.atEnd()
        && !AFTER_ITEMS.contains(in.word(0))
        && !in.atSetOperator(0));
    return elements;
  }

  Item item() {
    int start = in.offset();
    if (in.take("*")) {
      return star(start, null);
    }
    Expr value = exprs.expression();
    return in.take(".", "*") ? star(start, value) : new Item(value, alias());
  }

  @Nullable String alias() {
    return in.take("AS") || in.isName(0) ? in.name() : null;
  }

  private Item star(int start, @Nullable Expr of) {
    List<String> except =
        in.at("EXCEPT", "(") && in.take("EXCEPT") ? in.bracketed(in::name) : List.of();
    List<Item> replace = in.take("REPLACE") ? in.bracketed(this::item) : List.of();
    return new Item(new Expr.Star(in.since(start), of, except, replace), null);
  }

  Expr groupingKey() {
    int start = in.offset();
    if (in.take("ALL")) {
      return Expr.Star.all(in.since(start));
    }
    if (in.take("(", ")")) {
      return exprs.operation(start, Operator.STRUCT, List.of());
    }
    if (in.takeAny("ROLLUP", "CUBE") || in.take("GROUPING", "SETS")) {
      List<Expr> sets = in.nested(() -> in.bracketed(this::groupingKey));
      return exprs.operation(start, Operator.GROUPING_SETS, sets);
    }
    return exprs.expression();
  }

  List<Expr> windows() {
    List<Expr> keys = new ArrayList<>();
    if (in.take("WINDOW")) {
      do {
        in.name();
        in.expect("AS");
        keys.addAll(exprs.window());
      } while (in.take(","));
    }
    return keys;
  }
}
