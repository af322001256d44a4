package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Identifiers;
import dev.querytab.pricing.Pricing;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.evidence.TableAccess;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A large table that is read whole despite filters, being neither partitioned nor clustered. */
final class UnprunedTable implements SavingsRule {
  private static final int MIN_RUNS = 10;

  /** Below this Google prefers clustering. */
  private static final long MIN_PARTITION_BYTES = 10 * Pricing.GIB;

  /** The most partitions that one job may write. */
  private static final int MAX_PARTITIONS = 4000;

  /**
   * No run is assumed to read less than this: blocks overlap the edges of a filter, and the newest
   * data is often the largest.
   */
  private static final double MIN_SHARE_READ = 0.1;

  private static final Pattern CLUSTERABLE =
      Pattern.compile(
          "(BIGNUMERIC|BOOL|DATE|DATETIME|GEOGRAPHY|INT64|NUMERIC|STRING|TIMESTAMP)(\\(.*)?");

  private enum NewLayout {
    DAY,
    MONTH,
    CLUSTERED
  }

  /** A column to partition or cluster by, with the readers that filter on it. */
  private record Candidate(String column, List<TableRead> readers) {
    static Candidate of(String column, List<TableRead> all) {
      return new Candidate(
          column,
          all.stream()
              .filter(reader -> TableRead.allFilterOn(reader.scans(), column, filter -> true))
              .toList());
    }

    long runs() {
      return readers.stream()
          .mapToLong(reader -> reader.work().runs(TableRead.BILLED_BY_BYTES))
          .sum();
    }
  }

  @Override
  public String title() {
    return "Large tables that are always read whole";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    context.noteGapsInJobs();
    if (!context.hasTables()) {
      return;
    }
    Map<StoredTable, TableLayout> unpruned = new LinkedHashMap<>();
    List<String> names =
        inputs.tablesRead().stream()
            .filter(
                name ->
                    RecurringWork.roughMonthlySum(inputs.regularReaders(name))
                        >= inputs.minimumAmount().doubleValue())
            .toList();
    inputs.expectTables(names);
    for (String name : names) {
      StoredTable table = inputs.table(name);
      if (table == null
          || !table.isBaseTable()
          || requireNonNullElse(table.bytes().logical(), 0L) < Pricing.GIB) {
        continue;
      }
      TableLayout layout = inputs.layout(table.name());
      if (layout == null) {
        context.couldNotCheck(table.name(), SharedPhrases.NO_LAYOUT);
      } else if (layout.partitionColumn() == null && layout.clustering().isEmpty()) {
        unpruned.put(table, layout);
      }
    }
    context.readSqlOfReaders(unpruned.keySet().stream().map(StoredTable::name).toList());
    unpruned.forEach((table, layout) -> examine(context, table, layout));
  }

  private static void examine(RuleContext context, StoredTable table, TableLayout layout) {
    List<TableRead> readers =
        TableRead.of(context, table.name()).stream()
            .filter(reader -> reader.work().recurs())
            .toList();
    layout.columns().stream()
        .filter(column -> CLUSTERABLE.matcher(column.type()).matches())
        .map(column -> Candidate.of(column.name(), readers))
        .filter(candidate -> candidate.runs() >= MIN_RUNS)
        .max(
            Comparator.comparing((Candidate candidate) -> TableRead.monthly(candidate.readers))
                .thenComparing(candidate -> layout.holdsTime(candidate.column)))
        .ifPresent(best -> propose(context, table, layout, best.column, best.readers));
  }

