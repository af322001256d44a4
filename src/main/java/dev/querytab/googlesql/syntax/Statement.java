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

  /** The children are one query, or an expression for each row of VALUES. */
  record Insert(String table, List<? extends Node> children) implements Statement {}

  /**
   * UPDATE, DELETE or MERGE, as the SELECT that finds the rows. The target comes first in FROM, the
   * items are the new values, and the conditions are those of MERGE's WHEN clauses.
   */
  record Change(String verb, QueryBody.Select rows, List<Expr> conditions) implements Statement {
    @Override
    public List<? extends Node> children() {
      return new NodeChildren().and(rows).and(conditions).list();
    }
  }

  /**
   * The kind (such as MATERIALIZED VIEW) and a routine's language are in upper case. The variables
   * are a routine's parameters, in lower case.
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

  /** Control flow, DECLARE, EXPORT and the rest. The variables it declares are in lower case. */
  record Other(String verb, List<String> variables, List<Node> children) implements Statement {}
}
