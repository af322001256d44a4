package dev.querytab.savings.rules;

import dev.querytab.analysis.storagecost.BillingModelAdvice;
import dev.querytab.analysis.storagecost.StorageReport;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.StoredTable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A dataset that would be cheaper on the other billing model. */
final class StorageBillingModel implements SavingsRule {
  @Override
  public String title() {
    return "Datasets on the dearer billing model";
  }

  @Override
  public void check(RuleContext context) {
    Map<String, List<StoredTable>> byDataset =
        context.tables().stream().collect(Collectors.groupingBy(StoredTable::dataset));
    for (StorageReport.Dataset dataset : context.inputs().storage().datasets()) {
      BillingModelAdvice advice = dataset.advice();
      String name = dataset.now().name();
      BillingModel model = dataset.now().model();
      if (advice.verdict() == BillingModelAdvice.Verdict.COULD_NOT_CHECK) {
        context.couldNotCheck(name, "the Storage page says what is missing");
      } else if (advice.verdict() == BillingModelAdvice.Verdict.SWITCH && model != null) {
        List<StoredTable> tables = byDataset.getOrDefault(name, List.of());
        String other = model.other().name().toLowerCase(Locale.ROOT);
        FindingBuilder finding =
            FindingBuilder.about(
                    FindingSubject.Kind.DATASET,
                    name,
                    "Switch " + name + " to " + other + " storage billing")
                .onTables(tables.stream().map(StoredTable::name).toList())
                .watching(WatchedSpend.Kind.STORAGE_MODEL, Set.of(name))
                .atStake(dataset.cost())
                .because(advice.reason())
                .arithmetic(
                    "%s now − %s under %s billing = %s",
                    context.money(dataset.cost()),
                    context.money(dataset.costs().under(model.other())),
                    other,
                    context.money(advice.saving()))
                .assuming(
                    "Its sizes stay as on "
                        + Formats.day(dataset.now().day())
                        + ". Physical cost includes time travel and fail-safe.")
                .fix(
                    "Change the dataset's billing model. Queries cost the same either way.",
                    advice.statement())
                .risk(
                    BillingModelAdvice.LOCK_WARNING
                        + (model == BillingModel.LOGICAL
                            ? " Under physical billing, a large rewrite or deletion is paid for until it leaves time travel and fail-safe."
                            : ""));
        for (StoredTable table : tables) {
          Optional.ofNullable(table.costs().savingFrom(model))
              .ifPresent(saving -> finding.saves(SavingClaim.on(table, saving)));
        }
        context.found(finding.saves(SavingClaim.onBillingOf(name)));
      }
    }
  }
}
