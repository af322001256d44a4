package dev.querytab.savings.rules;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A dataset on physical billing that pays for a longer time travel window than it needs. */
final class LongTimeTravel extends DatasetRule {
  private static final int SHORTEST_HOURS = 48;

  /** The bytes are those that its tables keep in time travel week after week. */
  private record Dataset(
      String datasetName, String location, @Nullable BillingModel model, @Nullable Long bytes) {}

  @Override
  public String title() {
    return "Time travel that costs real money";
  }

  @Override
  public void check(RuleContext context) {
    if (!context.hasTables()) {
      return;
    }
    List<Change> changes = new ArrayList<>();
    for (Dataset dataset :
        context.inputs().session().query("savings/rules/time-travel").mapTo(Dataset.class).list()) {
      String name = dataset.datasetName();
      if (dataset.model() == null) {
        context.couldNotCheck(name, SharedPhrases.NO_COST);
        continue;
      }
      DatasetOptions options = context.datasetOptions(name);
      if (options == null || options.timeTravelHours() <= SHORTEST_HOURS) {
        continue;
      }
      BigDecimal cost =
          StoredTable.activePhysicalCost(
              context.inputs().pricing(), dataset.location(), dataset.bytes());
      if (cost == null) {
        context.couldNotCheck(name, "its time-travel bytes or their price are unknown");
      } else {
        changes.add(shorten(context, name, options.timeTravelHours(), dataset.bytes(), cost));
      }
    }
    report(context, changes, true);
  }

  private static Change shorten(
      RuleContext context, String dataset, int hours, @Nullable Long bytes, BigDecimal cost) {
    BigDecimal saving = Amounts.prorate(cost, hours - SHORTEST_HOURS, hours);
    FindingBuilder finding =
        FindingBuilder.about(
                FindingSubject.Kind.DATASET,
                dataset,
                "Shorten time travel on " + dataset + " to two days")
            .watching(WatchedSpend.Kind.TIME_TRAVEL, Set.of(dataset))
            .atStake(cost)
            .because(
                "It is on physical billing, and keeps %s hours of old versions: at least %s in every snapshot of the last 30 days, and for over a week running.",
                hours, Formats.bytes(bytes))
            .arithmetic(
                "%s of time travel × %s/%s hours = %s",
                context.money(cost), hours - SHORTEST_HOURS, hours, context.money(saving))
            .assuming(
                "Its data is replaced at an even pace. Fail-safe, which is always seven days, costs the same as before.")
            .fix(
                "Set the window to the shortest that Google allows.",
                SharedPhrases.setOption(
                    "SCHEMA", dataset, "max_time_travel_hours = " + SHORTEST_HOURS))
            .risk(
                "Versions older than two days are lost at once, and a longer window does not bring them back. A table that is dropped or spoiled on a Friday can no longer be restored on the Monday, except by Google's support from fail-safe.");
    return new Change(
        dataset,
        saving,
        finding,
        table -> {
          BigDecimal ofTable =
              StoredTable.activePhysicalCost(
                  context.inputs().pricing(), table.location(), table.recurringTimeTravel());
          return ofTable == null ? null : Amounts.prorate(ofTable, hours - SHORTEST_HOURS, hours);
        });
  }
}
