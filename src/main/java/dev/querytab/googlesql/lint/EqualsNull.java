package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import java.util.List;
import java.util.stream.IntStream;

/** A comparison with NULL, which is never true. */
final class EqualsNull extends AbstractSqlRule {
  EqualsNull() {
    super(
        "A comparison with NULL is never true",
        RuleEffect.RESULT,
        "Use IS NULL or IS NOT NULL.",
        "WHERE shipped_at = NULL",
        "WHERE shipped_at IS NULL",
        "The condition starts to match rows, so figures built on the query will change.");
  }

  @Override
  void check(LintContext query) {
    for (Expr expr : query.plan.expressions()) {
      List<Expr> parts = Expressions.operands(expr);
      if (expr.is(Operator.EQUAL) || expr.is(Operator.NOT_EQUAL)) {
        report(
            query,
            parts.get(0),
            parts.subList(1, 2),
            expr.is(Operator.EQUAL) ? "= NULL" : "!= NULL");
        report(
            query,
            parts.get(1),
            parts.subList(0, 1),
            expr.is(Operator.EQUAL) ? "= NULL" : "!= NULL");
      } else if (expr.is(Operator.NOT) && parts.get(0).is(Operator.IN)) {
        List<Expr> list = Expressions.operands(parts.get(0));
        report(query, list.get(0), list.subList(1, list.size()), "NOT IN a list with NULL");
      } else if (expr.is(Operator.CASE_OF_VALUE)) {
        List<Expr> candidates =
            IntStream.iterate(1, i -> i < parts.size() - 1, i -> i + 2)
                // Giving NULL for NULL is what ELSE most likely does too.
                .filter(i -> !Expressions.isLiteral(parts.get(i + 1), "NULL"))
                .mapToObj(parts::get)
                .toList();
        report(query, parts.get(0), candidates, "WHEN NULL");
      }
    }
  }

  /** A value without a column is a template's, filled in with NULL on purpose. */
  private void report(LintContext query, Expr value, List<Expr> others, String form) {
    for (Expr other : others) {
      if (Expressions.isLiteral(other, "NULL") && !Expressions.names(value).isEmpty()) {
        String column = Expressions.names(value).get(0).last();
        query.remark(
            this,
            other.span().start(),
            "The test of %s with %s is never true.".formatted(column, form),
            null);
      }
    }
  }
}
