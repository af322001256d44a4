package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Identifiers;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.evidence.TableAccess;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A staging or scratch dataset in which old tables pile up. */
final class StagingNeverExpires implements SavingsRule {
  private static final int MOST_STATEMENTS = 50;
  private static final Pattern STAGING = Pattern.compile("(?i)stag|stg");

  @Override
  public String title() {
    return "Staging data that never expires";
  }

  @Override
  public void check(RuleContext context) {
    IdleTables.find(context, IdleTables.SHORT_DAYS, IdleTables::isInScratchDataset).stream()
        .sorted(
            Comparator.comparing((StoredTable table) -> requireNonNull(table.cost())).reversed())
        .collect(Collectors.groupingBy(StoredTable::dataset, TreeMap::new, Collectors.toList()))
        .forEach(
            (dataset, idle) -> {
              DatasetOptions options = context.inputs().catalog().datasets().get(dataset);
              if (options == null) {
                context.couldNotCheck(dataset, SharedPhrases.NO_DATASET_OPTIONS);
              } else {
                context.found(draft(context, dataset, idle, options));
              }
            });
  }

  private static FindingBuilder draft(
      RuleContext context, String dataset, List<StoredTable> idle, DatasetOptions options) {
    RuleInputs inputs = context.inputs();
    // In dbt's sense, "staging" tables and views are permanent, and a default would catch them when
    // next created.
    boolean anyLasting =
        STAGING.matcher(dataset.substring(dataset.lastIndexOf('.') + 1)).find()
            || inputs.tables().stream()
                .anyMatch(
                    table ->
                        table.dataset().equals(dataset)
                            && !table.deleted()
                            && isLasting(inputs, table));
    boolean setDefault = options.tableExpirationDays() == null && !anyLasting;
    List<StoredTable> listed = idle.stream().limit(MOST_STATEMENTS).toList();
    Stream<String> expiries =
        listed.stream()
            .map(
                table ->
                    "ALTER TABLE "
                        + Identifiers.quote(table.name())
                        + " SET OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL "
                        + SharedPhrases.UNDO_DAYS
                        + " DAY));");
    FindingBuilder draft =
        new FindingBuilder(
                FindingSubject.named(FindingSubject.Kind.DATASET, dataset),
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
    return IdleTables.drop(context, draft, listed, IdleTables.SHORT_DAYS, "once they have expired")
        .fix(
            "Have them expire in "
                + SharedPhrases.UNDO_DAYS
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
                                + SharedPhrases.UNDO_DAYS
                                + ");")
                        : Stream.empty())
                .collect(Collectors.joining("\n")))
        .risk(
            "An expired table is gone once time travel has passed, and one may have a reader that we cannot see."
                + (setDefault
                    ? " New views in the dataset expire too, and renaming an older table there can delete it at once."
                    : "")
                + " "
                + SharedPhrases.METADATA_EDIT);
  }

  private static boolean isLasting(RuleInputs inputs, StoredTable table) {
    TableAccess.Writes writes = inputs.access().writes(table.name());
    return inputs.access().readSince(table.name(), inputs.daysAgo(IdleTables.SHORT_DAYS))
        && (table.olderThan(IdleTables.SHORT_DAYS) || (writes != null && writes.days().size() > 1));
  }
}
