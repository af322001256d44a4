package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import dev.querytab.model.catalog.TableLayout;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a wildcard table that no constant condition on _TABLE_SUFFIX narrows. */
final class WildcardWithoutSuffix extends SqlRule {
  /** As in events_202601*, where the name already picks a period. */
  private static final Pattern NARROWED = Pattern.compile("(?<!\\d)(19|20)\\d{1,6}_?\\*$");

  private static final Set<String> SUFFIX = Set.of(ColumnResolver.TABLE_SUFFIX);

  WildcardWithoutSuffix() {
    super(
        "A wildcard reads every matching table",
        RuleEffect.BYTES,
        "Compare _TABLE_SUFFIX with constants.",
        "FROM `shop.events_*` WHERE event_date >= '20260101'",
        "FROM `shop.events_*` WHERE _TABLE_SUFFIX >= '20260101'",
        "Suffixes compare as text, so a table such as events_intraday_20260101 may fall in or out.");
  }

  @Override
  void check(LintContext context) {
    boolean suffixUsed =
        context.script.expressions().stream()
            .anyMatch(expr -> expr instanceof Expr.Name name && SUFFIX.contains(name.last()));
    for (Relation table : context.script.tables()) {
      if (!table.wildcard() || !table.block.readsColumns() || NARROWED.matcher(table.name).find()) {
        continue;
      }
      // A wildcard over partitioned tables is for the partition rules to judge.
      TableLayout layout = context.layouts.of(table.name);
      if (layout != null && layout.partitionColumn() != null) {
        continue;
      }
      TableScan scan = context.scan(table);
      TableScan.Pruning pruning = scan.pruning(SUFFIX);
      String unfiltered = table.name + " is read without a constant filter on _TABLE_SUFFIX.";
      if (pruning == TableScan.Pruning.MISSING || (!suffixUsed && context.filtersByPeriod(table))) {
        context.remark(this, table, unfiltered, worth(table, context));
      } else if (pruning == TableScan.Pruning.DEFEATED && boundsComeFromTables(table.block, scan)) {
        context.remark(this, table, unfiltered);
      } else if (scan.keepsAll(SUFFIX, null)) {
        context.remark(
            this,
            table,
            "The filter on _TABLE_SUFFIX spans all the history of " + table.name + ".",
            worth(table, context));
      }
    }
  }

  /** If another column limits the period, a suffix filter gives the same answer for less. */
  private static Remark.Worth worth(Relation table, LintContext context) {
    Remark.Worth worth = NameHeuristics.ofWholeHistory(table, context);
    return context.filtersByPeriod(table) && NameHeuristics.spansManyDays(table)
        ? worth
        : worth.onlyIfMeasured();
  }

  /** Unlike a partition column, the suffix prunes through any function. */
  private static boolean boundsComeFromTables(SelectBlock block, TableScan scan) {
    List<Expr> terms =
        Stream.concat(
                Stream.ofNullable(block.select.where()),
                block.joinRanges.stream().flatMap(range -> Stream.ofNullable(range.join().on())))
            .flatMap(condition -> Expressions.split(condition, Operator.AND).stream())
            .filter(
                term ->
                    Expressions.names(term).stream().anyMatch(name -> SUFFIX.contains(name.last())))
            .toList();
    boolean joined = scan.filters().stream().noneMatch(filter -> SUFFIX.contains(filter.column()));
    return !terms.isEmpty()
        && terms.stream()
            .allMatch(term -> Expressions.hasSubquery(term) || (joined && !term.is(Operator.OR)));
  }
}
