package dev.querytab.lint;

import static java.util.Objects.requireNonNull;

import dev.querytab.syntax.Expr;
import dev.querytab.syntax.Operator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A wildcard table that no constant condition on _TABLE_SUFFIX narrows. */
final class WildcardWithoutSuffix extends Rule {
  /** As in events_202601*, where the name already picks a period. */
  private static final Pattern NARROWED = Pattern.compile("(?<!\\d)(19|20)\\d{1,6}_?\\*$");

  WildcardWithoutSuffix() {
    super(
        "A wildcard reads every matching table",
        Effect.BYTES,
        "Compare _TABLE_SUFFIX with constants.",
        "FROM `shop.events_*` WHERE event_date >= '20260101'",
        "FROM `shop.events_*` WHERE _TABLE_SUFFIX >= '20260101'",
        "Suffixes compare as text, so a table such as events_intraday_20260101 may fall in or out.");
  }

  @Override
  void check(Inspection query) {
    for (Relation table : query.plan.tables()) {
      if (table.wildcard() && table.block.readsColumns() && !NARROWED.matcher(table.name).find()) {
        Scan scan = requireNonNull(query.scans().get(table));
        Scan.Pruning pruning = scan.pruning(Set.of(Columns.TABLE_SUFFIX));
        if (pruning == Scan.Pruning.MISSING
            || (pruning == Scan.Pruning.DEFEATED && onlyComparedWithSubqueries(table.block))) {
          query.remark(
              this, table, table.name + " is read without a constant filter on _TABLE_SUFFIX.");
        }
      }
    }
  }

  /** Unlike a partition column, the suffix prunes through any function. */
  private static boolean onlyComparedWithSubqueries(Block block) {
    List<Expr> terms =
        Exprs.split(block.select.where(), Operator.AND).stream()
            .filter(
                term ->
                    Exprs.names(term).stream()
                        .anyMatch(name -> name.last().equals(Columns.TABLE_SUFFIX)))
            .toList();
    return !terms.isEmpty() && terms.stream().allMatch(Exprs::hasSubquery);
  }
}
