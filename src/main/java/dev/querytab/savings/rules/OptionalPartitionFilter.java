package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.googlesql.lint.TableScan;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.Pricing;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.TableAccess;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** A partitioned table that lets queries leave its partition filter out, and has some that do. */
final class OptionalPartitionFilter implements SavingsRule {
  /** Long enough for a monthly report to have run. */
  private static final int LONGEST_PERIOD_DAYS = 35;

  @Override
  public String title() {
    return "Partitioned tables queried without their filter";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    if (!inputs.tables().anyLayouts()) {
      context.couldNotCheck(SharedPhrases.NO_LAYOUTS);
    }
    context.noteGapsInJobs();
    List<String> tables =
        inputs.tablesRead().stream()
            .filter(
                name ->
                    RecurringWork.roughMonthlySum(inputs.readers(name)) >= context.roughMinimum())
            .toList();
    inputs.tables().expect(tables);
    Map<String, TableLayout> optional = new LinkedHashMap<>();
    for (String table : tables) {
      TableLayout layout = inputs.layout(table);
      if (layout != null
          && layout.partitionColumn() != null
          && requireNonNullElse(inputs.size(table), Pricing.GIB) >= Pricing.GIB) {
        TableOptions options = inputs.tables().options(table);
        if (options == null) {
          context.couldNotCheck(table, SharedPhrases.NO_OPTIONS);
        } else if (!options.requirePartitionFilter()) {
          optional.put(table, layout);
        }
      }
    }
    context.readSqlOfReaders(optional.keySet());
    optional.forEach((table, layout) -> examine(context, table, layout));
  }

  private static void examine(RuleContext context, String table, TableLayout layout) {
    List<TableRead> readers = TableRead.of(context, table);
    Set<TableScan.Pruning> refused = Set.of(TableScan.Pruning.MISSING, TableScan.Pruning.DEFEATED);
    Predicate<TableScan> fails = scan -> refused.contains(scan.pruning(layout));
    List<TableRead> failing =
        readers.stream().filter(reader -> reader.scans().stream().anyMatch(fails)).toList();
    List<RecurringWork> pruning =
        readers.stream()
            .filter(reader -> prune(reader.scans(), layout))
            .map(TableRead::work)
            .toList();
    int safe = pruning.size();
    // Where no reader filters, reading it whole is how the table is used.
    if (failing.isEmpty()
        || safe == 0
        || context.inputs().isNegligible(TableRead.monthly(failing))) {
      return;
    }
    long doubtful =
        context.inputs().readers(table).size()
            + context.inputs().unexamined().of(table).readers()
            - failing.size()
            - safe;
    List<String> endangered = endangered(context, table, layout, pruning);
    BigDecimal recurring =
        TableRead.monthly(failing.stream().filter(reader -> reader.work().recurs()).toList());
    FindingBuilder finding =
        FindingBuilder.aboutTable(
                table, "Require a partition filter on " + SharedPhrases.shortName(table))
            .affecting(failing.stream().map(TableRead::work).toList())
            .atStake(context.inputs().isNegligible(recurring) ? null : recurring)
            .noSavingBecause("how much history these queries need is for their authors to say.")
            .because(
                "It is partitioned by %s. %s prune it, and %s read every partition.",
                layout.partitionColumn(),
                Formats.count(safe, "query"),
                Formats.count(failing.size()))
            .fixUnless(
                endangered.isEmpty()
                    ? List.of()
                    : List.of(
                        "It could break what keeps being run: " + Formats.some(endangered) + "."),
                "First give each query that would fail a filter on "
                    + layout.partitionColumn()
                    + ". Then set the table's option require_partition_filter to TRUE.",
                SharedPhrases.setOption("TABLE", table, "require_partition_filter = TRUE"))
            .risk(
                "From then on, every query without the filter fails, in views and dashboards too. "
                    + (doubtful == 0
                        ? ""
                        : "For "
                            + Formats.count(doubtful, "other query")
                            + " we cannot tell; dry-run them. ")
                    + "Setting it to FALSE undoes it. "
                    + SharedPhrases.METADATA_EDIT);
    if (endangered.isEmpty()) {
      finding.restingOn(
          Premise.repeatedOnlyBy(table, pruning.stream().map(RecurringWork::key).toList()));
    }
    for (TableRead reader : Iterables.limit(failing, 2 * SharedPhrases.MAX_LISTED)) {
      RecurringWork work = reader.work();
      String spent = context.spent(work, RecurringWork.ALL);
      finding.because("Would fail: %s (%s), %s.", work.name(), work.key(), spent);
    }
    context.found(finding);
  }

  /** The names of the queries that are expected to run again, even monthly, and may not prune. */
  private static List<String> endangered(
      RuleContext context, String table, TableLayout layout, List<RecurringWork> pruning) {
    RuleInputs inputs = context.inputs();
    Map<String, String> names = new LinkedHashMap<>();
    inputs.regularReaders(table).forEach(work -> names.put(work.key(), work.name()));
    List<TableAccess.Read> periodic =
        inputs.access().reads(table).stream()
            .filter(
                read ->
                    read.overWeeks() && read.last().isAfter(inputs.daysAgo(LONGEST_PERIOD_DAYS)))
            .toList();
    List<String> queries =
        periodic.stream().map(TableAccess.Read::fingerprint).filter(Objects::nonNull).toList();
    context.readSql(queries.stream());
    for (String query : queries) {
      List<TableScan> scans = TableRead.scansOf(inputs.queries().get(query), table);
      if (scans.isEmpty() || !prune(scans, layout)) {
        names.putIfAbsent(query, "the query " + query);
      }
    }
    long unexamined = inputs.unexamined().of(table).regularReaders();
    if (unexamined > 0) {
      names.put(table, Formats.count(unexamined, "smaller query"));
    }
    pruning.forEach(work -> names.remove(work.key()));
    return List.copyOf(names.values());
  }

  private static boolean prune(List<TableScan> scans, TableLayout layout) {
    return scans.stream().allMatch(scan -> scan.pruning(layout) == TableScan.Pruning.PRUNED);
  }
}
