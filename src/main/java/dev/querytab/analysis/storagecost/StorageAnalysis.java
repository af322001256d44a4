package dev.querytab.analysis.storagecost;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.Sku;
import dev.querytab.store.Sql;
import dev.querytab.store.coverage.CollectionOmissions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Prices the stored snapshots. */
public final class StorageAnalysis {
  /** A table in one snapshot. */
  public record TableDay(LocalDate day, @Nullable Long rows, StoredBytes bytes) {}

  private final ReadSession session;

  public StorageAnalysis(ReadSession session) {
    this.session = session;
  }

  /** Conditions that no dataset can meet, and the period, have no bearing. */
  public StorageReport report(Filter filter) {
    List<StorageReport.Dataset> datasets = StorageHistory.of(session).present(filter);
    List<String> notes = notes(datasets);
    List<String> gone = StorageHistory.of(session).justGone(filter);
    if (!gone.isEmpty()) {
      notes.add(
          "Not in the total, because the newest snapshot lacks them: "
              + Formats.some(gone)
              + ". If they still exist, import the whole project's tables together.");
    }
    return new StorageReport(datasets, notes);
  }

  /** The largest tables of these datasets. */
  public List<StorageReport.Table> tables(List<StorageReport.Dataset> datasets, int limit) {
    Sql.runScript(session.handle(), "analysis/storagecost/views");
    Map<String, DatasetDay> byKey = new HashMap<>();
    datasets.forEach(
        dataset -> byKey.put(dataset.now().day() + " " + dataset.now().name(), dataset.now()));
    return session
        .query("analysis/storagecost/tables")
        .bind("datasets", String.join("\n", byKey.keySet()))
        .bind(
            "firstDay",
            datasets.stream()
                .map(dataset -> dataset.now().day())
                .min(Comparator.naturalOrder())
                .orElse(LocalDate.EPOCH)
                .toString())
        .bind("rows", limit)
        .map(
            (row, context) -> {
              DatasetDay dataset = requireNonNull(byKey.get(row.getString("dataset_key")));
              StoredBytes bytes = bytes(row, "");
              BillingModelCosts costs =
                  row.getBoolean("is_copy")
                      ? BillingModelCosts.UNKNOWN
                      : BillingModelCosts.of(session.pricing(), dataset.location(), bytes);
              return new StorageReport.Table(
                  dataset,
                  row.getString("table_name"),
                  row.getString("table_type"),
                  row.getBoolean("deleted"),
                  bytes,
                  costs);
            })
        .list();
  }

  /** One table's size in each snapshot, oldest first. The name is project.dataset.table. */
  public List<TableDay> history(String table) {
    return session
        .query("analysis/storagecost/table-history")
        .bind("table", table)
        .bind("name", table.substring(table.lastIndexOf('.') + 1))
        .map(
            (row, context) ->
                new TableDay(
                    LocalDate.parse(row.getString("day")),
                    Sql.number(row, "total_rows"),
                    bytes(row, "")))
        .list();
  }

  private List<String> notes(List<StorageReport.Dataset> datasets) {
    List<String> notes = new ArrayList<>(session.summary().storageFailures());
    notes.addAll(CollectionOmissions.STORAGE.notes(session.handle()));
    long unknownModel = datasets.stream().filter(dataset -> dataset.now().model() == null).count();
    if (unknownModel > 0) {
      notes.add(
          "Not in the total: "
              + Formats.count(unknownModel, "dataset")
              + " of unknown billing model. queries/bigquery/export-storage.sql exports it.");
    }
    long unpriced =
        datasets.stream()
            .filter(dataset -> dataset.now().model() != null && dataset.cost() == null)
            .count();
    if (unpriced > 0) {
      notes.add(
          "Not in the total: " + Formats.count(unpriced, "dataset") + " that could not be priced.");
    }
    Optional<LocalDate> oldest =
        datasets.stream().map(dataset -> dataset.now().day()).min(Comparator.naturalOrder());
    Optional<LocalDate> newest =
        datasets.stream().map(dataset -> dataset.now().day()).max(Comparator.naturalOrder());
    if (oldest.isPresent()
        && newest.isPresent()
        && oldest.get().plusDays(1).isBefore(newest.get())) {
      notes.add(
          "Some sizes are stale: the oldest are from "
              + Formats.day(oldest.get())
              + ", the newest from "
              + Formats.day(newest.get())
              + ".");
    }
    long copies = datasets.stream().mapToLong(dataset -> dataset.now().copies()).sum();
    if (copies > 0) {
      notes.add(
          "Not in the costs: "
              + Formats.count(copies, "table")
              + " of type clone or snapshot. Google bills only what differs from the base table, which TABLE_STORAGE does not show.");
    }
    if (datasets.stream()
        .anyMatch(
            dataset ->
                dataset.now().bytes().failSafe() == null && dataset.costs().physical() != null)) {
      notes.add("Some physical costs are lower bounds, because fail-safe bytes were not exported.");
    }
    datasets.stream()
        .map(dataset -> dataset.now().location())
        .distinct()
        .filter(
            location ->
                session
                    .pricing()
                    .prices()
                    .find(location, Sku.ACTIVE_PHYSICAL_PER_GIB_MONTH)
                    .filter(price -> !price.confirmed())
                    .isPresent())
        .forEach(
            location ->
                notes.add(
                    "The storage prices for "
                        + Location.display(location)
                        + " are from an old or undated source. Check them, and confirm them under pricing.locations."
                        + location
                        + "."));
    return notes;
  }

  public static StoredBytes bytes(ResultSet row, String prefix) throws SQLException {
    return new StoredBytes(
        Sql.number(row, prefix + "active_logical"),
        Sql.number(row, prefix + "long_term_logical"),
        Sql.number(row, prefix + "active_physical"),
        Sql.number(row, prefix + "long_term_physical"),
        Sql.number(row, prefix + "time_travel"),
        Sql.number(row, prefix + "fail_safe"));
  }
}