  private static void propose(
      RuleContext context,
      StoredTable table,
      TableLayout layout,
      String column,
      List<TableRead> readers) {
    long size = requireNonNull(table.bytes().logical());
    long age = Math.max(1, table.ageDays());
    // A young table may hold years of history, so its age says nothing of a day's size.
    NewLayout best =
        !layout.holdsTime(column) || age < RunRate.MONTH
            ? NewLayout.CLUSTERED
            : size / age >= MIN_PARTITION_BYTES && age < MAX_PARTITIONS
                ? NewLayout.DAY
                : size / age * RunRate.MONTH >= MIN_PARTITION_BYTES
                    ? NewLayout.MONTH
                    : NewLayout.CLUSTERED;
    RuleInputs inputs = context.inputs();
    boolean rebuilt =
        inputs.writers(table.name()).stream()
                .anyMatch(work -> work.isOnly("CREATE_TABLE_AS_SELECT"))
            || inputs.unexamined().of(table.name()).rebuilt();
    List<String> hazards =
        best == NewLayout.CLUSTERED || rebuilt ? List.of() : hazardsOfSwap(inputs, table, layout);
    NewLayout newLayout = hazards.isEmpty() ? best : NewLayout.CLUSTERED;
    List<RecurringWork> filtering = readers.stream().map(TableRead::work).toList();
    FindingBuilder finding =
        FindingBuilder.aboutTable(
                table.name(),
                (newLayout == NewLayout.CLUSTERED ? "Cluster " : "Partition ")
                    + SharedPhrases.shortName(table.name())
                    + " by "
                    + column)
            .affecting(filtering)
            .atStake(TableRead.monthly(readers))
            .because(
                "It holds "
                    + Formats.bytes(size)
                    + " and is neither partitioned nor clustered, so a filter saves nothing.")
            .because(
                Formats.count(filtering.size(), "query")
                    + (filtering.size() == 1 ? " filters" : " filter")
                    + " it on "
                    + column
                    + ": "
                    + SharedPhrases.names(filtering)
                    + ".");
    String onceCost = context.money(inputs.pricing().onDemand(table.location(), size));
    if (rebuilt) {
      finding
          .fix(
              "A job replaces this table, so add "
                  + clause(layout, column, newLayout)
                  + " to that job's CREATE TABLE, or the same to its model's config.")
          .risk(
              "CREATE OR REPLACE refuses to change a table's layout, so the old table must make way once, and its access rules go with it.");
    } else if (newLayout == NewLayout.CLUSTERED) {
      finding
          .fix(
              "Cluster it in place, which keeps its grants and policy tags. In a shell, run\n"
                  + GuardedScripts.clusterCommand(table, column)
                  + "\nNew rows are clustered from then on. This rewrites the older ones, for about "
                  + onceCost
                  + " once.",
              GuardedScripts.recluster(table, column))
          .risk(
              "The rewritten data is at the active price for 90 days, physical billing also charges for the old version for up to 14, and materialized views on it are rebuilt. The UPDATE fails, changing nothing, over rows that were just streamed or without access to every row.");
    } else {
      finding
          .fix(
              "Pause its writers, copy it into a table with the new layout, and swap the names. The copy costs "
                  + onceCost
                  + " once.",
              GuardedScripts.swap(table, clause(layout, column, newLayout)))
          .restingOn(Premise.renamable(table.name()))
          .risk(
              "What is written during the swap stays behind in the old table. The copy has only what its maker may see: hidden rows are left out, and masked values replace real ones. It has none of the table's access rules, indexes, descriptions or constraints, and is at the active price for 90 days. Drop the old table only once all is well.");
    }
    if (!hazards.isEmpty()) {
      finding.because(
          "It is large enough to partition, but that takes a copy and a swap of names, which is not offered. "
              + String.join(" ", hazards));
    } else if (newLayout == NewLayout.CLUSTERED && layout.holdsTime(column)) {
      finding.because("Partitions would be under 10 GiB, for which Google recommends clustering.");
    }
    Long daysOfData = table.daysOfData();
    if (layout.holdsTime(column) && daysOfData != null) {
      int partitionDays = newLayout == NewLayout.MONTH ? 31 : 1;
      estimate(context, finding, table, column, readers, daysOfData, partitionDays);
    }
    if (finding.saving() == null) {
      finding.noSavingBecause(
          "how much of the table the filters keep cannot be told without reading it.");
    }
    context.found(finding);
  }

  private static void estimate(
      RuleContext context,
      FindingBuilder finding,
      StoredTable table,
      String column,
      List<TableRead> readers,
      long daysOfData,
      int partitionDays) {
    Map<String, Double> lookbackDays = new HashMap<>();
    for (TableAccess.Read read : context.inputs().access().reads(table.name())) {
      if (read.fingerprint() != null) {
        double days = requireNonNullElse(read.meanLookbackDays(), Double.POSITIVE_INFINITY);
        lookbackDays.merge(read.fingerprint(), days, Math::max);
      }
    }
    int shown = 0;
    for (TableRead reader : readers) {
      double days = lookbackDays.getOrDefault(reader.work().key(), Double.POSITIVE_INFINITY);
      double kept =
          Math.max(
              Math.max(MIN_SHARE_READ, (10L << 20) / reader.work().meanBytesPerRun()),
              (days + partitionDays) / daysOfData);
      if (TableRead.boundedByLiteral(reader.scans(), column) && kept < 1 && reader.fraction() > 0) {
        BigDecimal savedFraction = BigDecimal.valueOf(1 - kept).setScale(2, RoundingMode.HALF_DOWN);
        BigDecimal saving = reader.monthly().multiply(savedFraction);
        finding.saves(SavingClaim.on(reader.work(), saving));
        if (shown++ < SharedPhrases.MAX_LISTED) {
          finding.arithmetic(
              "%s looks back %s of %s: %s a month × %s = %s",
              reader.work().name(),
              Formats.count((long) Math.ceil(days), "day"),
              Formats.count(daysOfData),
              context.money(reader.monthly()),
              Formats.wholePercent(savedFraction.doubleValue()),
              context.money(saving));
        }
      }
    }
    if (shown > SharedPhrases.MAX_LISTED) {
      finding.arithmetic(
          "With %s, %s in all.",
          Formats.count(shown - SharedPhrases.MAX_LISTED, "smaller query"),
          context.money(finding.saving()));
    }
    if (shown > 0) {
      finding.assuming(
          "Its rows are spread evenly over the "
              + Formats.count(daysOfData, "day")
              + " that its age and growth point to, and no run reads less than a tenth of what it does now.");
    }
  }

  private static List<String> hazardsOfSwap(
      RuleInputs inputs, StoredTable table, TableLayout layout) {
    List<String> hazards = new ArrayList<>(DataLossRisks.ofCopy(inputs, table, layout));
    if (inputs.isStreamedInto(table.name())) {
      hazards.add("A table cannot be renamed while it is streamed into.");
    }
    if (inputs.readers(table.name()).stream().anyMatch(RecurringWork::refreshesView)
        || inputs.unexamined().of(table.name()).refreshed()) {
      hazards.add("Its materialized views would not survive the swap.");
    }
    return hazards;
  }

  private static String clause(TableLayout layout, String column, NewLayout newLayout) {
    String quoted = Identifiers.quote(column);
    String type = String.valueOf(layout.typeOf(column));
    return switch (newLayout) {
      case DAY ->
          "PARTITION BY " + (type.equals("DATE") ? quoted : type + "_TRUNC(" + quoted + ", DAY)");
      case MONTH -> "PARTITION BY " + type + "_TRUNC(" + quoted + ", MONTH) CLUSTER BY " + quoted;
      case CLUSTERED -> "CLUSTER BY " + quoted;
    };
  }
}
