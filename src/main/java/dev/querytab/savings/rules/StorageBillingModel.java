package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.storagecost.BillingModelAdvice;
import dev.querytab.analysis.storagecost.StorageReport;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.format.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A dataset that would be cheaper on the other billing model. */
final class StorageBillingModel extends DatasetRule {
  @Override
  public String title() {
    return "Datasets on the more expensive billing model";
  }

  @Override
  public void check(RuleContext context) {
    if (!context.hasTables()) {
      return;
    }
    List<Change> changes = new ArrayList<>();
    for (StorageReport.Dataset dataset : context.inputs().storage().datasets()) {
      BillingModelAdvice advice = dataset.advice();
      String name = dataset.now().name();
      BillingModel model = dataset.now().model();
      if (advice.verdict() == BillingModelAdvice.Verdict.COULD_NOT_CHECK) {
        context.couldNotCheck(name, "the Storage page says what is missing");
      } else if (advice.verdict() == BillingModelAdvice.Verdict.SWITCH && model != null) {
        String other = model.other().name().toLowerCase(Locale.ROOT);
        FindingBuilder finding =
            FindingBuilder.about(
                    FindingSubject.Kind.DATASET,
                    name,
                    "Switch " + name + " to " + other + " storage billing")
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
        changes.add(
            new Change(
                name,
                requireNonNull(advice.saving()),
                finding,
                table -> table.costs().savingFrom(model)));
      }
    }
    report(context, changes, false);
  }
}
