package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.FromItem;
import dev.querytab.googlesql.syntax.Join;
import dev.querytab.googlesql.syntax.Operator;
import dev.querytab.googlesql.syntax.QueryBody;
import dev.querytab.googlesql.syntax.Statement;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Recognizes DML that changes a row at a time. */
final class SingleRowDml {
  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?");

  private SingleRowDml() {}

  static boolean matches(BoundScript script) {
    if (script.statements().size() != 1) {
      return false;
    }
    Statement statement = script.statements().get(0);
    if (statement instanceof Statement.Insert insert) {
      return insert.children().size() == 1 && insert.children().get(0) instanceof Expr;
    }
    if (!(statement instanceof Statement.Change change)) {
      return false;
    }
    List<Join> from = change.rows().from();
    if (from.size() == 1) {
      return Expressions.split(change.rows().where(), Operator.AND).stream()
          .anyMatch(term -> picksByKey(term, side -> Expressions.names(side).isEmpty()));
    }
    Join source = from.get(1);
    boolean touchesUnmatched = source.type() == Join.Type.LEFT || source.type() == Join.Type.FULL;
    return from.size() == 2
        && !touchesUnmatched
        && source.source() instanceof FromItem.Derived derived
        && derived.query().body() instanceof QueryBody.Select row
        && row.from().isEmpty()
        && !Expressions.hasSubquery(row)
        && Expressions.split(
                source.on() == null ? change.rows().where() : source.on(), Operator.AND)
            .stream()
            .anyMatch(term -> picksByKey(term, side -> true));
  }

  private static boolean picksByKey(Expr term, Predicate<Expr> constant) {
    if (!term.is(Operator.EQUAL)) {
      return false;
    }
    Expr left = term.operands().get(0);
    Expr right = term.operands().get(1);
    return (isKey(left, right) && constant.test(right))
        || (isKey(right, left) && constant.test(left));
  }

  /** A day, a flag or a partition picks many rows, even by equality. */
  private static boolean isKey(Expr column, Expr value) {
    return column instanceof Expr.Name name
        && !ColumnResolver.PSEUDOCOLUMNS.contains(name.last())
        && !name.last().matches("(.*_)?(date|day|dt|ds)")
        && !Expressions.contains(value, SingleRowDml::picksMany);
  }

  private static boolean picksMany(Expr part) {
    return part instanceof Expr.Subquery
        || (part instanceof Expr.Word word && word.text().equals("DATE"))
        || (part instanceof Expr.Call call && call.function().contains("DATE"))
        || (part instanceof Expr.Literal literal && literal.type() == Expr.Literal.Type.BOOLEAN)
        || DAY.matcher(requireNonNullElse(Expressions.string(part), "")).matches();
  }
}
