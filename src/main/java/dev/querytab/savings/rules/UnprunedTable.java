package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Identifiers;
import dev.querytab.pricing.Pricing;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A large table, neither partitioned nor clustered, that is read whole although its readers filter
 * it.
 */
final class UnprunedTable implements SavingsRule {
  private static final int LEAST_RUNS = 10;

  /** Below this Google prefers clustering. */
  private static final long LEAST_PARTITION_BYTES = 10 * Pricing.GIB;

  /** What one job may write. */
  private static final int MOST_PARTITIONS = 4000;

  /** Blocks straddle the edges of a filter, and new data is often the largest. */
  private static final double LEAST_SHARE_READ = 0.1;

  private static final Pattern CLUSTERABLE =
      Pattern.compile(
          "(BIGNUMERIC|BOOL|DATE|DATETIME|GEOGRAPHY|INT64|NUMERIC|STRING|TIMESTAMP)(\\(.*)?");

  private enum Grain {
    DAY,
    MONTH,
    CLUSTERED
  }

  @Override
  public String title() {
    return "Large tables that are always read whole";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    inputs.gapsInWork().forEach(context::couldNotCheck);
    for (StoredTable table : context.tables()) {
      if (!table.isPlain()
          || requireNonNullElse(table.bytes().logical(), 0L) < Pricing.GIB
          || inputs.regularReaders(table.name()).stream()
                  .mapToDouble(RecurringWork::roughMonthly)
                  .sum()
              < inputs.floor().doubleValue()) {
        continue;
      }
      TableLayout layout = inputs.catalog().layouts().get(table.name());
      if (layout == null) {
        context.couldNotCheck(table.name(), SharedPhrases.NO_LAYOUT);
      } else if (layout.partitionColumn() == null && layout.clustering().isEmpty()) {
        List<TableRead> readers =
            TableRead.of(context, table.name()).stream()
                .filter(reader -> reader.work().runRate().recurring())
                .toList();
        layout.columns().stream()
            .filter(column -> CLUSTERABLE.matcher(column.type()).matches())
            .map(
                column ->
                    Map.entry(
                        column.name(),
                        readers.stream()
                            .filter(
                                reader ->
                                    TableRead.filter(reader.scans(), column.name(), filter -> true))
                            .toList()))
            .filter(
                choice ->
                    choice.getValue().stream()
                            .mapToLong(reader -> reader.work().runs(TableRead.BILLED_BY_BYTES))
                            .sum()
                        >= LEAST_RUNS)
            .max(
                Comparator.comparing(
                        (Map.Entry<String, List<TableRead>> choice) ->
                            TableRead.monthly(choice.getValue()))
                    .thenComparing(choice -> layout.holdsTime(choice.getKey())))
            .ifPresent(
                choice -> propose(context, table, layout, choice.getKey(), choice.getValue()));
      }
    }
  }

  private static void propose(
      RuleContext context,
      StoredTable table,
      TableLayout layout,
      String column,
      List<TableRead> readers) {
    long size = requireNonNull(table.bytes().logical());
    long age = Math.max(1, ChronoUnit.DAYS.between(table.since(), table.day()));
    // A young table may have been filled with years of history, so its age says nothing of a day's
    // size.
    Grain best =
        !layout.holdsTime(column) || age < RunRate.MONTH
            ? Grain.CLUSTERED
            : size / age >= LEAST_PARTITION_BYTES && age < MOST_PARTITIONS
                ? Grain.DAY
                : size / age * RunRate.MONTH >= LEAST_PARTITION_BYTES
                    ? Grain.MONTH
                    : Grain.CLUSTERED;
    RuleInputs inputs = context.inputs();
    boolean rebuilt =
        inputs.writers(table.name()).stream().anyMatch(work -> work.is("CREATE_TABLE_AS_SELECT"));
    List<String> hazards =
        best == Grain.CLUSTERED || rebuilt ? List.of() : hazardsOfSwap(inputs, table, layout);
    Grain grain = hazards.isEmpty() ? best : Grain.CLUSTERED;
    List<RecurringWork> works = readers.stream().map(TableRead::work).toList();
    FindingBuilder draft =
        FindingBuilder.aboutTable(
                table.name(),
                (grain == Grain.CLUSTERED ? "Cluster " : "Partition ")
                    + SharedPhrases.brief(table.name())
                    + " by "
                    + column)
            .touching(works)
            .atStake(TableRead.monthly(readers))
            .because(
                "It holds "
                    + Formats.bytes(size)
                    + " and is neither partitioned nor clustered, so a filter saves nothing.")
            .because(
                Formats.count(works.size(), "query")
                    + (works.size() == 1 ? " filters" : " filter")
                    + " it on "
                    + column
                    + ": "
                    + SharedPhrases.names(works)
                    + ".");
    String onceCost = context.money(inputs.session().pricing().onDemand(table.location(), size));
    if (rebuilt) {
      draft
          .fix(
              "A job replaces this table, so add "
                  + clause(layout, column, grain)
                  + " to that job's CREATE TABLE, or the same to its model's config.",
              null)
          .risk(
              "CREATE OR REPLACE refuses to change a table's layout, so the old table must make way once, and its access rules go with it.");
    } else if (grain == Grain.CLUSTERED) {
      draft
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
      draft
          .fix(
              "Pause its writers, copy it into a table with the new layout, and swap the names. The copy costs "
                  + onceCost
                  + " once.",
              GuardedScripts.swap(table, clause(layout, column, grain)))
          .risk(
              "What is written during the swap stays behind in the old table. The copy has only what its maker may see: hidden rows are left out, and masked values replace real ones. It has none of the table's access rules, indexes, descriptions or constraints, and is at the active price for 90 days. Drop the old table only once all is well.");
    }
    if (!hazards.isEmpty()) {
      draft.because(
          "It is large enough to partition, but that takes a copy and a swap of names, which is not offered. "
              + String.join(" ", hazards));
    } else if (grain == Grain.CLUSTERED && layout.holdsTime(column)) {
      draft.because("Partitions would be under 10 GiB, for which Google recommends clustering.");
    }
    Long daysOfData = table.daysOfData();
    if (layout.holdsTime(column) && daysOfData != null) {
      estimate(context, draft, table, column, readers, daysOfData, grain == Grain.MONTH ? 31 : 1);
    }
    if (draft.saving() == null) {
      draft.sum(
          "No saving is given, because how much of the table the filters keep cannot be told without reading it.");
    }
    context.found(draft);
  }

