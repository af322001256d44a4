package dev.querytab.googlesql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a query has between its WITH and its ORDER BY. */
public sealed interface QueryBody extends Node
    permits Query, QueryBody.Select, QueryBody.SetOperation {
  /**
   * One SELECT.
   *
   * @param valueTable SELECT AS STRUCT or AS VALUE
   * @param groupBy one star for GROUP BY ALL
   * @param windows the keys of named windows
   */
  record Select(
      boolean distinct,
      boolean valueTable,
      List<Query.Item> items,
      List<Join> from,
      @Nullable Expr where,
      List<Expr> groupBy,
      @Nullable Expr having,
      @Nullable Expr qualify,
      List<Expr> windows)
      implements QueryBody {
    static Select of(List<Query.Item> items, List<Join> from, @Nullable Expr where) {
      return new Select(false, false, items, from, where, List.of(), null, null, List.of());
    }

    /** Everything but the FROM clause. */
    public List<Node> clauses() {
      return new NodeChildren()
          .and(items)
          .and(where)
          .and(groupBy)
          .and(having)
          .and(qualify)
          .and(windows)
          .list();
    }

    @Override
    public List<? extends Node> children() {
      return new NodeChildren().and(from).and(clauses()).list();
    }
  }

  /**
   * UNION, INTERSECT or EXCEPT. It appends if every operator is UNION ALL, and is byName if columns
   * are matched by name instead of by position.
   */
  record SetOperation(boolean appends, boolean byName, List<QueryBody> branches)
      implements QueryBody {
    @Override
    public List<? extends Node> children() {
      return branches;
    }
  }
}
