package dev.querytab.rules;

import dev.querytab.evidence.StoredTable;
import dev.querytab.ledger.BillingModel;
import dev.querytab.ledger.Formats;
import dev.querytab.storage.Advice;
import dev.querytab.storage.StorageReport;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A dataset that would be cheaper on the other billing model. */
final class StorageBillingModel implements Rule {
  @Override
  public String title() {
    return "Datasets on the dearer billing model";
  }

  @Override
  public void check(Inquiry inquiry) {
    Map<String, List<StoredTable>> byDataset =
        inquiry.tables().stream().collect(Collectors.groupingBy(StoredTable::dataset));
    for (StorageReport.Dataset dataset : inquiry.evidence().storage().datasets()) {
      Advice advice = dataset.advice();
      String name = dataset.now().name();
      BillingModel model = dataset.now().model();
      if (advice.verdict() == Advice.Verdict.COULD_NOT_CHECK) {
        inquiry.couldNotCheck(name, "the Storage page says what is missing");
      } else if (advice.verdict() == Advice.Verdict.SWITCH && model != null) {
        List<StoredTable> tables = byDataset.getOrDefault(name, List.of());
        String other = model.other().name().toLowerCase(Locale.ROOT);
        Draft draft =
            new Draft(
                    Subject.named(Subject.Kind.DATASET, name),
                    "Switch " + name + " to " + other + " storage billing")
                .onTables(tables.stream().map(StoredTable::name).toList())
                .metered(new Meter(Meter.Kind.STORAGE_MODEL, Set.of(name)))
                .atStake(dataset.cost())
                .because(advice.reason())
                .sum(
                    inquiry.money(dataset.cost())
                        + " now − "
                        + inquiry.money(dataset.costs().under(model.other()))
                        + " under "
                        + other
                        + " billing = "
                        + inquiry.money(advice.saving()))
                .assuming(
                    "Its sizes stay as on "
                        + Formats.day(dataset.now().day())
                        + ". Physical cost includes time travel and fail-safe.")
                .fix(
                    "Change the dataset's billing model. Queries cost the same either way.",
                    advice.statement())
                .risk(
                    Advice.LOCK_WARNING
                        + (model == BillingModel.LOGICAL
                            ? " Under physical billing, a large rewrite or deletion is paid for until it leaves time travel and fail-safe."
                            : ""));
        for (StoredTable table : tables) {
          Optional.ofNullable(table.costs().savingFrom(model))
              .ifPresent(saving -> draft.saves(Claim.on(table, saving)));
        }
        inquiry.found(draft.saves(Claim.onBillingOf(name)));
      }
    }
  }
}
