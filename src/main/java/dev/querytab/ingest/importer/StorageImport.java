package dev.querytab.ingest.importer;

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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Imports rows of TABLE_STORAGE or SCHEMATA_OPTIONS. */
final class StorageImport extends ExportImport {
  private record Snapshot(
      List<TableStorage> tables, Set<DatasetModel> models, DatasetOptionRows datasets) {}

  /** A file that carries its export times may hold several snapshots. */
  private final Map<Instant, Snapshot> snapshots = new TreeMap<>();

  private final Set<String> optionNames = new HashSet<>();
  private boolean holdsDatasetOption;

  StorageImport(FileRows file, ImportOptions options, Store store) {
    super(file, options, store);
  }

  ImportReport run() {
    file.readJoined(this::read);
    List<TableStorage> tables =
        snapshots.values().stream().flatMap(snapshot -> snapshot.tables().stream()).toList();
    long models = snapshots.values().stream().mapToLong(snapshot -> snapshot.models().size()).sum();
    long withOptions = snapshots.values().stream().mapToLong(it -> datasetOptions(it).size()).sum();
    long datasets = Math.max(models, withOptions);
    if (tables.isEmpty() && datasets == 0) {
      throw file.refused(
          "has no storage_billing_model option, nor any for time travel or expiration in a named project. queries/bigquery/export-storage.sql exports all that is needed");
    }
    if (!tables.isEmpty()
        && tables.stream().map(TableStorage::bytes).noneMatch(StorageImport::canBePriced)) {
      throw file.refused(
          "columns active_logical_bytes and long_term_logical_bytes (or their physical pair) are missing, so the tables cannot be priced. queries/bigquery/export-storage.sql exports all that is needed");
    }
    CatalogWriter.write(store, writer -> snapshots.forEach((at, it) -> save(writer, at, it)));
    if (tables.isEmpty()) {
      return report("datasets", datasets);
    }
    addNotes(tables);
    return report("tables", tables.size());
  }

  private void save(CatalogWriter writer, Instant at, Snapshot snapshot) {
    List<DatasetModel> models = List.copyOf(snapshot.models());
    writer.sizes(
        new StorageWriter.Snapshot(
            at, options.project(), defaultLocation(), false, snapshot.tables(), models));
    writer.datasets(origin(at), datasetOptions(snapshot));
  }

  private void read(ExportRow row) {
    Snapshot snapshot =
        snapshots.computeIfAbsent(
            exportTime(row),
            key ->
                new Snapshot(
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

  /** None if the file has just one other option, since the rest were most likely filtered out. */
  private Map<String, DatasetOptions> datasetOptions(Snapshot snapshot) {
    return holdsDatasetOption || optionNames.size() > 1 ? snapshot.datasets().byName() : Map.of();
  }

  private static boolean canBePriced(StoredBytes bytes) {
    return bytes.logical() != null || bytes.physical() != null;
  }

  private void addNotes(List<TableStorage> tables) {
    if (options.location() == null && tables.stream().anyMatch(table -> table.location() == null)) {
      notePricedAsIn(Location.DEFAULT);
    }
    if (options.project() == null && tables.stream().anyMatch(table -> table.project() == null)) {
      notes.add(
          "No project_id: the tables are under an unknown project. To name it, import again with --project.");
    }
    noteIfUndated("the sizes are dated");
    notes.addAll(MissingColumnNotes.ofTables(file.columns()));
  }
}
