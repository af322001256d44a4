package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;

/** Finds NTILE over all the rows of a table, which one worker must sort. */
final class UnpartitionedNtile extends SqlRule {
  UnpartitionedNtile() {
    super(
        "NTILE over a whole table",
        RuleEffect.SLOTS,
        "Find the boundaries with APPROX_QUANTILES, and place each row with RANGE_BUCKET.",
        "SELECT NTILE(4) OVER (ORDER BY total) FROM shop.orders",
        "SELECT LEAST(RANGE_BUCKET(total, edges), 4)\n"
            + "FROM shop.orders, (SELECT APPROX_QUANTILES(total, 4) AS edges FROM shop.orders)",
        "The boundaries are estimates and equal values share a bucket, so buckets differ in size.");
  }

  @Override
  void check(LintContext context) {
    for (SelectBlock block : context.script.blocks()) {
      if (!block.windowed || block.aggregates || !block.hasTableSizedInput()) {
        continue;
      }
      Relation source = block.largeSource();
      String message = "NTILE sorts all the rows taken from " + source.name + " on one worker.";
      block
          .calls()
          .filter(call -> call.function().equals("NTILE"))
          .filter(call -> call.window() == Expr.Call.Window.ALL_ROWS)
          .forEach(call -> context.remark(this, call.span().start(), message, source.realTable()));
    }
  }
}
