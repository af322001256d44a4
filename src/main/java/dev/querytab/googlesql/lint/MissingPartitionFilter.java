package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;

/** Finds a partitioned table that is read with no condition on its partition column. */
final class MissingPartitionFilter extends SqlRule {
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
  void check(LintContext context) {
    context.forPartitioned(
        TableScan.Pruning.MISSING,
        (table, column) -> {
          if (!onlyAggregatesColumn(table.block, column)) {
            context.remark(
                this,
                table,
                table.name + " is read without a filter on its partition column " + column + ".",
                NameHeuristics.ofWholeHistory(table, context));
          }
        });
  }

  /** Such as SELECT MIN(day), whose answer a filter on the day would change. */
  private static boolean onlyAggregatesColumn(SelectBlock block, String column) {
    return block.singleRow()
        && block.expressions.stream()
            .allMatch(expr -> !(expr instanceof Expr.Name name) || name.last().equals(column));
  }
}
