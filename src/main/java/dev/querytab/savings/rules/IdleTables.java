package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the tables that nothing reads or writes, for the rules that propose to drop them. */
final class IdleTables {
  /** How long a copy or a scratch table must be idle, which is less than for a real table. */
  static final int SHORT_DAYS = 30;

  private static final int FAIL_SAFE_DAYS = 7;

  private static final Pattern COPY =
      Pattern.compile(
          "(?i)(^|_)(backup|bak|bkp|bck|old|copy|tmp|temp|scratch|delete_?me)\\d*(_|$)");
  private static final Pattern SCRATCH =
      Pattern.compile("(?i)(^|_)(tmp|temp|scratch|staging|stage|stg|sandbox)\\d*(_|$)");
  private static final Pattern SHARD =
      Pattern.compile("(.+?)((?:19|20)\\d\\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\\d|3[01]))");

  private IdleTables() {}

  static boolean isCopy(StoredTable table) {
    return COPY.matcher(table.shortName()).find();
  }

  static boolean isInScratchDataset(StoredTable table) {
    return SCRATCH.matcher(table.datasetId()).find();
  }

  /** The table's full name without the date that ends it; null if it ends in no date. */
  static @Nullable String shardPrefix(StoredTable table) {
    Matcher shard = SHARD.matcher(table.shortName());
    return shard.matches() ? table.dataset() + "." + shard.group(1) : null;
  }

  /** The tables that pass the test, have no expiry, and were not read or changed in these days. */
  static List<StoredTable> find(RuleContext context, int days, Predicate<StoredTable> test) {
    RuleInputs inputs = context.inputs();
    List<StoredTable> candidates = new ArrayList<>();
    for (StoredTable table : context.tables()) {
      if (!table.isBaseTable()
          || !test.test(table)
          || table.resizedWithin(days)
          || inputs.isStreamedInto(table.name())) {
        continue;
      }
      if (table.olderThan(days)) {
        candidates.add(table);
      } else if (table.created() == null) {
        context.couldNotCheck(table.dataset(), "the age of some of its tables is unknown");
      }
    }
    if (candidates.isEmpty() || !context.seesReads(days)) {
      return List.of();
    }
    List<StoredTable> idle = new ArrayList<>();
    for (StoredTable table : candidates) {
      TableOptions options = inputs.catalog().options().get(table.name());
      // Any known read counts, even one from before the days in question.
      if (!inputs.access().reads(table.name()).isEmpty()
          || inputs.access().writtenSince(table.name(), inputs.daysAgo(days))
          || (options != null && options.expiresAt() != null)) {
        continue;
      }
      if (!inputs.visibility().covers(table)) {
        context.couldNotCheck(table.dataset(), SharedPhrases.NOT_COLLECTED);
      } else if (!Objects.equals(table.bytes().activeLogical(), 0L)
          && table.firstSeen().isAfter(table.day().minusDays(days))) {
        // Streams and transfers write without a job.
        context.couldNotCheck(
            table.dataset(),
            "some of its data changed in the last 90 days, and there are too few snapshots to tell when");
      } else if (options == null && mayBeSetToExpire(inputs, table)) {
        context.couldNotCheck(table.dataset(), SharedPhrases.NO_OPTIONS);
      } else if (table.cost() == null) {
        context.couldNotCheck(table.dataset(), SharedPhrases.NO_COST);
      } else {
        idle.add(table);
      }
    }
    return idle;
  }

  /** A table older than its dataset's default expiration cannot be subject to it. */
  private static boolean mayBeSetToExpire(RuleInputs inputs, StoredTable table) {
    DatasetOptions defaults = inputs.catalog().datasets().get(table.dataset());
    return defaults != null
        && defaults.tableExpirationDays() != null
        && table.ageDays() <= defaults.tableExpirationDays();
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
        .watching(WatchedSpend.Kind.STORAGE, names)
        .atStake(finding.saving())
        .because(
            "No job that we have read or changed %s in %s days.",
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
        context.inputs().catalog().datasets().getOrDefault(table.dataset(), DatasetOptions.NONE);
    BigDecimal active = table.activePhysicalCost(context.inputs().pricing(), physicalBytes);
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
            GuardedScripts.drop(context.inputs().catalog(), table));
  }
}
