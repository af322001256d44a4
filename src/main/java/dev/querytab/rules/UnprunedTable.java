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

  private static final int MOST_PARTITIONS = 10_000;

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
    for (StoredTable table : inquiry.tables()) {
      if (!table.isPlain()
          || requireNonNullElse(table.bytes().logical(), 0L) < Pricing.GIB
          || evidence.readers(table.name()).stream().mapToDouble(Work::roughMonthly).sum()
              < evidence.floor().doubleValue()) {
        continue;
      }
      TableLayout layout = evidence.catalog().layouts().get(table.name());
      if (layout == null) {
        inquiry.couldNotCheck(table.name(), Phrases.NO_LAYOUT);
      } else if (layout.partitionColumn() == null && layout.clustering().isEmpty()) {
        List<TableReader> readers = TableReader.of(inquiry, table.name());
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
                        (Map.Entry<String, List<TableReader>> choice) -> cost(choice.getValue()))
                    .thenComparing(choice -> layout.holdsTime(choice.getKey())))
            .ifPresent(
                choice -> propose(inquiry, table, layout, choice.getKey(), choice.getValue()));
      }
    }
  }

  private static BigDecimal cost(List<TableReader> readers) {
    return readers.stream().map(TableReader::monthly).reduce(BigDecimal.ZERO, BigDecimal::add);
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
    Grain grain =
        !layout.holdsTime(column) || age < Pace.MONTH
            ? Grain.CLUSTERED
            : size / age >= LEAST_PARTITION_BYTES && age < MOST_PARTITIONS / 2
                ? Grain.DAY
                : size / age * Pace.MONTH >= LEAST_PARTITION_BYTES ? Grain.MONTH : Grain.CLUSTERED;
    List<Work> works = readers.stream().map(TableReader::work).toList();
    Draft draft =
        Draft.aboutTable(
                table.name(),
                (grain == Grain.CLUSTERED ? "Cluster " : "Partition ")
                    + Phrases.brief(table.name())
                    + " by "
                    + column)
            .touching(works)
            .atStake(cost(readers))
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
                    + ".")
            .risk(
                "Pause its writers first, or their rows are lost in the swap. The copy has only the rows that its maker may see, and none of the table's access rules, policy tags, indexes, descriptions or constraints. Its data is at the active price for 90 days. Drop the old table only once all is well.");
    Evidence evidence = inquiry.evidence();
    String copyCost =
        " A copy costs "
            + inquiry.money(evidence.reading().pricing().onDemand(table.location(), size))
            + " once.";
    if (evidence.isStreamedInto(table.name())
        || evidence.readers(table.name()).stream()
            .flatMap(Work::profiles)
            .anyMatch(Profile::isViewRefresh)) {
      draft.fix(
          "Copy it into a table with this layout, and move its writers, readers and materialized views to that. It cannot simply be renamed while it is streamed into or has such views."
              + copyCost,
          copy(table, layout, column, grain));
    } else {
      draft.fix(
          "Copy it into a table with the new layout, and swap the names. If a job creates this table, put the same clause in that job instead."
              + copyCost,
          copy(table, layout, column, grain) + swap(table));
    }
    if (grain == Grain.CLUSTERED && layout.holdsTime(column)) {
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

  private static String copy(StoredTable table, TableLayout layout, String column, Grain grain) {
    String quoted = Identifiers.quote(column);
    String type = String.valueOf(layout.typeOf(column));
    String clause =
        switch (grain) {
          case DAY ->
              "PARTITION BY "
                  + (type.equals("DATE") ? quoted : type + "_TRUNC(" + quoted + ", DAY)");
          case MONTH ->
              "PARTITION BY " + type + "_TRUNC(" + quoted + ", MONTH) CLUSTER BY " + quoted;
          case CLUSTERED -> "CLUSTER BY " + quoted;
        };
    return "CREATE TABLE "
        + Identifiers.quote(newName(table))
        + "\n"
        + clause
        + "\nAS SELECT * FROM "
        + Identifiers.quote(table.name())
        + ";";
  }

  private static String swap(StoredTable table) {
    String old = Identifiers.quote(table.name());
    String copy = Identifiers.quote(newName(table));
    return "\nASSERT (SELECT COUNT(*) FROM "
        + old
        + ") = (SELECT COUNT(*) FROM "
        + copy
        + ");\nALTER TABLE "
        + old
        + " RENAME TO "
        + Identifiers.quote("old_" + table.shortName())
        + ";\nALTER TABLE "
        + copy
        + " RENAME TO "
        + Identifiers.quote(table.shortName())
        + ";";
  }

  /** Not a suffix, which a wildcard over the old name would match. */
  private static String newName(StoredTable table) {
    return table.dataset() + ".new_" + table.shortName();
  }
}
