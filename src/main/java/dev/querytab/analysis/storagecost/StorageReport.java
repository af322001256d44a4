package dev.querytab.analysis.storagecost;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each dataset in its project's newest snapshot, costliest first. */
public record StorageReport(List<Dataset> datasets, List<String> notes) {
  /** The costs are for a month. */
  public record Dataset(DatasetDay now, BillingModelCosts costs, BillingModelAdvice advice) {
    public @Nullable BigDecimal cost() {
      return costs.under(now.model());
    }
  }

  /** A table with its monthly costs, which are unknown for a clone or a snapshot. */
  public record Table(
      DatasetDay dataset,
      String name,
      @Nullable String type,
      boolean deleted,
      StoredBytes bytes,
      BillingModelCosts costs) {}

  /** Of the datasets whose model and price are known; null if there are none. */
  public @Nullable BigDecimal cost() {
    return Amounts.sumOrNull(datasets, Dataset::cost);
  }

  public String headline(Formats formats) {
    BigDecimal cost = cost();
    if (cost != null) {
      BigDecimal saving = saving();
      String sentence = "Storage costs " + formats.money(cost) + " a month.";
      return saving == null || saving.signum() == 0
          ? sentence
          : sentence + " Switching billing models would save " + formats.money(saving) + ".";
    }
    BigDecimal logical = Amounts.sumOrNull(datasets, dataset -> dataset.costs().logical());
    BigDecimal physical = Amounts.sumOrNull(datasets, dataset -> dataset.costs().physical());
    if (logical == null && physical == null) {
      return "The cost of storage is unknown.";
    }
    return "Storage costs %s a month under logical billing and %s under physical; which applies is unknown."
        .formatted(formats.money(logical), formats.money(physical));
  }

  /** Largest saving first. */
  public List<Dataset> recommended() {
    return datasets.stream()
        .filter(dataset -> dataset.advice().saving() != null)
        .sorted(
            Comparator.comparing((Dataset dataset) -> requireNonNull(dataset.advice().saving()))
                .reversed())
        .toList();
  }

  /** From the recommended switches; null if no dataset could be checked. */
  public @Nullable BigDecimal saving() {
    boolean anyChecked =
        datasets.stream()
            .map(dataset -> dataset.advice().verdict())
            .anyMatch(verdict -> verdict != BillingModelAdvice.Verdict.COULD_NOT_CHECK);
    return anyChecked ? Amounts.sum(datasets, dataset -> dataset.advice().saving()) : null;
  }
}
