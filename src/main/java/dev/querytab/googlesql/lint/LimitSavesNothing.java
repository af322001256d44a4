package dev.querytab.googlesql.lint;

import dev.querytab.model.catalog.TableLayout;

/** Finds a query that relies on LIMIT alone to read less of a table. */
final class LimitSavesNothing extends SqlRule {
  LimitSavesNothing() {
    super(
        "LIMIT does not lower the bill",
        RuleEffect.BYTES,
        "Use the table's preview, which is free, or sample it, or filter on its partition column.",
        "SELECT order_id FROM shop.orders LIMIT 10",
        "SELECT order_id FROM shop.orders TABLESAMPLE SYSTEM (1 PERCENT) LIMIT 10",
        "A sample takes whole storage blocks, so it is not uniform, it is never cached, and a small"
            + " table is still read whole. A view cannot be sampled or previewed.");
  }

  @Override
  void check(LintContext context) {
    for (Relation table : context.script.tables()) {
      SelectBlock block = table.block;
      if (block.limit != null && appliesTo(table, context)) {
        TableLayout layout = context.layouts.of(table.name);
        String claim = "LIMIT does not lower the bytes billed for " + table.name;
        context.remark(
            this,
            block.limit.span().start(),
            claim + (layout == null ? ", unless it is clustered." : ", which is not clustered."),
            table.name,
            NameHeuristics.ofPreview(table, context));
      }
    }
  }

  static boolean appliesTo(Relation table, LintContext context) {
    TableLayout layout = context.layouts.of(table.name);
    return table.block.limit != null
        && isPlainRead(table)
        && (layout == null || layout.clustering().isEmpty());
  }

  private static boolean isPlainRead(Relation table) {
    SelectBlock block = table.block;
    return block.result.role == QueryResult.Role.OUTPUT
        && block.result.queries.stream().allMatch(query -> query.orderBy().isEmpty())
        && block.relations.size() == 1
        && block.select.where() == null
        && !block.select.distinct()
        && !block.aggregates
        && !block.windowed
        && !block.keepsNoRows()
        && block.readsColumns()
        // A model or a remote function is billed by the row, which LIMIT does bound.
        && block.calls().allMatch(BuiltInFunctions::isBuiltIn)
        && !table.reshaped;
  }
}
