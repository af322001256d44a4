package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import java.util.List;
import java.util.stream.IntStream;

/** Finds a comparison with NULL, which is never true. */
final class EqualsNull extends SqlRule {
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
  void check(LintContext context) {
    for (Expr expr : context.script.expressions()) {
      List<Expr> parts = expr.operands();
      if (expr.is(Operator.EQUAL) || expr.is(Operator.NOT_EQUAL)) {
        String form = expr.is(Operator.EQUAL) ? "= NULL" : "!= NULL";
        report(context, parts.get(0), parts.subList(1, 2), form);
        report(context, parts.get(1), parts.subList(0, 1), form);
      } else if (expr.is(Operator.NOT) && parts.get(0).is(Operator.IN)) {
        List<Expr> list = parts.get(0).operands();
        report(context, list.get(0), list.subList(1, list.size()), "NOT IN a list with NULL");
      } else if (expr.is(Operator.CASE_OF_VALUE)) {
        List<Expr> candidates =
            IntStream.iterate(1, i -> i < parts.size() - 1, i -> i + 2)
                // WHEN NULL THEN NULL is harmless, since ELSE most likely gives NULL too.
                .filter(i -> !Expressions.isLiteral(parts.get(i + 1), "NULL"))
                .mapToObj(parts::get)
                .toList();
        report(context, parts.get(0), candidates, "WHEN NULL");
      }
    }
  }

  /** Skips a value without a column: there a template has put NULL in on purpose. */
  private void report(LintContext context, Expr value, List<Expr> others, String form) {
    for (Expr other : others) {
      if (Expressions.isLiteral(other, "NULL") && !Expressions.names(value).isEmpty()) {
        String column = Expressions.names(value).get(0).last();
        context.remark(
            this, other, "The test of %s with %s is never true.".formatted(column, form));
      }
    }
  }
}
