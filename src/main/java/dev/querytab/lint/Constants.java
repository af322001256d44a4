package dev.querytab.lint;

import dev.querytab.syntax.Expr;
import dev.querytab.syntax.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be told of a constant, even when its literals are masked. */
final class Constants {
  private Constants() {}

  /** A constant that is false reads nothing. Masked, 1 = 0 stands alone and 1 = 1 leads others. */
  static boolean alwaysTrue(Expr term, boolean amongOthers) {
    return Exprs.isLiteral(term, "TRUE")
        || (term.is(Operator.EQUAL)
            && Exprs.operands(term).get(0) instanceof Expr.Literal left
            && Exprs.isLiteral(Exprs.operands(term).get(1), left.text())
            && (amongOthers || !left.masked()));
  }

  /** A question mark counts as a masked number only where a parameter is unlikely. */
  static boolean onlyLiterals(Expr expr, Expr.@Nullable Name apartFrom) {
    if (expr instanceof Expr.Literal literal) {
      return literal.type() != Expr.Literal.Type.QUESTION_MARK;
    }
    if (expr instanceof Expr.Call call) {
      boolean takesNumbers = call.function().equals("DATE") && call.arguments().size() == 3;
      return Functions.isBuiltIn(call)
          && !Functions.isRandom(call)
          && areLiteral(call.arguments(), takesNumbers, apartFrom);
    }
    if (expr instanceof Expr.Operation operation) {
      boolean takesNumbers = expr.is(Operator.INTERVAL) || expr.is(Operator.ARITHMETIC);
      return areLiteral(operation.operands(), takesNumbers, apartFrom);
    }
    return expr instanceof Expr.Word || expr.equals(apartFrom);
  }

  private static boolean areLiteral(
      List<Expr> parts, boolean takesNumbers, Expr.@Nullable Name apartFrom) {
    return parts.stream()
        .allMatch(
            part ->
                (takesNumbers && part instanceof Expr.Literal) || onlyLiterals(part, apartFrom));
  }
}
