package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Node;
import dev.querytab.googlesql.syntax.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Statements in a row that each set a variable from the same column of the same rows. */
final class RepeatedProbe extends AbstractSqlRule {
  /** One column of the rows of a table that a condition keeps. */
  private record Probe(String table, List<String> condition, String column) {}

  private static final Set<String> BRANCHING = Set.of("IF", "CASE");

  RepeatedProbe() {
    super(
        "Several statements read the same column",
        RuleEffect.BYTES,
        "Set the variables in one statement: each statement is billed for what it reads.",
        "SET first_day = (SELECT MIN(day) FROM shop.events);\n"
            + "SET last_day = (SELECT MAX(day) FROM shop.events);",
        "SET (first_day, last_day) = (SELECT AS STRUCT MIN(day), MAX(day) FROM shop.events);",
        "A variable that DECLARE gave its value needs a type instead.");
  }

  @Override
  void check(LintContext query) {
    check(query.plan.statements(), query);
  }

  private void check(List<? extends Node> statements, LintContext query) {
    // With the statement that made each. Any other kind of statement may change the table.
    Map<Probe, Statement> made = new HashMap<>();
    for (Node node : statements) {
      if (node instanceof Statement.Other other
          && Set.of("SET", "DECLARE").contains(other.verb())) {
        for (SelectBlock block : aggregates(other, query)) {
          probe(block, other, made, query);
        }
      } else if (node instanceof Statement statement) {
        made.clear();
        // The tree does not show where one branch ends and the next begins.
        if (!(statement instanceof Statement.Other other && BRANCHING.contains(other.verb()))) {
          check(statement.children(), query);
        }
      }
    }
  }

  private static List<SelectBlock> aggregates(Statement statement, LintContext query) {
    return statement.children().stream()
        .flatMap(value -> Expressions.within(value).stream())
        .flatMap(
            expr ->
                Stream.ofNullable(
                    expr instanceof Expr.Subquery inner
                        ? query.plan.resultOf().get(inner.query())
                        : null))
        .flatMap(result -> result.blocks.stream())
        .filter(block -> block.singleRow() && block.relations.size() == 1 && block.readsColumns())
        .filter(block -> block.relations.get(0).kind == Relation.Kind.TABLE)
        .filter(block -> !block.relations.get(0).timeTravels())
        .toList();
  }

  private void probe(
      SelectBlock block, Statement statement, Map<Probe, Statement> made, LintContext query) {
    Relation table = block.relations.get(0);
    Expr where = block.select.where();
    List<String> condition = where == null ? List.of() : query.spelling(where);
    // A variable among the values may hold what the earlier statement found.
    List<String> columns =
        block.select.items().stream()
            .flatMap(item -> Expressions.names(item).stream())
            .map(Expr.Name::last)
            .toList();
    if (condition == null || columns.stream().anyMatch(query.plan.variables()::contains)) {
      return;
    }
    for (String column : columns) {
      Statement earlier = made.putIfAbsent(new Probe(table.name, condition, column), statement);
      if (earlier != null && !earlier.equals(statement)) {
        query.remark(
            this,
            table,
            "An earlier statement read %s of %s, and this one is billed for it again."
                .formatted(column, table.name));
        return;
      }
    }
  }
}
