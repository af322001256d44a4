package dev.querytab.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.catalog.TableLayout;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Pace;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Identifiers;
import dev.querytab.price.Pricing;
import dev.querytab.usage.Profile;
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
final class UnprunedTable implements Rule {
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
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    evidence.gapsInWork().forEach(inquiry::couldNotCheck);
    for (StoredTable table : inquiry.tables()) {
      if (!table.isPlain()
          || requireNonNullElse(table.bytes().logical(), 0L) < Pricing.GIB
          || evidence.regularReaders(table.name()).stream().mapToDouble(Work::roughMonthly).sum()
              < evidence.floor().doubleValue()) {
        continue;
      }
      TableLayout layout = evidence.catalog().layouts().get(table.name());
      if (layout == null) {
        inquiry.couldNotCheck(table.name(), Phrases.NO_LAYOUT);
      } else if (layout.partitionColumn() == null && layout.clustering().isEmpty()) {
        List<TableReader> readers =
            TableReader.of(inquiry, table.name()).stream()
                .filter(reader -> reader.work().pace().recurring())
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
                                    TableReader.filter(
                                        reader.scans(), column.name(), filter -> true))
                            .toList()))
            .filter(
                choice ->
                    choice.getValue().stream()
                            .mapToLong(reader -> reader.work().runs(TableReader.BILLED_BY_BYTES))
                            .sum()
                        >= LEAST_RUNS)
            .max(
                Comparator.comparing(
                        (Map.Entry<String, List<TableReader>> choice) ->
                            TableReader.monthly(choice.getValue()))
                    .thenComparing(choice -> layout.holdsTime(choice.getKey())))
            .ifPresent(
                choice -> propose(inquiry, table, layout, choice.getKey(), choice.getValue()));
      }
    }
  }

  private static void propose(
      Inquiry inquiry,
      StoredTable table,
      TableLayout layout,
      String column,
      List<TableReader> readers) {
    long size = requireNonNull(table.bytes().logical());
    long age = Math.max(1, ChronoUnit.DAYS.between(table.since(), table.day()));
    // A young table may have been filled with years of history, so its age says nothing of a day's
    // size.
    Grain best =
        !layout.holdsTime(column) || age < Pace.MONTH
            ? Grain.CLUSTERED
            : size / age >= LEAST_PARTITION_BYTES && age < MOST_PARTITIONS
                ? Grain.DAY
                : size / age * Pace.MONTH >= LEAST_PARTITION_BYTES ? Grain.MONTH : Grain.CLUSTERED;
    Evidence evidence = inquiry.evidence();
    boolean rebuilt =
        evidence.writers(table.name()).stream().anyMatch(work -> work.is("CREATE_TABLE_AS_SELECT"));
    List<String> hazards =
        best == Grain.CLUSTERED || rebuilt ? List.of() : hazardsOfSwap(evidence, table, layout);
    Grain grain = hazards.isEmpty() ? best : Grain.CLUSTERED;
    List<Work> works = readers.stream().map(TableReader::work).toList();
    Draft draft =
        Draft.aboutTable(
                table.name(),
                (grain == Grain.CLUSTERED ? "Cluster " : "Partition ")
                    + Phrases.brief(table.name())
                    + " by "
                    + column)
            .touching(works)
            .atStake(TableReader.monthly(readers))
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
                    + Phrases.names(works)
                    + ".");
    String onceCost = inquiry.money(evidence.reading().pricing().onDemand(table.location(), size));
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
                  + Scripts.clusterCommand(table, column)
                  + "\nNew rows are clustered from then on. This rewrites the older ones, for about "
                  + onceCost
                  + " once.",
              Scripts.recluster(table, column))
          .risk(
              "The rewritten data is at the active price for 90 days, physical billing also charges for the old version for up to 14, and materialized views on it are rebuilt. The UPDATE fails, changing nothing, over rows that were just streamed or without access to every row.");
    } else {
      draft
          .fix(
              "Pause its writers, copy it into a table with the new layout, and swap the names. The copy costs "
                  + onceCost
                  + " once.",
              Scripts.swap(table, clause(layout, column, grain)))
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
      estimate(inquiry, draft, table, column, readers, daysOfData, grain == Grain.MONTH ? 31 : 1);
    }
    if (draft.saving() == null) {
      draft.sum(
          "No saving is given, because how much of the table the filters keep cannot be told without reading it.");
    }
    inquiry.found(draft);
  }

  private static void estimate(
      Inquiry inquiry,
      Draft draft,
      StoredTable table,
      String column,
      List<TableReader> readers,
      long age,
      int grainDays) {
    Map<String, Double> reach = new HashMap<>();
    inquiry.evidence().traffic().reads(table.name()).stream()
        .filter(read -> read.fingerprint() != null)
        .forEach(
            read ->
                reach.merge(
                    read.fingerprint(),
                    requireNonNullElse(read.meanReach(), Double.POSITIVE_INFINITY),
                    Math::max));
    int shown = 0;
    for (TableReader reader : readers) {
      double days = reach.getOrDefault(reader.work().key(), Double.POSITIVE_INFINITY);
      double kept =
          Math.max(
              Math.max(LEAST_SHARE_READ, (10L << 20) / reader.work().bytesPerRun()),
              (days + grainDays) / age);
      if (TableReader.reachBackBy(reader.scans(), column) && kept < 1 && reader.share() > 0) {
        BigDecimal spared = BigDecimal.valueOf(1 - kept).setScale(2, RoundingMode.HALF_DOWN);
        BigDecimal saving = reader.monthly().multiply(spared);
        draft.saves(Claim.on(reader.work(), saving));
        if (shown++ < Phrases.LISTED) {
          draft.sum(
              reader.work().name()
                  + " looks back "
                  + Formats.count((long) Math.ceil(days), "day")
                  + " of "
                  + Formats.count(age)
                  + ": "
                  + inquiry.money(reader.monthly())
                  + " a month × "
                  + Formats.wholePercent(spared.doubleValue())
                  + " = "
                  + inquiry.money(saving));
        }
      }
    }
    if (shown > Phrases.LISTED) {
      draft.sum(
          "With "
              + Formats.count(shown - Phrases.LISTED, "smaller query")
              + ", "
              + inquiry.money(draft.saving())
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
      Evidence evidence, StoredTable table, TableLayout layout) {
    List<String> hazards = new ArrayList<>(Hazards.ofCopy(evidence, table, layout));
    if (evidence.isStreamedInto(table.name())) {
      hazards.add("A table cannot be renamed while it is streamed into.");
    }
    if (evidence.readers(table.name()).stream()
        .flatMap(Work::profiles)
        .anyMatch(Profile::isViewRefresh)) {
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
