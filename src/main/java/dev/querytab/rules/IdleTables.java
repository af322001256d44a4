package dev.querytab.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.catalog.DatasetOptions;
import dev.querytab.catalog.TableOptions;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.StoredTable;
import dev.querytab.ledger.BillingModel;
import dev.querytab.ledger.Formats;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which tables nothing has touched, for the rules that propose dropping them. */
final class IdleTables {
  /** A copy or a scratch table is forgotten sooner than a real one. */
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

  /** Its whole name without the date that ends it; null if none does. */
  static @Nullable String shardPrefix(StoredTable table) {
    Matcher shard = SHARD.matcher(table.shortName());
    return shard.matches() ? table.dataset() + "." + shard.group(1) : null;
  }

  /**
   * Those that pass the test, are not set to expire, and have been neither read nor changed in so
   * many days.
   */
  static List<StoredTable> find(Inquiry inquiry, int days, Predicate<StoredTable> test) {
    Evidence evidence = inquiry.evidence();
    List<StoredTable> candidates = new ArrayList<>();
    for (StoredTable table : inquiry.tables()) {
      if (!table.isPlain()
          || !test.test(table)
          || table.resizedWithin(days)
          || evidence.isStreamedInto(table.name())) {
        continue;
      }
      if (table.olderThan(days)) {
        candidates.add(table);
      } else if (table.created() == null) {
        inquiry.couldNotCheck(table.dataset(), "the age of some of its tables is unknown");
      }
    }
    if (candidates.isEmpty() || !inquiry.seesReads(days)) {
      return List.of();
    }
    List<StoredTable> idle = new ArrayList<>();
    for (StoredTable table : candidates) {
      TableOptions options = evidence.catalog().options().get(table.name());
      // Any read that we know of counts, however much older than the days that we vouch for.
      if (!evidence.traffic().reads(table.name()).isEmpty()
          || evidence.traffic().writtenSince(table.name(), evidence.daysAgo(days))
          || (options != null && options.expiresAt() != null)) {
        continue;
      }
      if (!evidence.sight().covers(table)) {
        inquiry.couldNotCheck(table.dataset(), Phrases.NOT_COLLECTED);
      } else if (!Objects.equals(table.bytes().activeLogical(), 0L)
          && table.firstSeen().isAfter(table.day().minusDays(days))) {
        // Streams and transfers write without a job.
        inquiry.couldNotCheck(
            table.dataset(),
            "some of its data changed in the last 90 days, and there are too few snapshots to tell when");
      } else if (options == null && mayBeSetToExpire(evidence, table)) {
        inquiry.couldNotCheck(table.dataset(), Phrases.NO_OPTIONS);
      } else if (table.cost() == null) {
        inquiry.couldNotCheck(table.dataset(), Phrases.NO_COST);
      } else {
        idle.add(table);
      }
    }
    return idle;
  }

  /** One that has outlived its dataset's default expiration is not under it. */
  private static boolean mayBeSetToExpire(Evidence evidence, StoredTable table) {
    DatasetOptions defaults = evidence.catalog().datasets().get(table.dataset());
    return defaults != null
        && defaults.tableExpirationDays() != null
        && ChronoUnit.DAYS.between(table.since(), table.day()) <= defaults.tableExpirationDays();
  }

  /** Claims all that the tables cost. */
  static Draft drop(Inquiry inquiry, Draft draft, List<StoredTable> tables, int days, String when) {
    tables.forEach(table -> draft.saves(Claim.on(table, requireNonNull(table.cost()))));
    List<String> names = tables.stream().map(StoredTable::name).toList();
    return draft
        .onTables(names)
        .stored(names)
        .atStake(draft.saving())
        .because(
            "No job that we have read or changed "
                + (tables.size() == 1
                    ? "it"
                    : Formats.some(names.stream().map(Phrases::brief).toList()))
                + " in "
                + days
                + " days.")
        .sum(
            Formats.bytes(
                    tables.stream()
                        .mapToLong(table -> requireNonNullElse(table.bytes().logical(), 0L))
                        .sum())
                + " of logical data, billed on "
                + String.valueOf(tables.get(0).model()).toLowerCase(Locale.ROOT)
                + " bytes = "
                + inquiry.money(draft.saving())
                + ", "
                + when)
        .assuming(inquiry.evidence().sight().limits(days))
        .risk(
            costOfDeleting(
                inquiry,
                tables.get(0),
                tables.stream()
                    .mapToLong(table -> requireNonNullElse(table.bytes().physical(), 0L))
                    .sum(),
                draft.saving()));
  }

  /**
   * The warning that deleted bytes are billed for a while yet; empty under logical billing.
   *
   * @param table one in the dataset that they are deleted from
   * @param now what they cost a month
   */
  static String costOfDeleting(
      Inquiry inquiry, StoredTable table, long physicalBytes, @Nullable BigDecimal now) {
    if (table.model() != BillingModel.PHYSICAL) {
      return "";
    }
    DatasetOptions options =
        inquiry.evidence().catalog().datasets().getOrDefault(table.dataset(), DatasetOptions.NONE);
    BigDecimal active =
        table.activePhysicalCost(inquiry.evidence().reading().pricing(), physicalBytes);
    return "The dataset is on physical billing, so once deleted the bytes pay the active rate, %s a month against %s now, through time travel and fail-safe (up to %s days). The saving starts after that."
        .formatted(
            inquiry.money(active),
            inquiry.money(now),
            options.timeTravelHours() / 24 + FAIL_SAFE_DAYS);
  }

  static Draft dropOne(Inquiry inquiry, StoredTable table, String title, int days) {
    return drop(
            inquiry,
            Draft.aboutTable(table.name(), title),
            List.of(table),
            days,
            "once the snapshot has expired")
        .risk(
            "It may be kept for the law, for a yearly report or for a reader that we cannot see. Within "
                + Phrases.UNDO_DAYS
                + " days, CREATE TABLE … CLONE of the snapshot brings it back; after that it is gone. Clones and snapshots of it start to pay for the data that they shared.")
        .fixUnless(
            Hazards.ofSnapshot(inquiry.evidence(), table),
            "Take a snapshot that expires in "
                + Phrases.UNDO_DAYS
                + " days, check it, then drop the table.",
            Scripts.drop(inquiry.evidence().catalog(), table));
  }
}
