package dev.querytab.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.catalog.DatasetOptions;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Traffic;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Identifiers;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A staging or scratch dataset in which old tables pile up. */
final class StagingNeverExpires implements Rule {
  private static final int MOST_STATEMENTS = 50;
  private static final Pattern STAGING = Pattern.compile("(?i)stag|stg");

  @Override
  public String title() {
    return "Staging data that never expires";
  }

  @Override
  public void check(Inquiry inquiry) {
    IdleTables.find(inquiry, IdleTables.SHORT_DAYS, IdleTables::isInScratchDataset).stream()
        .sorted(
            Comparator.comparing((StoredTable table) -> requireNonNull(table.cost())).reversed())
        .collect(Collectors.groupingBy(StoredTable::dataset, TreeMap::new, Collectors.toList()))
        .forEach(
            (dataset, idle) -> {
              DatasetOptions options = inquiry.evidence().catalog().datasets().get(dataset);
              if (options == null) {
                inquiry.couldNotCheck(dataset, Phrases.NO_DATASET_OPTIONS);
              } else {
                inquiry.found(draft(inquiry, dataset, idle, options));
              }
            });
  }

  private static Draft draft(
      Inquiry inquiry, String dataset, List<StoredTable> idle, DatasetOptions options) {
    Evidence evidence = inquiry.evidence();
    // In dbt's sense, "staging" tables and views are permanent, and a default would catch them when
    // next created.
    boolean anyLasting =
        STAGING.matcher(dataset.substring(dataset.lastIndexOf('.') + 1)).find()
            || evidence.tables().stream()
                .anyMatch(
                    table ->
                        table.dataset().equals(dataset)
                            && !table.deleted()
                            && isLasting(evidence, table));
    boolean setDefault = options.tableExpirationDays() == null && !anyLasting;
    List<StoredTable> listed = idle.stream().limit(MOST_STATEMENTS).toList();
    Stream<String> expiries =
        listed.stream()
            .map(
                table ->
                    "ALTER TABLE "
                        + Identifiers.quote(table.name())
                        + " SET OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL "
                        + Phrases.UNDO_DAYS
                        + " DAY));");
    Draft draft =
        new Draft(
                Subject.named(Subject.Kind.DATASET, dataset),
                "Let " + Formats.count(listed.size(), "old table") + " in " + dataset + " expire")
            .because(
                options.tableExpirationDays() == null
                    ? "Its name says that it is for staging or scratch work, but it has no default expiration."
                    : "Its default expiration does not reach tables that were made before it was set.");
    if (idle.size() > listed.size()) {
      draft.because(
          "Another "
              + Formats.count(idle.size() - listed.size(), "smaller table")
              + " are as idle, and not in the saving.");
    }
    return IdleTables.drop(inquiry, draft, listed, IdleTables.SHORT_DAYS, "once they have expired")
        .fix(
            "Have them expire in "
                + Phrases.UNDO_DAYS
                + " days; until then, setting the expiration to NULL undoes it."
                + (setDefault
                    ? " The last statement does the same for new tables."
                    : anyLasting
                        ? " Give the dataset a default_table_expiration_days only if none of its tables and views is meant to last."
                        : ""),
            Stream.concat(
                    expiries,
                    setDefault
                        ? Stream.of(
                            "ALTER SCHEMA "
                                + Identifiers.quote(dataset)
                                + " SET OPTIONS (default_table_expiration_days = "
                                + Phrases.UNDO_DAYS
                                + ");")
                        : Stream.empty())
                .collect(Collectors.joining("\n")))
        .risk(
            "An expired table is gone once time travel has passed, and one may have a reader that we cannot see."
                + (setDefault
                    ? " New views in the dataset expire too, and renaming an older table there can delete it at once."
                    : "")
                + " "
                + Phrases.METADATA_EDIT);
  }

  private static boolean isLasting(Evidence evidence, StoredTable table) {
    Traffic.Writes writes = evidence.traffic().writes(table.name());
    return evidence.traffic().readSince(table.name(), evidence.daysAgo(IdleTables.SHORT_DAYS))
        && (table.olderThan(IdleTables.SHORT_DAYS) || (writes != null && writes.days().size() > 1));
  }
}
