package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Query;
import dev.querytab.googlesql.syntax.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A parsed script with its names bound. What never runs, such as an unused CTE, is left out.
 *
 * @param results each comes before any query that reads it
 * @param tables the references to real tables, in the order of the text
 * @param variables the script's variables and its procedures' parameters
 * @param expressions every expression, in the order of the text
 */
record BoundScript(
    List<Statement> statements,
    List<QueryResult> results,
    List<SelectBlock> blocks,
    List<Relation> tables,
    Map<Query, QueryResult> resultOf,
    Set<String> variables,
    List<Statement.Create> created,
    List<Expr> expressions) {
  Stream<Expr.Call> calls() {
    return expressions.stream().filter(Expr.Call.class::isInstance).map(Expr.Call.class::cast);
  }
}
