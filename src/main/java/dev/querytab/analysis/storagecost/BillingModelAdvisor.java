package dev.querytab.analysis.storagecost;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.Datasets;
import dev.querytab.model.facts.Location;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Identifiers;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recommends the other billing model only where the saving is large enough and has lasted. */
record BillingModelAdvisor(Pricing pricing, Formats formats) {
  private static final BigDecimal MIN_SAVING_USD = new BigDecimal("5");
  private static final BigDecimal MIN_SHARE = new BigDecimal("0.10");
  private static final int LOCK_DAYS = 14;

  BillingModelAdvice advise(DatasetHistory history, BillingModelCosts costs) {
    DatasetDay now = history.now();
    if (Datasets.isTemporary(now.dataset())) {
      return stay("BigQuery's own dataset for temporary tables.");
    }
    // Logical is the default, so it is what a dataset of unknown model most likely has.
    BillingModel model = requireNonNullElse(now.model(), BillingModel.LOGICAL);
    BigDecimal saving = costs.savingFrom(model);
    if (saving == null) {
      return couldNotCheck(whyUnpriced(now), null);
    }
    if (now.bytes().failSafe() == null) {
      return couldNotCheck(
          "Fail-safe bytes were not exported, so the physical cost is a lower bound.", null);
    }
    String objection = objection(history, costs, model, saving);
    if (now.model() == null) {
      String unknown = "Its present model is unknown. If it is logical, the default: ";
      String saves = "physical saves " + formats.money(saving) + " a month." + withoutProject(now);
      return objection != null
          ? couldNotCheck(unknown + objection, null)
          : couldNotCheck(unknown + saves, statement(now, model.other()));
    }
    if (objection != null) {
      return stay(objection);
    }
    String evidence =
        history.snapshots() == 1
            ? "the only snapshot so far"
            : "all " + history.snapshots() + " snapshots since " + Formats.day(history.firstDay());
    String other = model == BillingModel.LOGICAL ? "Physical" : "Logical";
    String reason =
        other
            + " billing is cheaper in "
            + evidence
            + "."
            + lockNote(history)
            + withoutProject(now);
    return new BillingModelAdvice(
        BillingModelAdvice.Verdict.SWITCH, reason, saving, statement(now, model.other()));
  }

  /** Why not to switch; null if there is no reason. */
  private @Nullable String objection(
      DatasetHistory history, BillingModelCosts costs, BillingModel model, BigDecimal saving) {
    DatasetDay now = history.now();
    if (saving.signum() <= 0) {
      return "Already on the cheaper model.";
    }
    BigDecimal minimum = MIN_SAVING_USD.multiply(pricing.terms().perUsd());
    if (saving.compareTo(minimum) < 0
        || saving.compareTo(requireNonNull(costs.under(model)).multiply(MIN_SHARE)) < 0) {
      return "The saving is under %s a month or 10%%, too little for a 14-day lock."
          .formatted(formats.money(minimum));
    }
    if (history.losses() > 0) {
      return "The cheaper model flips: switching would have cost more in %s of %s snapshots."
          .formatted(history.losses(), history.snapshots());
    }
    BigDecimal onCopies =
        BillingModelCosts.of(pricing, now.location(), now.copyBytes()).savingFrom(model);
    if (onCopies == null || saving.add(onCopies).signum() <= 0) {
      return "Its clones and snapshots, whose billed size is unknown, could undo the saving.";
    }
    return null;
  }

  private static String lockNote(DatasetHistory history) {
    LocalDate free = history.switchedOn() == null ? null : history.switchedOn().plusDays(LOCK_DAYS);
    return free != null && free.isAfter(history.now().day())
        ? " Its model changed lately, so it may be locked until " + Formats.day(free) + "."
        : "";
  }

  private String whyUnpriced(DatasetDay now) {
    if (now.tables() == 0) {
      return "It holds only clones and snapshots, whose billed size TABLE_STORAGE does not show.";
    }
    List<String> settings =
        Arrays.stream(Sku.values())
            .filter(sku -> sku.key().endsWith("gib-month"))
            .filter(sku -> pricing.prices().find(now.location(), sku).isEmpty())
            .map(sku -> sku.setting(now.location()))
            .toList();
    return settings.isEmpty()
        ? "Its logical or physical bytes were not exported."
        : "There is no storage price for %s. Set %s."
            .formatted(Location.display(now.location()), String.join(", ", settings));
  }

  private static String withoutProject(DatasetDay dataset) {
    return dataset.project() == null
        ? " For the statement, import its sizes again with --project."
        : "";
  }

  /** Null without the project, since it could alter another project's dataset of that name. */
  private static @Nullable String statement(DatasetDay dataset, BillingModel model) {
    if (dataset.project() == null) {
      return null;
    }
    return "ALTER SCHEMA %s SET OPTIONS (storage_billing_model = '%s');"
        .formatted(Identifiers.quote(dataset.name()), model);
  }

  private static BillingModelAdvice stay(String reason) {
    return new BillingModelAdvice(BillingModelAdvice.Verdict.STAY, reason, null, null);
  }

  private static BillingModelAdvice couldNotCheck(String reason, @Nullable String statement) {
    return new BillingModelAdvice(
        BillingModelAdvice.Verdict.COULD_NOT_CHECK, reason, null, statement);
  }
}
