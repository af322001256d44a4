package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.catalog.TableLayout;
import java.util.Set;

/** Finds a condition on the partition column that does not prune, or that keeps every partition. */
final class DefeatedPartitionFilter extends SqlRule {
  DefeatedPartitionFilter() {
    super(
        "The partition filter does not prune",
        RuleEffect.BYTES,
        "Compare the bare column with constants that cover the period you need, outside any OR. Put a value from a subquery or another table in a variable first.",
        "WHERE created_at + INTERVAL 1 DAY > CURRENT_TIMESTAMP()",
        "WHERE created_at > CURRENT_TIMESTAMP() - INTERVAL 1 DAY",
        "The rewrite can shift a boundary or a time zone. Compare row counts, and confirm the saving"
            + " with a dry run.");
  }

  @Override
  public boolean needsLayouts() {
    return true;
  }

  @Override
  void check(LintContext context) {
    context.forPartitioned(
        TableScan.Pruning.DEFEATED,
        (table, column) -> {
          String message = "The filter on %s is in a form that skips no partition of %s.";
          context.remark(this, table, message.formatted(column, table.name));
        });
    context.forPartitioned(
        TableScan.Pruning.PRUNED,
        (table, column) -> {
          TableLayout layout = requireNonNull(context.layouts.of(table.name));
          Set<String> columns = TableScan.partitionColumns(layout);
          if (context.scan(table).keepsAll(columns, context.firstDay(table))) {
            String message =
                "The filter on %s spans all the history of %s, so it skips no partition.";
            Remark.Worth worth = NameHeuristics.ofWholeHistory(table, context);
            context.remark(this, table, message.formatted(column, table.name), worth);
          }
        });
  }
}
