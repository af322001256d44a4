package dev.querytab.ingest.importer;

import dev.querytab.ingest.rows.DatasetOptionRows;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.StorageRows;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.facts.DatasetModel;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.TableStorage;
import dev.querytab.store.Store;
import dev.querytab.store.catalog.CatalogWriter;
import dev.querytab.store.sizes.StorageWriter;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Imports rows of TABLE_STORAGE or SCHEMATA_OPTIONS. */
final class StorageImport extends ExportImport {
  private record Snapshot(
      StorageWriter.Part sizes, Set<DatasetModel> models, DatasetOptionRows datasets) {}

  /** A file that carries its export times may hold several snapshots. */
  private final Map<Instant, Snapshot> snapshots = new TreeMap<>();

  private final Set<String> optionNames = new HashSet<>();
  private boolean holdsDatasetOption;
  private long tables;
  private boolean anyPriceable;
  private boolean anyWithoutLocation;
  private boolean anyWithoutProject;

  StorageImport(FileRows file, ImportOptions options, Store store) {
    super(file, options, store);
  }

  ImportReport run() {
    try (StorageWriter writer = new StorageWriter(store)) {
      file.readJoined(row -> read(writer, row));
      return save(writer);
    }
  }

  private ImportReport save(StorageWriter writer) {
    long models = snapshots.values().stream().mapToLong(snapshot -> snapshot.models().size()).sum();
    long withOptions = snapshots.values().stream().mapToLong(it -> datasetOptions(it).size()).sum();
    long datasets = Math.max(models, withOptions);
    if (tables == 0 && datasets == 0) {
      throw file.refused(
          "has no storage_billing_model option, nor any for time travel or expiration in a named project. queries/bigquery/export-storage.sql exports all that is needed");
    }
    if (tables > 0 && !anyPriceable) {
      throw file.refused(
          "columns active_logical_bytes and long_term_logical_bytes (or their physical pair) are missing, so the tables cannot be priced. queries/bigquery/export-storage.sql exports all that is needed");
    }
    writer.commit(
        snapshots.values().stream().map(Snapshot::sizes).toList(),
        transaction ->
            snapshots.forEach(
                (at, it) ->
                    new CatalogWriter(transaction).datasets(origin(at), datasetOptions(it))));
    if (tables == 0) {
      return report("datasets", datasets);
    }
    addNotes();
    return report("tables", tables);
  }

  private void read(StorageWriter writer, ExportRow row) {
    Snapshot snapshot =
        snapshots.computeIfAbsent(
            exportTime(row),
            key ->
                new Snapshot(
                    writer.begin(key, options.project(), defaultLocation(), false),
                    new LinkedHashSet<>(),
                    new DatasetOptionRows(options.project())));
    if (!row.has(ExportColumn.OPTION_NAME)) {
      TableStorage table = StorageRows.table(row);
      snapshot.sizes().add(table);
      tables++;
      anyPriceable |= table.bytes().logical() != null || table.bytes().physical() != null;
      anyWithoutLocation |= table.location() == null;
      anyWithoutProject |= table.project() == null;
    }
    StorageRows.model(row).filter(snapshot.models()::add).ifPresent(snapshot.sizes()::add);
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

  private void addNotes() {
    if (options.location() == null && anyWithoutLocation) {
      notePricedAsIn(Location.DEFAULT);
    }
    if (options.project() == null && anyWithoutProject) {
      notes.add(
          "No project_id: the tables are under an unknown project. To name it, import again with --project.");
    }
    noteIfUndated("the sizes are dated");
    notes.addAll(MissingColumnNotes.ofTables(file.columns()));
  }
}
