package dev.querytab.savings.rules;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.evidence.TableAccess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** A staging or scratch dataset in which old tables pile up. */
final class StagingNeverExpires implements SavingsRule {
  private static final int MAX_STATEMENTS = 50;
  private static final Pattern STAGING = Pattern.compile("(?i)stag|stg");

  @Override
  public String title() {
    return "Staging data that never expires";
  }

  @Override
  public void check(RuleContext context) {
    context.forEachDataset(
        IdleTables.find(context, IdleTables.SHORT_DAYS, IdleTables::isInScratchDataset).stream()
            .sorted(Comparator.comparing(StoredTable::cost, Amounts.LARGEST_FIRST))
            .toList(),
        (idle, options) -> context.found(describe(context, idle, options)));
  }

  private static FindingBuilder describe(
      RuleContext context, List<StoredTable> idle, DatasetOptions options) {
    String dataset = idle.get(0).dataset();
    RuleInputs inputs = context.inputs();
    // dbt's "staging" tables and views are permanent, and a default would catch them when rebuilt.
    boolean anyPermanent =
        STAGING.matcher(idle.get(0).datasetId()).find()
            || inputs.tables().stream()
                .filter(table -> table.dataset().equals(dataset) && !table.deleted())
                .anyMatch(table -> isPermanent(inputs, table));
    boolean setDefault = options.tableExpirationDays() == null && !anyPermanent;
    List<StoredTable> listed = idle.stream().limit(MAX_STATEMENTS).toList();
    List<String> statements = new ArrayList<>();
    String expiry =
        "expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL %s DAY)"
            .formatted(SharedPhrases.UNDO_DAYS);
    listed.forEach(table -> statements.add(SharedPhrases.setOption("TABLE", table.name(), expiry)));
    if (setDefault) {
      statements.add(
          SharedPhrases.setOption(
              "SCHEMA", dataset, "default_table_expiration_days = " + SharedPhrases.UNDO_DAYS));
    }
    FindingBuilder finding =
        FindingBuilder.about(
                FindingSubject.Kind.DATASET,
                dataset,
                "Let " + Formats.count(listed.size(), "old table") + " in " + dataset + " expire")
            .because(
                options.tableExpirationDays() == null
                    ? "Its name says that it is for staging or scratch work, but it has no default expiration."
                    : "Its default expiration does not reach tables that were made before it was set.");
    if (idle.size() > listed.size()) {
      finding.because(
          "Another "
              + Formats.count(idle.size() - listed.size(), "smaller table")
              + " are as idle, and not in the saving.");
    }
    return IdleTables.drop(
            context, finding, listed, IdleTables.SHORT_DAYS, "once they have expired")
        .fix(
            "Have them expire in "
                + SharedPhrases.UNDO_DAYS
                + " days; until then, setting the expiration to NULL undoes it."
                + (setDefault
                    ? " The last statement does the same for new tables."
                    : anyPermanent
                        ? " Give the dataset a default_table_expiration_days only if none of its tables and views is meant to last."
                        : ""),
            String.join("\n", statements))
        .risk(
            "An expired table is gone once time travel has passed, and one may have a reader that we cannot see."
                + (setDefault
                    ? " New views in the dataset expire too, and renaming an older table there can delete it at once."
                    : "")
                + " "
                + SharedPhrases.METADATA_EDIT);
  }

  private static boolean isPermanent(RuleInputs inputs, StoredTable table) {
    TableAccess.Writes writes = inputs.access().writes(table.name());
    return inputs.access().readSince(table.name(), inputs.daysAgo(IdleTables.SHORT_DAYS))
        && (table.olderThan(IdleTables.SHORT_DAYS) || (writes != null && writes.days() > 1));
  }
}
