package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A staging or scratch dataset in which old tables pile up. */
final class StagingNeverExpires implements SavingsRule {
  private static final int MAX_STATEMENTS = 50;
  private static final Pattern STAGING = Pattern.compile("(?i)stag|stg");

  /** A dataset's costliest idle tables. There are so many piles in all. */
  private record Pile(
      String datasetName, List<String> costliest, boolean anyPermanent, int piles) {}

  @Override
  public String title() {
    return "Staging data that never expires";
  }

  @Override
  public void check(RuleContext context) {
    Map<String, Integer> idle = new HashMap<>();
    for (IdleTables.Count count :
        IdleTables.find(context, IdleTables.SHORT_DAYS, IdleTables.Purpose.SCRATCH)) {
      if (context.datasetOptions(count.dataset()) != null) {
        idle.merge(count.dataset(), count.tables(), Integer::sum);
      }
    }
    if (idle.isEmpty()) {
      return;
    }
    RuleInputs inputs = context.inputs();
    List<Pile> piles =
        inputs
            .access()
            .query("savings/rules/idle-piles")
            .bindArray("datasets", String.class, idle.keySet())
            .bind("tables", MAX_STATEMENTS)
            .bind("minimum", context.roughMinimum())
            .bind("days", IdleTables.SHORT_DAYS)
            .bind("since", inputs.daysAgo(IdleTables.SHORT_DAYS))
            .bind("piles", context.room())
            .mapTo(Pile.class)
            .list();
    context.leaveOut(piles.isEmpty() ? 0 : piles.get(0).piles() - piles.size());
    inputs.tables().expect(piles.stream().flatMap(pile -> pile.costliest().stream()).toList());
    for (Pile pile : piles) {
      context.found(describe(context, pile, requireNonNull(idle.get(pile.datasetName()))));
    }
  }

  private static FindingBuilder describe(RuleContext context, Pile pile, int idle) {
    String dataset = pile.datasetName();
    DatasetOptions options = requireNonNull(context.datasetOptions(dataset));
    List<StoredTable> listed =
        pile.costliest().stream()
            .map(name -> requireNonNull(context.inputs().table(name)))
            .toList();
    // dbt's "staging" tables and views are permanent, and a default would catch them when rebuilt.
    boolean anyPermanent = STAGING.matcher(listed.get(0).datasetId()).find() || pile.anyPermanent();
    boolean setDefault = options.tableExpirationDays() == null && !anyPermanent;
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
    if (idle > listed.size()) {
      finding.because(
          "Another "
              + Formats.count(idle - listed.size(), "smaller table")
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
}
