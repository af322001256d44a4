package dev.querytab.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that FROM reads. Aliases are in lower case. */
public sealed interface Source extends Node {
  Span span();

  @Nullable String alias();

  /**
   * A table, a CTE or the path of an array: only the scope can tell which.
   *
   * @param name as written, without backticks
   * @param quoted whether it is all in one pair of backticks, as no array's path is
   */
  record Table(Span span, String name, boolean quoted, @Nullable String alias, @Nullable Expr asOf)
      implements Source {
    @Override
    public List<? extends Node> children() {
      return asOf == null ? List.of() : List.of(asOf);
    }
  }

  /** A subquery. */
  record Derived(Span span, Query query, @Nullable String alias) implements Source {
    @Override
    public List<? extends Node> children() {
      return List.of(query);
    }
  }

  /** UNNEST, with the name of its offset if it has one. */
  record Unnest(Span span, Expr array, @Nullable String alias, @Nullable String offset)
      implements Source {
    @Override
    public List<? extends Node> children() {
      return List.of(array);
    }
  }

  /** A table function. */
  record TableFunction(Span span, String name, List<Expr> arguments, @Nullable String alias)
      implements Source {
    @Override
    public List<? extends Node> children() {
      return arguments;
    }
  }

  /** PIVOT, UNPIVOT, TABLESAMPLE or MATCH_RECOGNIZE. */
  record Reshaped(Span span, Source input, List<Expr> arguments, @Nullable String alias)
      implements Source {
    @Override
    public List<? extends Node> children() {
      return new Children().and(input).and(arguments).list();
    }
  }

  /** Joins in parentheses. */
  record Nested(Span span, List<Join> joins) implements Source {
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
