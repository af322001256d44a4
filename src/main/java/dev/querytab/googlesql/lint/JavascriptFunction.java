package dev.querytab.googlesql.lint;

import com.google.common.base.Ascii;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Statement;
import java.util.HashSet;
import java.util.Set;

/** A function in JavaScript that is stored, or temporary and called. */
final class JavascriptFunction extends AbstractSqlRule {
  JavascriptFunction() {
    super(
        "A JavaScript function",
        RuleEffect.SLOTS,
        "Write it in SQL if SQL can express it.",
        "CREATE TEMP FUNCTION tidy(s STRING) RETURNS STRING LANGUAGE js AS 'return s.trim()'",
        "CREATE TEMP FUNCTION tidy(s STRING) AS (TRIM(s))",
        "SQL treats NULL, large integers and regular expressions differently, and some logic has no"
            + " SQL form.");
  }

  @Override
  void check(LintContext query) {
    Set<String> called = new HashSet<>();
    for (Expr expr : query.plan.expressions()) {
      if (expr instanceof Expr.Call call) {
        called.add(BuiltInFunctions.name(call));
      }
    }
    for (Statement.Create create : query.plan.created()) {
      if ("JS".equals(create.language())
          && (!create.temporary() || called.contains(Ascii.toUpperCase(create.name())))) {
        query.remark(
            this,
            create.span().start(),
            "The function " + create.name() + " runs in JavaScript, which is slower than SQL.",
            null);
      }
    }
  }
}
