package dev.querytab.lint;

import dev.querytab.syntax.Expr;
import dev.querytab.syntax.Operator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A WHEN that repeats an earlier one's test with another result. */
final class UnreachableWhen extends Rule {
  UnreachableWhen() {
    super(
        "A WHEN that is never reached",
        Effect.RESULT,
        "Give the later WHEN the test that was meant, or delete the wrong one of the two.",
        "CASE WHEN tier = 1 THEN 'gold' WHEN tier = 1 THEN 'silver' END",
        "CASE WHEN tier = 1 THEN 'gold' WHEN tier = 2 THEN 'silver' END",
        "Some rows then get another value, so figures built on the query will change.");
  }

  @Override
  void check(Inspection query) {
    for (Expr expr : query.plan.expressions()) {
      if (!expr.is(Operator.CASE) && !expr.is(Operator.CASE_OF_VALUE)) {
        continue;
      }
      List<Expr> parts = Exprs.operands(expr);
      Map<List<String>, Expr> results = new HashMap<>();
      for (int when = expr.is(Operator.CASE) ? 0 : 1; when + 1 < parts.size(); when += 2) {
        List<String> test = query.spelling(parts.get(when));
        Expr result = parts.get(when + 1);
        Expr earlier = test == null ? null : results.putIfAbsent(test, result);
        if (earlier != null && !Objects.equals(query.spelling(earlier), query.spelling(result))) {
          query.remark(
              this,
              parts.get(when).span().start(),
              "An earlier WHEN has the same test and another result, so this one never applies.",
              null);
          break;
        }
      }
    }
  }
}
