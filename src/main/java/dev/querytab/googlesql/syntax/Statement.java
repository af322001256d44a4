package dev.querytab.googlesql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement. Its queries, expressions and inner statements are its children. */
public sealed interface Statement extends Node {
  /** A query that stands alone. */
  record Read(Query query) implements Statement {
    @Override
    public List<? extends Node> children() {
      return List.of(query);
    }
  }

  /**
   * INSERT.
   *
   * @param children one query, or an expression for each row of VALUES
   */
  record Insert(String table, List<? extends Node> children) implements Statement {}

  /**
   * UPDATE, DELETE or MERGE, as the SELECT that finds the rows. The target comes first in FROM, and
   * the items are the new values.
   *
   * @param conditions the conditions of MERGE's WHEN clauses
   */
  record Change(String verb, QueryBody.Select rows, List<Expr> conditions) implements Statement {
    @Override
    public List<? extends Node> children() {
      return new NodeChildren().and(rows).and(conditions).list();
    }
  }

  /**
   * CREATE.
   *
   * @param kind in upper case, such as TABLE or MATERIALIZED VIEW
   * @param variables the parameters of a routine, in lower case
   * @param language that of a routine, in upper case
   */
  record Create(
      TextSpan span,
      String kind,
      String name,
      boolean temporary,
      List<String> variables,
      @Nullable String language,
      List<Node> children)
      implements Statement {}

  /**
   * Any other statement: control flow, DECLARE, EXPORT, ALTER and so on.
   *
   * @param variables those that it declares, in lower case
   */
  record Other(String verb, List<String> variables, List<Node> children) implements Statement {}
}
