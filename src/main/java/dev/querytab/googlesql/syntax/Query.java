package dev.querytab.googlesql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query. Pipe syntax is stored as the nested SELECTs that mean the same. */
public record Query(
    List<Cte> with, QueryBody body, List<Expr> orderBy, @Nullable Expr limit, List<Expr> offset)
    implements QueryBody {
  static Query of(QueryBody body) {
    return body instanceof Query query
        ? query
        : new Query(List.of(), body, List.of(), null, List.of());
  }

  @Override
  public List<? extends Node> children() {
    return new NodeChildren().and(with).and(body).and(orderBy).and(limit).and(offset).list();
  }

  /** A named query of a WITH clause. It is recursive if the clause says RECURSIVE. */
  public record Cte(TextSpan span, String name, boolean recursive, Query query) implements Node {
    @Override
    public List<? extends Node> children() {
      return List.of(query);
    }
  }

  /** An entry of a SELECT list. The alias is in lower case. */
  public record Item(Expr value, @Nullable String alias) implements Node {
    /** Null for a star, and for an expression without an alias. */
    public @Nullable String name() {
      return alias == null && value instanceof Expr.Name column ? column.last() : alias;
    }

    @Override
    public List<? extends Node> children() {
      return List.of(value);
    }
  }
}
