package dev.querytab.analysis.storagecost;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each dataset in its project's newest snapshot, costliest first. */
public record StorageReport(List<Dataset> datasets, List<String> notes) {
  /** A dataset with its monthly costs. */
  public record Dataset(DatasetDay now, BillingModelCosts costs, BillingModelAdvice advice) {
    public @Nullable BigDecimal cost() {
      return costs.under(now.model());
    }
  }

  /**
   * A table with its monthly costs.
   *
   * @param costs unknown for a clone or a snapshot
   */
  public record Table(
      DatasetDay dataset,
      String name,
      @Nullable String type,
      boolean deleted,
      StoredBytes bytes,
      BillingModelCosts costs) {}

  /** Of the datasets whose model and price are known; null if there are none. */
  public @Nullable BigDecimal cost() {
    return sum(datasets.stream().map(Dataset::cost));
  }

  public String headline(Formats formats) {
    BigDecimal cost = cost();
    if (cost != null) {
      BigDecimal saving = saving();
      return "Storage costs "
          + formats.money(cost)
          + " a month."
          + (saving == null || saving.signum() == 0
              ? ""
              : " Switching billing models would save " + formats.money(saving) + ".");
    }
    BigDecimal logical = sum(datasets.stream().map(dataset -> dataset.costs().logical()));
    BigDecimal physical = sum(datasets.stream().map(dataset -> dataset.costs().physical()));
    if (logical == null && physical == null) {
      return "The cost of storage is unknown.";
    }
    return "Storage costs "
        + formats.money(logical)
        + " a month under logical billing and "
        + formats.money(physical)
        + " under physical; which applies is unknown.";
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
            .anyMatch(
                dataset ->
                    dataset.advice().verdict() != BillingModelAdvice.Verdict.COULD_NOT_CHECK);
    return anyChecked
        ? requireNonNullElse(
            sum(datasets.stream().map(dataset -> dataset.advice().saving())), BigDecimal.ZERO)
        : null;
  }

  private static @Nullable BigDecimal sum(Stream<@Nullable BigDecimal> amounts) {
    return amounts.filter(Objects::nonNull).reduce(BigDecimal::add).orElse(null);
  }
}
