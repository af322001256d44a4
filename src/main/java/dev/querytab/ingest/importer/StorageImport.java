package dev.querytab.ingest.importer;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ingest.rows.DatasetOptionRows;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.StorageRows;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.facts.DatasetModel;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.facts.TableStorage;
import dev.querytab.store.Store;
import dev.querytab.store.catalog.CatalogWriter;
import dev.querytab.store.sizes.StorageWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** One file of TABLE_STORAGE or SCHEMATA_OPTIONS rows. */
final class StorageImport {
  private record Tables(
      List<TableStorage> tables, Set<DatasetModel> models, DatasetOptionRows datasets) {}

  private final FileRows file;
  private final ImportOptions options;

  /** A file that carries its export times may hold several snapshots. */
  private final Map<Instant, Tables> snapshots = new TreeMap<>();

  private final Set<String> optionNames = new HashSet<>();
  private boolean holdsDatasetOption;

  StorageImport(FileRows file, ImportOptions options) {
    this.file = file;
    this.options = options;
  }

  ImportReport run(Store store) {
    file.readJoined(this::read);
    List<TableStorage> tables =
        snapshots.values().stream().flatMap(snapshot -> snapshot.tables().stream()).toList();
    long models = snapshots.values().stream().mapToLong(snapshot -> snapshot.models().size()).sum();
    long datasets =
        Math.max(
            models,
            snapshots.values().stream()
                .mapToLong(snapshot -> datasetOptions(snapshot).size())
                .sum());
    if (tables.isEmpty() && datasets == 0) {
      throw file.refused(
          "has no storage_billing_model option, nor any for time travel or expiration in a named project. queries/bigquery/export-storage.sql exports all that is needed");
    }
    if (!tables.isEmpty()
        && tables.stream().map(TableStorage::bytes).noneMatch(StorageImport::canBePriced)) {
      throw file.refused(
          "columns active_logical_bytes and long_term_logical_bytes (or their physical pair) are missing, so the tables cannot be priced. queries/bigquery/export-storage.sql exports all that is needed");
    }
    String location = requireNonNullElse(options.location(), Location.DEFAULT);
    CatalogWriter.write(
        store,
        writer ->
            snapshots.forEach(
                (takenAt, snapshot) -> {
                  writer.sizes(
                      new StorageWriter.Snapshot(
                          takenAt,
                          options.project(),
                          location,
                          false,
                          snapshot.tables(),
                          List.copyOf(snapshot.models())));
                  writer.datasets(
                      new CatalogWriter.Origin(takenAt, options.location(), null),
                      datasetOptions(snapshot));
                }));
    return tables.isEmpty()
        ? new ImportReport(file.name(), "datasets", datasets, null, List.of())
        : new ImportReport(file.name(), "tables", tables.size(), null, notes(tables));
  }

  private void read(ExportRow row) {
    Instant takenAt = requireNonNullElse(row.time(ExportColumn.EXPORTED_AT), options.savedAt());
    Tables snapshot =
        snapshots.computeIfAbsent(
            takenAt,
            key ->
                new Tables(
                    new ArrayList<>(),
                    new LinkedHashSet<>(),
                    new DatasetOptionRows(options.project())));
    if (!row.has(ExportColumn.OPTION_NAME)) {
      snapshot.tables().add(StorageRows.table(row));
    }
    StorageRows.model(row).ifPresent(snapshot.models()::add);
    boolean ofOurQuery =
        row.text(ExportColumn.MAX_TIME_TRAVEL_HOURS) != null && row.has(ExportColumn.EXPORTED_AT);
    boolean named = row.text(ExportColumn.PROJECT_ID) != null || options.project() != null;
    if (named && (ofOurQuery || row.has(ExportColumn.OPTION_NAME))) {
      snapshot.datasets().accept(row);
      holdsDatasetOption |= DatasetOptionRows.holdsOption(row);
      Optional.ofNullable(row.text(ExportColumn.OPTION_NAME)).ifPresent(optionNames::add);
    }
  }

  /**
   * Rows of one other option, such as the billing model, were most likely picked out from the rest.
   */
  private Map<String, DatasetOptions> datasetOptions(Tables snapshot) {
    return holdsDatasetOption || optionNames.size() > 1 ? snapshot.datasets().byName() : Map.of();
  }

  private static boolean canBePriced(StoredBytes bytes) {
    return bytes.logical() != null || bytes.physical() != null;
  }

  private List<String> notes(List<TableStorage> tables) {
    List<String> notes = new ArrayList<>();
    if (options.location() == null && tables.stream().anyMatch(table -> table.location() == null)) {
      notes.add(
          "No location: assumed US, and used its prices. If that is wrong, import again with --location.");
    }
    if (options.project() == null && tables.stream().anyMatch(table -> table.project() == null)) {
      notes.add(
          "No project_id: the tables are under an unknown project. To name it, import again with --project.");
    }
    if (!file.has(ExportColumn.EXPORTED_AT)) {
      notes.add(
          "No exported_at: the sizes are dated "
              + LocalDate.ofInstant(options.savedAt(), ZoneOffset.UTC)
              + ", when the file was saved.");
    }
    notes.addAll(MissingColumnNotes.ofTables(file.columns()));
    return notes;
  }
}
