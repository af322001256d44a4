package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a table joined to itself on one column, by which a window function could partition. */
final class SelfJoin extends SqlRule {
  SelfJoin() {
    super(
        "A table joined to itself",
        RuleEffect.SLOTS,
        "Compare a key's rows with a window function or conditional aggregation, in one pass.",
        "FROM shop.orders AS a JOIN shop.orders AS b\n"
            + "  ON a.customer_id = b.customer_id AND b.number = a.number - 1",
        "SELECT LAG(total) OVER (PARTITION BY customer_id ORDER BY number) FROM shop.orders",
        "A window treats gaps, ties and unmatched rows differently, and cannot list all pairs.");
  }

  @Override
  void check(LintContext context) {
    for (SelectBlock block : context.script.blocks()) {
      if (block.relations.size() < 2 || block.result.role == QueryResult.Role.CHANGED) {
        continue;
      }
      Set<Relation> joined = new LinkedHashSet<>();
      List<Expr> terms = new ArrayList<>(Expressions.split(block.select.where(), Operator.AND));
      for (SelectBlock.JoinRange range : block.joinRanges) {
        terms.addAll(Expressions.split(range.join().on(), Operator.AND));
        Relation right = block.relations.get(range.right());
        if (!range.join().using().isEmpty()
            && sameTable(block.relations.get(range.first()), right)) {
          joined.add(right);
        }
      }
      for (Expr term : terms) {
        if (term.is(Operator.EQUAL)
            && term.operands().get(0) instanceof Expr.Name left
            && term.operands().get(1) instanceof Expr.Name right
            && left.path().size() > 1
            && tail(left).equals(tail(right))) {
          Relation one = block.aliases.get(left.path().get(0));
          Relation other = block.aliases.get(right.path().get(0));
          if (one != null && other != null && sameTable(one, other)) {
            joined.add(one.offset() > other.offset() ? one : other);
          }
        }
      }
      joined.forEach(table -> context.remark(this, table, table.name + " is joined to itself."));
    }
  }

  private static List<String> tail(Expr.Name name) {
    return name.path().subList(1, name.path().size());
  }

  private static boolean sameTable(Relation one, Relation other) {
    return one != other
        && one.name.equals(other.name)
        && Stream.of(one, other)
            .allMatch(side -> side.stored() && !side.reshaped && !side.timeTravels());
  }
}
