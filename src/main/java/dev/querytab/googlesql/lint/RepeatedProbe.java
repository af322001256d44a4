package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Node;
import dev.querytab.googlesql.syntax.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds consecutive statements that each set a variable from the same column of the same rows. */
final class RepeatedProbe extends SqlRule {
  /** One column of the rows of a table that a condition keeps. */
  private record ColumnRead(String table, List<String> condition, String column) {}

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
  void check(LintContext context) {
    check(context.script.statements(), context);
  }

  private void check(List<? extends Node> statements, LintContext context) {
    // Any statement other than SET and DECLARE may change the table, and so clears this.
    Map<ColumnRead, Statement> firstReadBy = new HashMap<>();
    for (Node node : statements) {
      if (node instanceof Statement.Other other
          && Set.of("SET", "DECLARE").contains(other.verb())) {
        for (SelectBlock block : aggregates(other, context)) {
          checkRead(block, other, firstReadBy, context);
        }
      } else if (node instanceof Statement statement) {
        firstReadBy.clear();
        // The tree does not show where one branch ends and the next begins.
        if (!(statement instanceof Statement.Other other && BRANCHING.contains(other.verb()))) {
          check(statement.children(), context);
        }
      }
    }
  }

  private static List<SelectBlock> aggregates(Statement statement, LintContext context) {
    return statement.children().stream()
        .flatMap(value -> Expressions.within(value).stream())
        .filter(Expr.Subquery.class::isInstance)
        .map(subquery -> context.script.resultOf().get(((Expr.Subquery) subquery).query()))
        .filter(Objects::nonNull)
        .flatMap(result -> result.blocks.stream())
        .filter(block -> block.singleRow() && block.relations.size() == 1 && block.readsColumns())
        .filter(block -> block.relations.get(0).kind == Relation.Kind.TABLE)
        .filter(block -> !block.relations.get(0).timeTravels())
        .toList();
  }

  private void checkRead(
      SelectBlock block,
      Statement statement,
      Map<ColumnRead, Statement> firstReadBy,
      LintContext context) {
    Relation table = block.relations.get(0);
    Expr where = block.select.where();
    List<String> condition = where == null ? List.of() : context.comparableTokens(where);
    // A variable among the values may hold what the earlier statement found.
    List<String> columns =
        block.select.items().stream()
            .flatMap(item -> Expressions.names(item).stream())
            .map(Expr.Name::last)
            .toList();
    if (condition == null || columns.stream().anyMatch(context.script.variables()::contains)) {
      return;
    }
    for (String column : columns) {
      Statement earlier =
          firstReadBy.putIfAbsent(new ColumnRead(table.name, condition, column), statement);
      if (earlier != null && !earlier.equals(statement)) {
        context.remark(
            this,
            table,
            "An earlier statement read %s of %s, and this one is billed for it again."
                .formatted(column, table.name));
        return;
      }
    }
  }
}
