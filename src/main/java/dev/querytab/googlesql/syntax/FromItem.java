package dev.querytab.googlesql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An item of a FROM clause. Aliases are in lower case. */
public sealed interface FromItem extends Node {
  TextSpan span();

  @Nullable String alias();

  /**
   * A table, a CTE or the path of an array: only name binding can tell which.
   *
   * @param name as written, without backticks
   * @param quoted whether it is all in one pair of backticks, which an array's path never is
   * @param asOf the time of FOR SYSTEM_TIME AS OF
   */
  record Table(
      TextSpan span, String name, boolean quoted, @Nullable String alias, @Nullable Expr asOf)
      implements FromItem {
    @Override
    public List<? extends Node> children() {
      return asOf == null ? List.of() : List.of(asOf);
    }
  }

  /** A subquery. */
  record Derived(TextSpan span, Query query, @Nullable String alias) implements FromItem {
    @Override
    public List<? extends Node> children() {
      return List.of(query);
    }
  }

  /** UNNEST, with the name of its offset if it has one. */
  record Unnest(TextSpan span, Expr array, @Nullable String alias, @Nullable String offset)
      implements FromItem {
    @Override
    public List<? extends Node> children() {
      return List.of(array);
    }
  }

  record TableFunction(TextSpan span, String name, List<Expr> arguments, @Nullable String alias)
      implements FromItem {
    @Override
    public List<? extends Node> children() {
      return arguments;
    }
  }

  /** PIVOT, UNPIVOT, TABLESAMPLE or MATCH_RECOGNIZE. */
  record Reshaped(TextSpan span, FromItem input, List<Expr> arguments, @Nullable String alias)
      implements FromItem {
    @Override
    public List<? extends Node> children() {
      return new NodeChildren().and(input).and(arguments).list();
    }
  }

  /** Joins in parentheses. */
  record Nested(TextSpan span, List<Join> joins) implements FromItem {
    @Override
    public @Nullable String alias() {
      return null;
    }

    @Override
    public List<? extends Node> children() {
      return joins;
    }
  }
}
