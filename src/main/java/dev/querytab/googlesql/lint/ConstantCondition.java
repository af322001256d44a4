package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a condition on a column that is true for every value, or for none. */
final class ConstantCondition extends SqlRule {
  ConstantCondition() {
    super(
        "A condition that no value can change",
        RuleEffect.RESULT,
        "Write the test that was meant: the other table's column, AND for OR, or the bounds in order.",
        "WHERE status != 'void' OR status != 'test'",
        "WHERE status NOT IN ('void', 'test')",
        "Other rows then match, so figures built on the query will change.");
  }

  @Override
  void check(LintContext context) {
    for (Expr expr : context.script.expressions()) {
      List<Expr> parts = expr.operands();
      if (expr.is(Operator.OR)) {
        reportConflict(
            context,
            parts,
            Operator.NOT_EQUAL,
            "Every value of %s differs from one of these two, so the OR excludes nothing.");
      } else if (expr.is(Operator.AND)) {
        reportConflict(
            context, parts, Operator.EQUAL, "No row's %s can equal both of these values.");
      } else if (expr.is(Operator.BETWEEN) && isAfter(parts.get(1), parts.get(2))) {
        context.remark(this, expr, "BETWEEN has its larger bound first, so it is never true.");
      } else if (expr.is(Operator.EQUAL)
          && parts.get(0) instanceof Expr.Name left
          && parts.get(1) instanceof Expr.Name right
          && left.path().size() > 1
          && left.path().equals(right.path())) {
        context.remark(this, expr, String.join(".", left.path()) + " is compared with itself.");
      }
    }
  }

  /** Reports two terms that compare one column with different values. */
  private void reportConflict(
      LintContext context, List<Expr> terms, Operator operator, String message) {
    Map<List<String>, Object> values = new HashMap<>();
    for (Expr term : terms) {
      if (term.is(operator) && term.operands().get(0) instanceof Expr.Name column) {
        Object value = value(term.operands().get(1));
        Object earlier = value == null ? null : values.putIfAbsent(column.path(), value);
        if (earlier != null && !earlier.equals(value)) {
          context.remark(this, term, message.formatted(column.last()));
          return;
        }
      }
    }
  }

  private static @Nullable Object value(Expr expr) {
    String text = Expressions.string(expr);
    return text != null ? text : Expressions.number(expr);
  }

  private static boolean isAfter(Expr one, Expr other) {
    Double low = Expressions.number(one);
    Double high = Expressions.number(other);
    LocalDate first = DateBounds.day(one);
    LocalDate last = DateBounds.day(other);
    return (low != null && high != null && low > high)
        || (first != null && last != null && first.isAfter(last));
  }
}
