package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognizes constant expressions, even when their literals are masked. */
final class Constants {
  private Constants() {}

  /** Once masked, 1 = 0 and 1 = 1 look alike. By custom only the second is among other terms. */
  static boolean alwaysTrue(Expr term, boolean amongOthers) {
    return Expressions.isLiteral(term, "TRUE")
        || (term.is(Operator.EQUAL)
            && term.operands().get(0) instanceof Expr.Literal left
            && Expressions.isLiteral(term.operands().get(1), left.text())
            && (amongOthers || !left.masked()));
  }

  /**
   * Whether only literals and built-in functions make up an expression, apart from one name. A
   * question mark counts as a masked number only where a parameter is unlikely.
   */
  static boolean onlyLiterals(Expr expr, Expr.@Nullable Name apartFrom) {
    if (expr instanceof Expr.Literal literal) {
      return literal.type() != Expr.Literal.Type.QUESTION_MARK;
    }
    if (expr instanceof Expr.Call call) {
      boolean takesNumbers = call.function().equals("DATE") && call.arguments().size() == 3;
      return BuiltInFunctions.isBuiltIn(call)
          && !BuiltInFunctions.isRandom(call)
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