  private static void estimate(
      RuleContext context,
      FindingBuilder draft,
      StoredTable table,
      String column,
      List<TableRead> readers,
      long age,
      int grainDays) {
    Map<String, Double> reach = new HashMap<>();
    context.inputs().access().reads(table.name()).stream()
        .filter(read -> read.fingerprint() != null)
        .forEach(
            read ->
                reach.merge(
                    read.fingerprint(),
                    requireNonNullElse(read.meanReach(), Double.POSITIVE_INFINITY),
                    Math::max));
    int shown = 0;
    for (TableRead reader : readers) {
      double days = reach.getOrDefault(reader.work().key(), Double.POSITIVE_INFINITY);
      double kept =
          Math.max(
              Math.max(LEAST_SHARE_READ, (10L << 20) / reader.work().bytesPerRun()),
              (days + grainDays) / age);
      if (TableRead.reachBackBy(reader.scans(), column) && kept < 1 && reader.share() > 0) {
        BigDecimal spared = BigDecimal.valueOf(1 - kept).setScale(2, RoundingMode.HALF_DOWN);
        BigDecimal saving = reader.monthly().multiply(spared);
        draft.saves(SavingClaim.on(reader.work(), saving));
        if (shown++ < SharedPhrases.LISTED) {
          draft.sum(
              reader.work().name()
                  + " looks back "
                  + Formats.count((long) Math.ceil(days), "day")
                  + " of "
                  + Formats.count(age)
                  + ": "
                  + context.money(reader.monthly())
                  + " a month × "
                  + Formats.wholePercent(spared.doubleValue())
                  + " = "
                  + context.money(saving));
        }
      }
    }
    if (shown > SharedPhrases.LISTED) {
      draft.sum(
          "With "
              + Formats.count(shown - SharedPhrases.LISTED, "smaller query")
              + ", "
              + context.money(draft.saving())
              + " in all.");
    }
    if (shown > 0) {
      draft.assuming(
          "Its rows are spread evenly over the "
              + Formats.count(age, "day")
              + " that its age and growth point to, and no run reads less than a tenth of what it does now.");
    }
  }

  private static List<String> hazardsOfSwap(
      RuleInputs inputs, StoredTable table, TableLayout layout) {
    List<String> hazards = new ArrayList<>(DataLossRisks.ofCopy(inputs, table, layout));
    if (inputs.isStreamedInto(table.name())) {
      hazards.add("A table cannot be renamed while it is streamed into.");
    }
    if (inputs.readers(table.name()).stream()
        .flatMap(RecurringWork::groups)
        .anyMatch(JobGroup::isViewRefresh)) {
      hazards.add("Its materialized views would not survive the swap.");
    }
    return hazards;
  }

  private static String clause(TableLayout layout, String column, Grain grain) {
    String quoted = Identifiers.quote(column);
    String type = String.valueOf(layout.typeOf(column));
    return switch (grain) {
      case DAY ->
          "PARTITION BY " + (type.equals("DATE") ? quoted : type + "_TRUNC(" + quoted + ", DAY)");
      case MONTH -> "PARTITION BY " + type + "_TRUNC(" + quoted + ", MONTH) CLUSTER BY " + quoted;
      case CLUSTERED -> "CLUSTER BY " + quoted;
    };
  }
}
