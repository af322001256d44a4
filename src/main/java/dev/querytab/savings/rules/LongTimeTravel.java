package dev.querytab.savings.rules;

import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Identifiers;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A dataset on physical billing that pays for more time travel than it need. */
final class LongTimeTravel implements SavingsRule {
  private static final int SHORTEST_HOURS = 48;

  @Override
  public String title() {
    return "Time travel that costs real money";
  }

  @Override
  public void check(RuleContext context) {
    context.tables().stream()
        .filter(table -> table.model() == null && table.isPlain())
        .forEach(table -> context.couldNotCheck(table.dataset(), SharedPhrases.NO_COST));
    context.tables().stream()
        .filter(table -> table.model() == BillingModel.PHYSICAL && table.isPlain())
        .collect(Collectors.groupingBy(StoredTable::dataset, TreeMap::new, Collectors.toList()))
        .forEach(
            (dataset, tables) -> {
              DatasetOptions options = context.inputs().catalog().datasets().get(dataset);
              if (options == null) {
                context.couldNotCheck(dataset, SharedPhrases.NO_DATASET_OPTIONS);
              } else if (options.timeTravelHours() > SHORTEST_HOURS) {
                examine(context, dataset, tables, options.timeTravelHours());
              }
            });
  }

  private static void examine(
      RuleContext context, String dataset, List<StoredTable> tables, int hours) {
    FindingBuilder draft =
        new FindingBuilder(
                FindingSubject.named(FindingSubject.Kind.DATASET, dataset),
                "Shorten time travel on " + dataset + " to two days")
            .onTables(tables.stream().map(StoredTable::name).toList())
            .metered(new WatchedSpend(WatchedSpend.Kind.TIME_TRAVEL, Set.of(dataset)));
    BigDecimal cost = BigDecimal.ZERO;
    long bytes = 0;
    for (StoredTable table : tables) {
      Long least = table.leastTimeTravel();
      BigDecimal ofTable = table.activePhysicalCost(context.inputs().session().pricing(), least);
      if (least == null || ofTable == null) {
        context.couldNotCheck(dataset, "its time-travel bytes or their price are unknown");
        return;
      }
      bytes += least;
      cost = cost.add(ofTable);
      draft.saves(
          SavingClaim.on(
              table,
              ofTable
                  .multiply(BigDecimal.valueOf(hours - SHORTEST_HOURS))
                  .divide(BigDecimal.valueOf(hours), MathContext.DECIMAL64)));
    }
    context.found(
        draft
            .saves(SavingClaim.onBillingOf(dataset))
            .atStake(cost)
            .because(
                "It is on physical billing, and keeps "
                    + hours
                    + " hours of old versions: at least "
                    + Formats.bytes(bytes)
                    + " in every snapshot of the last 30 days, and for over a week running.")
            .sum(
                context.money(cost)
                    + " of time travel × "
                    + (hours - SHORTEST_HOURS)
                    + "/"
                    + hours
                    + " hours = "
                    + context.money(draft.saving()))
            .assuming(
                "Its data is replaced at an even pace. Fail-safe, which is always seven days, costs the same as before.")
            .fix(
                "Set the window to the shortest that Google allows.",
                "ALTER SCHEMA "
                    + Identifiers.quote(dataset)
                    + " SET OPTIONS (max_time_travel_hours = "
                    + SHORTEST_HOURS
                    + ");")
            .risk(
                "Versions older than two days are lost at once, and a longer window does not bring them back. A table that is dropped or spoiled on a Friday can no longer be restored on the Monday, except by Google's support from fail-safe."));
  }
}
