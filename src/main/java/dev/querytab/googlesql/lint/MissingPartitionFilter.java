package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;

/** A partitioned table that no condition on its partition column can reach. */
final class MissingPartitionFilter extends AbstractSqlRule {
  MissingPartitionFilter() {
    super(
        "No filter on the partition column",
        RuleEffect.BYTES,
        "Compare the partition column with constants that cover the period you need.",
        "WHERE customer_id = 42",
        "WHERE customer_id = 42 AND order_date >= CURRENT_DATE() - 30",
        "Rows outside the period drop out of the result, late arrivals included.");
  }

  @Override
  public boolean needsLayouts() {
    return true;
  }

  @Override
  void check(LintContext query) {
    query.forPartitioned(
        TableScan.Pruning.MISSING,
        (table, column) -> {
          if (!asksForItsRange(table.block, column)) {
            query.remark(
                this,
                table,
                table.name + " is read without a filter on its partition column " + column + ".",
                NameHeuristics.ofWholeHistory(table, query));
          }
        });
  }

  /** As SELECT MIN(day) does, which a filter on the day would defeat. */
  private static boolean asksForItsRange(SelectBlock block, String column) {
    return block.singleRow()
        && block.expressions.stream()
            .allMatch(expr -> !(expr instanceof Expr.Name name) || name.last().equals(column));
  }
}
