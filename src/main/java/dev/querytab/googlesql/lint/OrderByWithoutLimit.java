package dev.querytab.googlesql.lint;

/** Finds an outermost ORDER BY that sorts as many rows as a table has. */
final class OrderByWithoutLimit extends SqlRule {
  OrderByWithoutLimit() {
    super(
        "ORDER BY without LIMIT",
        RuleEffect.SLOTS,
        "Add a LIMIT, or drop the ORDER BY if nothing needs the order.",
        "SELECT order_id, total FROM shop.orders ORDER BY total DESC",
        "SELECT order_id, total FROM shop.orders ORDER BY total DESC LIMIT 1000",
        "A LIMIT drops rows, and without ORDER BY they come in any order.");
  }

  @Override
  void check(LintContext context) {
    for (QueryResult result : context.script.results()) {
      // BigQuery may drop an inner sort by itself, so only the outermost is sure to cost.
      String consequence =
          switch (result.role) {
            case OUTPUT -> "with no LIMIT";
            case NEW_TABLE, INSERTED -> "for a table, which keeps no order";
            default -> null;
          };
      Relation source = result.largeSource;
      if (consequence == null || source == null || result.queries.get(0).orderBy().isEmpty()) {
        continue;
      }

      context.remark(
          this,
          result.queries.get(0).orderBy().get(0).span().start(),
          "ORDER BY sorts all the rows taken from " + source.name + " " + consequence + ".",
          source.realTable());
    }
  }
}
