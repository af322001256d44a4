package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.googlesql.lint.TableScan;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.Pricing;
import dev.querytab.savings.evidence.ParsedQuery;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A recurring query that reads nearly all of a table although its text looks filtered: it goes
 * through a view, or its filter takes in all history or does not prune. Only the bytes show it.
 */
final class HiddenFullScan implements SavingsRule {
  /**
   * The fraction of a table's bytes that counts as all. Reading few columns can hide a full scan,
   * but never looks like one.
   */
  private static final double MIN_SHARE = 0.75;

  /** A filter that looks back no further than this works; the table just has little history. */
  private static final int SHORT_LOOKBACK_DAYS = 90;

  @Override
  public String title() {
    return "Full scans that the text does not show";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    if (!context.hasTables()) {
      return;
    }
    for (RecurringWork work : context.recurring()) {
      ParsedQuery query =
          work.buildsTable() || work.meanBytesPerRun() < MIN_SHARE * Pricing.GIB
              ? null
              : context.parsed(work);
      if (query != null) {
        work.tablesRead().stream()
            .map(inputs::table)
            .filter(table -> table != null && table.isBaseTable() && size(table) >= Pricing.GIB)
            .max(Comparator.comparingLong(HiddenFullScan::size))
            .ifPresent(table -> examine(context, work, query, table));
      }
    }
  }

  private static long size(StoredTable table) {
    return requireNonNullElse(table.bytes().logical(), 0L);
  }

  private static void examine(
      RuleContext context, RecurringWork work, ParsedQuery query, StoredTable table) {
    RuleInputs inputs = context.inputs();
    List<TableScan> direct = TableRead.scansOf(query, work, table.name());
    // Unless the text names the table, a name in it that is no stored table is a view over it.
    List<TableScan> views =
        query.scans().stream()
            .filter(scan -> direct.isEmpty() && !scan.table().endsWith("*"))
            .filter(scan -> inputs.table(String.valueOf(work.resolve(scan.table()))) == null)
            .toList();
    List<TableScan> scans = direct.isEmpty() ? views : direct;
    List<String> viewNames =
        views.stream().map(scan -> String.valueOf(work.resolve(scan.table()))).toList();
    List<String> others =
        work.tablesRead().stream()
            .filter(other -> !other.equals(table.name()) && !viewNames.contains(other))
            .toList();
    double bytes =
        work.meanBytesPerRun()
            - others.stream().mapToLong(other -> requireNonNullElse(inputs.size(other), 0L)).sum();
    TableLayout layout = inputs.layout(table.name());
    if (bytes < MIN_SHARE * size(table)
        || !looksPruned(scans, !direct.isEmpty(), layout)
        || hasShortLookback(inputs, work, table, direct, layout)) {
      return;
    }
    if (others.stream().anyMatch(other -> inputs.size(other) == null)) {
      context.couldNotCheck(work.name(), "the size of some of its tables is unknown");
    } else if (layout == null && !direct.isEmpty()) {
      context.couldNotCheck(table.name(), SharedPhrases.NO_LAYOUT);
    } else {
      context.found(describe(context, work, table, layout, views, bytes));
    }
  }

  /** Whether the text seems to prune. A full scan that the text shows is left to other rules. */
  private static boolean looksPruned(
      List<TableScan> scans, boolean direct, @Nullable TableLayout layout) {
    if (layout == null || layout.partitionColumn() == null) {
      return (layout == null || !direct) && TableRead.mayFilter(scans);
    }
    return !scans.isEmpty()
        && (!direct
            || scans.stream()
                .map(scan -> scan.pruning(layout))
                .allMatch(Set.of(TableScan.Pruning.PRUNED, TableScan.Pruning.UNSURE)::contains));
  }

  private static boolean hasShortLookback(
      RuleInputs inputs,
      RecurringWork work,
      StoredTable table,
      List<TableScan> direct,
      @Nullable TableLayout layout) {
    return layout != null
        && layout.partitionColumn() != null
        && !direct.isEmpty()
        && TableRead.boundedByLiteral(direct, layout.partitionColumn())
        && inputs.access().reads(table.name()).stream()
            .anyMatch(
                read ->
                    work.key().equals(read.fingerprint())
                        && read.maxLookbackDays() != null
                        && read.maxLookbackDays() <= SHORT_LOOKBACK_DAYS);
  }

  private static FindingBuilder describe(
      RuleContext context,
      RecurringWork work,
      StoredTable table,
      @Nullable TableLayout layout,
      List<TableScan> views,
      double bytes) {
    String name = SharedPhrases.shortName(table.name());
    String column = layout == null ? null : layout.partitionColumn();
    BigDecimal atStake =
        work.monthly(RecurringWork.EXECUTED)
            .multiply(BigDecimal.valueOf(bytes / work.meanBytesPerRun()));
    String change;
    if (column == null) {
      change =
          "Filter the view on the column that "
              + name
              + " is partitioned or clustered by. If there is none, cluster it by what the query filters on.";
    } else if (views.isEmpty()) {
      change =
          "Bound "
              + column
              + " to the days that the query needs, with a constant, a parameter or a script's variable. A bound that comes from another table does not prune.";
    } else {
      change =
          "Filter the view on %s, by which %s is partitioned. If the query does, change the view to pass that column through unaltered."
              .formatted(column, name);
    }
    return FindingBuilder.about(
            work, "Narrow " + work.name() + ", which reads nearly all of " + name)
        .atStake(atStake)
        .because(
            "A run reads at least %s of %s, which holds %s. It cost %s.",
            Formats.bytes(bytes),
            name,
            Formats.bytes(size(table)),
            context.spent(work, RecurringWork.EXECUTED))
        .because(
            views.isEmpty()
                ? "The table is partitioned by "
                    + column
                    + ", but the query's conditions leave out next to none of it."
                : "The text does not name the table, which it reads through "
                    + Formats.some(views.stream().map(TableScan::table).distinct().toList())
                    + ".")
        .noSavingBecause("how much history the query needs is for its author to say.")
        .fix(change)
        .risk("A narrower filter leaves older rows out of the result.");
  }
}
