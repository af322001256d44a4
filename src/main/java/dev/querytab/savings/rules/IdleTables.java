package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the tables that nothing reads or writes, for the rules that propose to drop them. */
final class IdleTables {
  /** How long a copy or a scratch table must be idle, which is less than for a real table. */
  static final int SHORT_DAYS = 30;

  private static final int FAIL_SAFE_DAYS = 7;

  /** What a table's name says that it is for. An old shard may be of a series that is in use. */
  enum Purpose {
    ORDINARY,
    COPY,
    SCRATCH
  }

  /** What idle-tables.sql makes of a table that no snapshot shows to have changed. */
  private enum Verdict {
    AGE_UNKNOWN,
    IN_USE,
    FEW_SNAPSHOTS,
    NO_OPTIONS,
    NO_COST,
    IDLE
  }

  /** The tables of a dataset that have the same verdict. */
  private record Alike(
      String datasetName,
      @Nullable String project,
      String location,
      LocalDate day,
      Verdict verdict,
      int tables,
      int costly) {}

  /** How many tables of a dataset are idle, and how many of those cost enough for a finding. */
  record Count(String dataset, int tables, int costly) {}

  private IdleTables() {}

  /**
   * Counts the tables that have no expiry, and were not read or changed in these days. If there are
   * any, they are the rows of {@code idle_tables} until the next call.
   */
  static List<Count> find(RuleContext context, int days, Purpose purpose) {
    if (!context.hasTables()) {
      return List.of();
    }
    RuleInputs inputs = context.inputs();
    inputs
        .access()
        .update("savings/rules/idle-tables")
        .bind("days", days)
        .bind("since", inputs.daysAgo(days))
        .bind("purpose", purpose.name())
        .execute();
    Map<Boolean, List<Alike>> byAgeKnown =
        inputs
            .session()
            .query("savings/rules/idle-counts")
            .bind("minimum", context.roughMinimum())
            .mapTo(Alike.class)
            .collect(Collectors.partitioningBy(alike -> alike.verdict() != Verdict.AGE_UNKNOWN));
    for (Alike alike : requireNonNull(byAgeKnown.get(false))) {
      context.couldNotCheck(alike.datasetName(), "the age of some of its tables is unknown");
    }
    List<Alike> candidates = requireNonNull(byAgeKnown.get(true));
    if (candidates.isEmpty() || !context.seesReads(days)) {
      return List.of();
    }
    List<Alike> idle = new ArrayList<>();
    for (Alike alike : candidates) {
      String dataset = alike.datasetName();
      if (alike.verdict() == Verdict.IN_USE) {
        continue;
      }
      if (!inputs.visibility().covers(alike.project(), alike.location(), alike.day())) {
        context.couldNotCheck(dataset, SharedPhrases.NOT_COLLECTED);
      } else if (alike.verdict() == Verdict.FEW_SNAPSHOTS) {
        context.couldNotCheck(
            dataset,
            "some of its data changed in the last 90 days, and there are too few snapshots to tell when");
      } else if (alike.verdict() == Verdict.NO_OPTIONS) {
        context.couldNotCheck(dataset, SharedPhrases.NO_OPTIONS);
      } else if (alike.verdict() == Verdict.NO_COST) {
        context.couldNotCheck(dataset, SharedPhrases.NO_COST);
      } else {
        idle.add(alike);
      }
    }
    inputs
        .access()
        .update("savings/rules/idle-confirmed")
        .bindArray("datasets", String.class, Lists.transform(idle, Alike::datasetName))
        .bindArray("locations", String.class, Lists.transform(idle, Alike::location))
        .execute();
    return Lists.transform(idle, it -> new Count(it.datasetName(), it.tables(), it.costly()));
  }

  /** The costliest idle tables, as many as there is room for. The rest are counted as left out. */
  static List<StoredTable> costliest(RuleContext context, int days, Purpose purpose) {
    List<Count> counts = find(context, days, purpose);
    if (counts.isEmpty()) {
      return List.of();
    }
    RuleInputs inputs = context.inputs();
    List<StoredTable> tables =
        inputs
            .tables()
            .select(
                inputs
                    .session()
                    .query("savings/rules/idle-costliest")
                    .bind("minimum", context.roughMinimum())
                    .bind("tables", context.room()));
    context.leaveOut(counts.stream().mapToInt(Count::costly).sum() - tables.size());
    inputs.tables().expect(Lists.transform(tables, StoredTable::name));
    return tables;
  }

  /** Adds the saving, evidence and risk of dropping the tables to a finding. */
  static FindingBuilder drop(
      RuleContext context,
      FindingBuilder finding,
      List<StoredTable> tables,
      int days,
      String when) {
    tables.forEach(table -> finding.saves(SavingClaim.on(table, requireNonNull(table.cost()))));
    List<String> names = tables.stream().map(StoredTable::name).toList();
    long physicalBytes = StoredTable.knownBytes(tables, StoredBytes::physical);
    return finding
        .onTables(names)
        .restingOn(Premise.untouched(names))
        .watching(WatchedSpend.Kind.STORAGE, names)
        .atStake(finding.saving())
        .because(
            "No collected job read or changed %s in %s days.",
            tables.size() == 1 ? "it" : SharedPhrases.shortNames(names), days)
        .arithmetic(
            "%s of logical data, billed on %s bytes = %s, %s",
            Formats.bytes(StoredTable.knownBytes(tables, StoredBytes::logical)),
            String.valueOf(tables.get(0).model()).toLowerCase(Locale.ROOT),
            context.money(finding.saving()),
            when)
        .assuming(context.inputs().visibility().caveat(days))
        .risk(costOfDeleting(context, tables.get(0), physicalBytes, finding.saving()));
  }

  /**
   * The warning that deleted bytes are billed for a while yet; empty under logical billing.
   *
   * @param table one in the dataset that they are deleted from
   * @param now what they cost a month
   */
  static String costOfDeleting(
      RuleContext context, StoredTable table, long physicalBytes, @Nullable BigDecimal now) {
    if (table.model() != BillingModel.PHYSICAL) {
      return "";
    }
    DatasetOptions options =
        requireNonNullElse(
            context.inputs().tables().datasetOptions(table.dataset()), DatasetOptions.NONE);
    BigDecimal active =
        StoredTable.activePhysicalCost(context.inputs().pricing(), table.location(), physicalBytes);
    return "The dataset is on physical billing, so once deleted the bytes pay the active rate, %s a month against %s now, through time travel and fail-safe (up to %s days). The saving starts after that."
        .formatted(
            context.money(active),
            context.money(now),
            options.timeTravelHours() / 24 + FAIL_SAFE_DAYS);
  }

  /** The reason follows the table's name in the title. */
  static FindingBuilder dropOne(RuleContext context, StoredTable table, String reason, int days) {
    String title = "Drop " + SharedPhrases.shortName(table.name()) + ", " + reason;
    FindingBuilder finding = FindingBuilder.aboutTable(table.name(), title);
    return drop(context, finding, List.of(table), days, "once the snapshot has expired")
        .risk(
            "It may be kept for the law, for a yearly report or for a reader that we cannot see. Within "
                + SharedPhrases.UNDO_DAYS
                + " days, CREATE TABLE … CLONE of the snapshot brings it back; after that it is gone. Clones and snapshots of it start to pay for the data that they shared.")
        .fixUnless(
            DataLossRisks.ofSnapshot(context.inputs(), table),
            SharedPhrases.SNAPSHOT_FIRST + "drop the table.",
            GuardedScripts.drop(
                table,
                context.inputs().layout(table.name()),
                context.inputs().tables().options(table.name())));
  }
}
