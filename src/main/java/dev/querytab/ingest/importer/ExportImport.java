package dev.querytab.ingest.importer;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.model.facts.Location;
import dev.querytab.store.Store;
import dev.querytab.store.catalog.CatalogWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** The import of one export. A subclass stores one family of views, and notes what it assumed. */
abstract class ExportImport {
  static final String ASSUMED_US = "No location: assumed US. If that is wrong, give --location.";

  final FileRows file;
  final ImportOptions options;
  final Store store;
  final List<String> notes = new ArrayList<>();

  ExportImport(FileRows file, ImportOptions options, Store store) {
    this.file = file;
    this.options = options;
    this.store = store;
  }

  /** The location of rows that name none. */
  final String defaultLocation() {
    return requireNonNullElse(options.location(), Location.DEFAULT);
  }

  /** Whether neither the user nor any row that was read gave a location. */
  final boolean locationIsAssumed() {
    return options.location() == null && !file.has(ExportColumn.LOCATION);
  }

  final void notePricedAsIn(String location) {
    notes.add(
        "No location: assumed %s, and used its prices. If that is wrong, import again with --location."
            .formatted(Location.display(location)));
  }

  /** When a row was exported, or else when its file was saved. */
  final Instant exportTime(ExportRow row) {
    return requireNonNullElse(row.time(ExportColumn.EXPORTED_AT), options.savedAt());
  }

  final CatalogWriter.Origin origin(Instant exportedAt) {
    return new CatalogWriter.Origin(exportedAt, options.location(), null);
  }

  final void noteIfUndated(String opening) {
    if (!file.has(ExportColumn.EXPORTED_AT)) {
      LocalDate saved = LocalDate.ofInstant(options.savedAt(), ZoneOffset.UTC);
      notes.add("No exported_at: " + opening + " " + saved + ", when the file was saved.");
    }
  }

  final ImportReport report(String kind, long records) {
    return new ImportReport(file.name(), kind, records, null, notes);
  }
}
