package dev.querytab.googlesql.lint;

import com.google.common.collect.Lists;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import dev.querytab.googlesql.syntax.TextSpan;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds an OR between tests of one column, of which only one is ANDed with the other filters. */
final class OrWithoutBrackets extends SqlRule {
  OrWithoutBrackets() {
    super(
        "An OR escapes the other filters",
        RuleEffect.RESULT,
        "Put the alternatives in parentheses: AND binds more tightly than OR.",
        "WHERE day = @day AND country = 'FR' OR country = 'DE'",
        "WHERE day = @day AND (country = 'FR' OR country = 'DE')",
        "Fewer rows then match, so figures built on the query will change.");
  }

  @Override
  void check(LintContext context) {
    // An OR within an AND is in parentheses, so its author has thought about precedence.
    Set<TextSpan> bracketed = new HashSet<>();
    for (Expr expr : context.script.expressions()) {
      if (expr.is(Operator.AND)) {
        expr.operands().forEach(term -> bracketed.add(term.span()));
      }
      if (!expr.is(Operator.OR) || bracketed.contains(expr.span())) {
        continue;
      }
      List<Expr> branches = expr.operands();
      Expr first = branches.get(0);
      Expr last = branches.get(branches.size() - 1);
      // Parentheses around a branch lie inside the OR's span and outside its own.
      if (first.is(Operator.AND) && first.span().start() == expr.span().start()) {
        reportEscapedTerm(context, Lists.reverse(first.operands()), branches.get(1));
      } else if (last.is(Operator.AND) && last.span().end() == expr.span().end()) {
        reportEscapedTerm(context, last.operands(), branches.get(branches.size() - 2));
      }
    }
  }

  /** The first of the terms is the one beside the OR. */
  private void reportEscapedTerm(LintContext context, List<Expr> terms, Expr alternative) {
    List<String> column = testedColumn(alternative);
    if (column == null
        || !column.equals(testedColumn(terms.get(0)))
        || splitAtOneValue(context, alternative, terms.get(0))) {
      return;
    }
    for (Expr term : terms) {
      for (Expr.Name escaped : Expressions.names(term)) {
        if (!escaped.path().equals(column)) {
          String message =
              "Rows that pass this test of %s skip the test of %s, since the OR has no parentheses.";
          context.remark(
              this, alternative, message.formatted(column.get(column.size() - 1), escaped.last()));
          return;
        }
      }
    }
  }

  /** "x > 5 OR x <= 5 AND ok" is deliberate: in parentheses the tests of x would cancel out. */
  private static boolean splitAtOneValue(LintContext context, Expr one, Expr other) {
    List<Expr> ours = one.operands();
    List<Expr> theirs = other.operands();
    return ours.size() == 2
        && theirs.size() == 2
        && alike(context, ours.get(0), theirs.get(0))
        && alike(context, ours.get(1), theirs.get(1));
  }

  private static boolean alike(LintContext context, Expr one, Expr other) {
    List<String> tokens = context.comparableTokens(one);
    return tokens != null && tokens.equals(context.comparableTokens(other));
  }

  /** The one column of a simple test. */
  private static @Nullable List<String> testedColumn(Expr term) {
    List<Expr.Name> names = Expressions.names(term);
    return names.size() == 1 && !term.is(Operator.AND) ? names.get(0).path() : null;
  }
}
