package dev.querytab.googlesql.lint;

import com.google.common.collect.Lists;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import dev.querytab.googlesql.syntax.TextSpan;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Alternatives for one column, of which only one is bound to the other filters. */
final class OrWithoutBrackets extends AbstractSqlRule {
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
  void check(LintContext query) {
    // An OR within an AND is in parentheses, so its author has thought about precedence.
    Set<TextSpan> bracketed = new HashSet<>();
    for (Expr expr : query.plan.expressions()) {
      if (expr.is(Operator.AND)) {
        Expressions.operands(expr).forEach(term -> bracketed.add(term.span()));
      }
      if (!expr.is(Operator.OR) || bracketed.contains(expr.span())) {
        continue;
      }
      List<Expr> branches = Expressions.operands(expr);
      Expr first = branches.get(0);
      Expr last = branches.get(branches.size() - 1);
      // Parentheses around a branch lie inside the OR's span and outside its own.
      if (first.is(Operator.AND) && first.span().start() == expr.span().start()) {
        compare(query, Lists.reverse(Expressions.operands(first)), branches.get(1));
      } else if (last.is(Operator.AND) && last.span().end() == expr.span().end()) {
        compare(query, Expressions.operands(last), branches.get(branches.size() - 2));
      }
    }
  }

  /** The terms start with the one beside the OR. */
  private void compare(LintContext query, List<Expr> terms, Expr alternative) {
    List<String> column = tested(alternative);
    if (column == null
        || !column.equals(tested(terms.get(0)))
        || splitAtOneValue(query, alternative, terms.get(0))) {
      return;
    }
    terms.stream()
        .flatMap(term -> Expressions.names(term).stream())
        .filter(name -> !name.path().equals(column))
        .findFirst()
        .ifPresent(
            escaped ->
                query.remark(
                    this,
                    alternative.span().start(),
                    "Rows that pass this test of %s skip the test of %s, since the OR has no parentheses."
                        .formatted(column.get(column.size() - 1), escaped.last()),
                    null));
  }

  /** As in x > 5 OR x <= 5 AND ok, where parentheses would leave nothing of the tests of x. */
  private static boolean splitAtOneValue(LintContext query, Expr one, Expr other) {
    List<Expr> ours = Expressions.operands(one);
    List<Expr> theirs = Expressions.operands(other);
    return ours.size() == 2
        && theirs.size() == 2
        && alike(query, ours.get(0), theirs.get(0))
        && alike(query, ours.get(1), theirs.get(1));
  }

  private static boolean alike(LintContext query, Expr one, Expr other) {
    List<String> spelling = query.spelling(one);
    return spelling != null && spelling.equals(query.spelling(other));
  }

  /** The one column of a simple test. */
  private static @Nullable List<String> tested(Expr term) {
    List<Expr.Name> names = Expressions.names(term);
    return names.size() == 1 && !term.is(Operator.AND) ? names.get(0).path() : null;
  }
}
