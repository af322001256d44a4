package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Join;
import dev.querytab.googlesql.syntax.Operator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a join of two table-sized inputs with no condition between them. */
final class CrossJoin extends SqlRule {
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
  void check(LintContext context) {
    Set<SelectBlock> relating =
        context.script.blocks().stream()
            .filter(CrossJoin::relatesColumns)
            .collect(Collectors.toSet());
    for (QueryResult result : context.script.results()) {
      // WHERE may hold the join's condition, here or in a query that reads this one.
      if (result.role != QueryResult.Role.OPEN
          && result.readers.stream().noneMatch(reader -> relating.contains(reader.block))) {
        result.blocks.stream()
            .filter(block -> block.relations.size() > 1 && !relating.contains(block))
            .filter(block -> block.relations.size() <= FilterPushdown.MAX_RELATIONS)
            .forEach(block -> check(block, context));
      }
    }
  }

  private void check(SelectBlock block, LintContext context) {
    Relation left = null;
    for (SelectBlock.JoinRange range : block.joinRanges) {
      Relation right = block.relations.get(range.right());
      if (!right.tableSized() || range.first() > 0 || filteredByEquality(right, context)) {
        continue;
      }
      if (left == null) {
        left = right;
      } else if (range.right() > 0
          && right != left
          && unconditional(range.join())
          && !joinedLater(block, right)) {
        context.remark(
            this,
            right,
            "Every row of %s is paired with every row of %s.".formatted(left.name, right.name),
            NameHeuristics.seemsLarge(left, context) && NameHeuristics.seemsLarge(right, context)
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

  /** A later join may relate the relation to the others through a third table. */
  private static boolean joinedLater(SelectBlock block, Relation relation) {
    return block.joinRanges.stream()
        .anyMatch(
            range ->
                range.join().source().span().start() > relation.offset()
                    && !unconditional(range.join()));
  }

  /** A side filtered by equality may well be one row, such as a row of settings. */
  private static boolean filteredByEquality(Relation relation, LintContext context) {
    ColumnResolver columns = new ColumnResolver(context.script.variables(), context.layouts);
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
