package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.googlesql.syntax.Expr;
import java.util.regex.Pattern;

/** Finds REGEXP_CONTAINS with a pattern that is plain text. */
final class RegexpForLike extends SqlRule {
  private static final Pattern PLAIN_TEXT =
      Pattern.compile("(\\^|\\.\\*)?[\\w /:=@,-]++(\\$|\\.\\*)?");

  RegexpForLike() {
    super(
        "A regular expression where LIKE would do",
        RuleEffect.SLOTS,
        "Use LIKE, or STARTS_WITH or ENDS_WITH for an anchored pattern.",
        "WHERE REGEXP_CONTAINS(path, '.*checkout.*')",
        "WHERE path LIKE '%checkout%'",
        "In LIKE an underscore matches any character, unless it is escaped.");
  }

  @Override
  void check(LintContext context) {
    for (SelectBlock block : context.script.blocks()) {
      if (block.readsTable()) {
        block
            .calls()
            .filter(RegexpForLike::seeksPlainText)
            .findFirst()
            .ifPresent(call -> report(context, call));
      }
    }
  }

  private static boolean seeksPlainText(Expr.Call call) {
    return call.function().equals("REGEXP_CONTAINS")
        && call.arguments().size() == 2
        && !Expressions.names(call).isEmpty()
        && PLAIN_TEXT
            .matcher(requireNonNullElse(Expressions.string(call.arguments().get(1)), ""))
            .matches();
  }

  private void report(LintContext context, Expr.Call call) {
    String column = Expressions.names(call).get(0).last();
    context.remark(
        this,
        call,
        "REGEXP_CONTAINS looks for plain text in " + column + ", which LIKE does faster.");
  }
}
