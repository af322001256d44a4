package dev.querytab.savings.rules;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;

/** A dataset on physical billing that pays for a longer time travel window than it needs. */
final class LongTimeTravel implements SavingsRule {
  private static final int SHORTEST_HOURS = 48;

  @Override
  public String title() {
    return "Time travel that costs real money";
  }

  @Override
  public void check(RuleContext context) {
    context.tables().stream()
        .filter(table -> table.model() == null && table.isBaseTable())
        .forEach(table -> context.couldNotCheck(table.dataset(), SharedPhrases.NO_COST));
    context.forEachDataset(
        context.tables().stream()
            .filter(table -> table.model() == BillingModel.PHYSICAL && table.isBaseTable())
            .toList(),
        (tables, options) -> examine(context, tables, options.timeTravelHours()));
  }

  private static void examine(RuleContext context, List<StoredTable> tables, int hours) {
    if (hours <= SHORTEST_HOURS) {
      return;
    }
    String dataset = tables.get(0).dataset();
    FindingBuilder finding =
        FindingBuilder.about(
                FindingSubject.Kind.DATASET,
                dataset,
                "Shorten time travel on " + dataset + " to two days")
            .onTables(tables.stream().map(StoredTable::name).toList())
            .watching(WatchedSpend.Kind.TIME_TRAVEL, Set.of(dataset));
    BigDecimal cost = BigDecimal.ZERO;
    long bytes = 0;
    for (StoredTable table : tables) {
      Long recurring = table.recurringTimeTravel();
      BigDecimal ofTable = table.activePhysicalCost(context.inputs().pricing(), recurring);
      if (recurring == null || ofTable == null) {
        context.couldNotCheck(dataset, "its time-travel bytes or their price are unknown");
        return;
      }
      bytes += recurring;
      cost = cost.add(ofTable);
      finding.saves(SavingClaim.on(table, Amounts.prorate(ofTable, hours - SHORTEST_HOURS, hours)));
    }
    context.found(
        finding
            .saves(SavingClaim.onBillingOf(dataset))
            .atStake(cost)
            .because(
                "It is on physical billing, and keeps %s hours of old versions: at least %s in every snapshot of the last 30 days, and for over a week running.",
                hours, Formats.bytes(bytes))
            .arithmetic(
                "%s of time travel × %s/%s hours = %s",
                context.money(cost), hours - SHORTEST_HOURS, hours, context.money(finding.saving()))
            .assuming(
                "Its data is replaced at an even pace. Fail-safe, which is always seven days, costs the same as before.")
            .fix(
                "Set the window to the shortest that Google allows.",
                SharedPhrases.setOption(
                    "SCHEMA", dataset, "max_time_travel_hours = " + SHORTEST_HOURS))
            .risk(
                "Versions older than two days are lost at once, and a longer window does not bring them back. A table that is dropped or spoiled on a Friday can no longer be restored on the Monday, except by Google's support from fail-safe."));
  }
}
