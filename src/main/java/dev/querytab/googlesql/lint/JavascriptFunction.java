package dev.querytab.googlesql.lint;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import dev.querytab.googlesql.syntax.Statement;
import java.util.Set;

/** Finds a JavaScript function that is stored, or is temporary and called. */
final class JavascriptFunction extends SqlRule {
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
  void check(LintContext context) {
    Set<String> called = context.script.calls().map(BuiltInFunctions::name).collect(toSet());
    for (Statement.Create create : context.script.created()) {
      if ("JS".equals(create.language())
          && (!create.temporary() || called.contains(Ascii.toUpperCase(create.name())))) {
        context.remark(
            this,
            create.span().start(),
            "The function " + create.name() + " runs in JavaScript, which is slower than SQL.",
            null);
      }
    }
  }
}
