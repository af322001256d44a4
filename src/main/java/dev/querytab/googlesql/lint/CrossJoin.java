package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Join;
import dev.querytab.googlesql.syntax.Operator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two table-sized inputs with no condition between them. */
final class CrossJoin extends AbstractSqlRule {
  CrossJoin() {
    super(
        "A join with no condition",
        RuleEffect.SLOTS,
        "Join on a key, or aggregate a side first.",
        "FROM shop.orders AS o, shop.customers AS c",
        "FROM shop.orders AS o JOIN shop.customers AS c ON c.id = o.customer_id",
        "The result changes. Every pair may be what you want, and with a tiny table it costs"
            + " little.");
  }

  @Override
  void check(LintContext query) {
    Set<SelectBlock> relating =
        query.plan.blocks().stream().filter(CrossJoin::relatesColumns).collect(Collectors.toSet());
    for (QueryResult result : query.plan.results()) {
      // WHERE may hold the join's condition, here or in a query that reads this one.
      if (result.role != QueryResult.Role.OPEN
          && result.readers.stream().noneMatch(reader -> relating.contains(reader.block))) {
        result.blocks.stream()
            .filter(block -> block.relations.size() > 1 && !relating.contains(block))
            .filter(block -> block.relations.size() <= FilterPushdown.MAX_RELATIONS)
            .forEach(block -> check(block, query));
      }
    }
  }

  private void check(SelectBlock block, LintContext query) {
    Relation left = null;
    for (SelectBlock.Joining joining : block.joinings) {
      Relation right = block.relations.get(joining.right());
      if (!right.tableSized() || joining.first() > 0 || pinned(right, query)) {
        continue;
      }
      if (left == null) {
        left = right;
      } else if (joining.right() > 0
          && right != left
          && unconditional(joining.join())
          && !linkedLater(block, right)) {
        query.remark(
            this,
            right,
            "Every row of %s is paired with every row of %s.".formatted(left.name, right.name),
            NameHeuristics.seemsLarge(left, query) && NameHeuristics.seemsLarge(right, query)
                ? Remark.Worth.LIKELY
                : Remark.Worth.IF_COSTLY);
      }
    }
  }

  private static boolean unconditional(Join join) {
    return join.type() == Join.Type.CROSS || Expressions.isLiteral(join.on(), "TRUE");
  }

  private static boolean relatesColumns(SelectBlock block) {
    return Expressions.split(block.select.where(), Operator.AND).stream()
        .anyMatch(term -> Expressions.hasSubquery(term) || Expressions.names(term).size() > 1);
  }

  /** A later join may tie it to the others through a third table. */
  private static boolean linkedLater(SelectBlock block, Relation relation) {
    return block.joinings.stream()
        .anyMatch(
            joining ->
                joining.join().source().span().start() > relation.offset()
                    && !unconditional(joining.join()));
  }

  /** A side filtered by equality may well be one row, such as a row of settings. */
  private static boolean pinned(Relation relation, LintContext query) {
    ColumnResolver columns = new ColumnResolver(query.plan.variables(), query.layouts);
    boolean here =
        equalities(relation.block)
            .flatMap(term -> Expressions.names(term).stream())
            .anyMatch(name -> columns.resolve(name, relation.block).owners().contains(relation));
    return here
        || requireNonNullElse(relation.sources(), List.<QueryResult>of()).stream()
            .flatMap(source -> source.blocks.stream())
            .anyMatch(block -> block.windowed || equalities(block).findAny().isPresent());
  }

  private static Stream<Expr> equalities(SelectBlock block) {
    return Expressions.split(block.select.where(), Operator.AND).stream()
        .filter(term -> term.is(Operator.EQUAL));
  }
}
