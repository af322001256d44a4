package dev.querytab.analysis.storagecost;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.PriceList;
import dev.querytab.pricing.Sku;
import dev.querytab.store.coverage.CollectionOmissions;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** Reports the sizes and monthly costs of datasets and tables, from the stored snapshots. */
public record StorageAnalysis(ReadSession session) {
  public record TableDay(LocalDate day, @Nullable Long rows, @Nested StoredBytes bytes) {}

  private record TableRow(
      String datasetName,
      String tableName,
      @Nullable String tableType,
      boolean deleted,
      boolean isCopy,
      @Nested StoredBytes bytes) {}

  /** The filter's period is ignored, as are conditions that do not apply to a dataset. */
  public StorageReport report(Filter filter) {
    StorageHistory history = StorageHistory.of(session);
    List<StorageReport.Dataset> datasets = history.current(filter);
    List<String> notes = notes(datasets);
    List<String> gone = history.justGone(filter);
    if (!gone.isEmpty()) {
      notes.add(
          "Not in the total, because the newest snapshot lacks them: %s. If they still exist, import the whole project's tables together."
              .formatted(Formats.some(gone)));
    }
    return new StorageReport(datasets, notes);
  }

  /** The largest tables of these datasets, which are read as they are iterated. */
  public Iterable<StorageReport.Table> tables(List<StorageReport.Dataset> datasets, int limit) {
    Map<String, DatasetDay> byName = new HashMap<>();
    datasets.forEach(dataset -> byName.put(dataset.now().name(), dataset.now()));
    return session
        .query("analysis/storagecost/tables")
        .bind("datasets", String.join("\n", byName.keySet()))
        .bind("rows", limit)
        .mapTo(TableRow.class)
        .map(row -> price(row, requireNonNull(byName.get(row.datasetName()))));
  }

  private StorageReport.Table price(TableRow row, DatasetDay dataset) {
    BillingModelCosts costs =
        row.isCopy()
            ? BillingModelCosts.UNKNOWN
            : BillingModelCosts.of(session.pricing(), dataset.location(), row.bytes());
    return new StorageReport.Table(
        dataset, row.tableName(), row.tableType(), row.deleted(), row.bytes(), costs);
  }

  /** From the oldest of the datasets' snapshots to the newest. */
  private static Optional<Range<LocalDate>> days(List<StorageReport.Dataset> datasets) {
    return datasets.stream()
        .map(dataset -> Range.singleton(dataset.now().day()))
        .reduce(Range::span);
  }

  /** One table's size in each snapshot, oldest first. The name is project.dataset.table. */
  public List<TableDay> history(String table) {
    return session
        .query("analysis/storagecost/table-history")
        .bind("table", table)
        .bind("name", table.substring(table.lastIndexOf('.') + 1))
        .mapTo(TableDay.class)
        .list();
  }

  private List<String> notes(List<StorageReport.Dataset> datasets) {
    List<String> notes = new ArrayList<>(session.summary().storageFailures());
    notes.addAll(CollectionOmissions.STORAGE.notes(session.handle()));
    long unknownModel = datasets.stream().filter(dataset -> dataset.now().model() == null).count();
    if (unknownModel > 0) {
      notes.add(
          "Not in the total: %s of unknown billing model. queries/bigquery/export-storage.sql exports it."
              .formatted(Formats.count(unknownModel, "dataset")));
    }
    long unpriced =
        datasets.stream()
            .filter(dataset -> dataset.now().model() != null && dataset.cost() == null)
            .count();
    if (unpriced > 0) {
      notes.add(
          "Not in the total: " + Formats.count(unpriced, "dataset") + " that could not be priced.");
    }
    Range<LocalDate> days = days(datasets).orElse(null);
    if (days != null && days.lowerEndpoint().plusDays(1).isBefore(days.upperEndpoint())) {
      notes.add(
          "Some sizes are stale: the oldest are from %s, the newest from %s."
              .formatted(Formats.day(days.lowerEndpoint()), Formats.day(days.upperEndpoint())));
    }
    long copies = datasets.stream().mapToLong(dataset -> dataset.now().copies()).sum();
    if (copies > 0) {
      notes.add(
          "Excludes %s of type clone or snapshot, whose billed size BigQuery does not report."
              .formatted(Formats.count(copies, "table")));
    }
    if (datasets.stream()
        .filter(dataset -> dataset.now().bytes().failSafe() == null)
        .anyMatch(dataset -> dataset.costs().physical() != null)) {
      notes.add("Some physical costs are lower bounds, because fail-safe bytes were not exported.");
    }
    PriceList prices = session.pricing().prices();
    for (String location :
        datasets.stream().map(each -> each.now().location()).distinct().toList()) {
      if (prices
          .find(location, Sku.ACTIVE_PHYSICAL_PER_GIB_MONTH)
          .filter(price -> !price.confirmed())
          .isPresent()) {
        notes.add(
            "The storage prices for %s are from an old or undated source. Check them, and confirm them under pricing.locations.%s."
                .formatted(Location.display(location), location));
      }
    }
    return notes;
  }
}
