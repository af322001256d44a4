package dev.querytab.ingest.importer;

import com.google.common.collect.Range;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportMetadata;
import dev.querytab.ingest.rows.LayoutRows;
import dev.querytab.ingest.rows.NamedRows;
import dev.querytab.ingest.rows.PartitionRows;
import dev.querytab.ingest.rows.ProjectLocation;
import dev.querytab.ingest.rows.StreamingRows;
import dev.querytab.ingest.rows.TableOptionRows;
import dev.querytab.model.catalog.JobStages;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.facts.Location;
import dev.querytab.model.input.InputException;
import dev.querytab.store.Store;
import dev.querytab.store.catalog.CatalogWriter;
import dev.querytab.store.catalog.StreamingRange;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Imports table layouts, table options, partitions, streaming totals or job stages. */
final class CatalogImport extends ExportImport {
  private interface Saver<T> {
    void save(CatalogWriter writer, CatalogWriter.Origin origin, Map<String, T> entries);
  }

  CatalogImport(FileRows file, ImportOptions options, Store store) {
    super(file, options, store);
  }

  ImportReport layouts() {
    return save(
        "table layouts", readNamed(LayoutRows::new), CatalogWriter::layouts, "holds no columns");
  }

  ImportReport tableOptions() {
    Map<Instant, Map<String, TableOptions>> tables = readNamed(TableOptionRows::new);
    if (file.has(ExportColumn.OPTION_NAME)) {
      notes.add(
          "Taken to hold all the options of the tables that it names. Other tables' stay unknown; queries/bigquery/table-options.sql covers every table.");
    }
    return save(
        "tables",
        tables,
        CatalogWriter::options,
        "has only one option, and not expiration_timestamp, partition_expiration_days or require_partition_filter. queries/bigquery/table-options.sql exports those");
  }

  ImportReport partitions() {
    return save(
        "partitioned tables",
        readNamed(PartitionRows::new),
        CatalogWriter::partitions,
        "has no table partitioned by time with its partition_id, total_logical_bytes and storage_tier");
  }

  ImportReport streaming() {
    StreamingRows streamed = new StreamingRows(options.project(), defaultLocation());
    ExportMetadata metadata = file.readJoined(streamed);
    Range<Instant> covered =
        metadata.isCounted() && streamed.places().size() == 1 ? metadata.untilExported() : null;
    CatalogWriter.write(
        store,
        writer -> {
          writer.streamed(streamed.days());
          if (covered != null) {
            ProjectLocation place = streamed.places().iterator().next();
            Instant from = covered.lowerEndpoint();
            Instant until = covered.upperEndpoint();
            for (StreamedDay.Api api : StreamedDay.Api.values()) {
              writer.streamingRead(
                  new StreamingRange(place.project(), place.location(), api, from, until));
            }
          }
        });
    if (locationIsAssumed()) {
      notePricedAsIn(Location.DEFAULT);
    }
    if (!file.has(ExportColumn.ERROR_CODE) && !file.has(ExportColumn.STREAMING_API)) {
      notes.add("No error_code: every request is taken to have succeeded.");
    }
    if (covered == null) {
      notes.add(
          "Whether other tables are streamed into stays unknown. All the rows of queries/bigquery/export-streaming.sql settle that.");
    }
    return report("daily streaming totals", streamed.days().size());
  }

  ImportReport plans() {
    CostliestPlans costliest = new CostliestPlans(options.project());
    // Only a selection of plans is kept anyway, so a file that is cut off misleads no one.
    file.readUnchecked(row -> costliest.offer(row, options.savedAt()));
    List<JobStages> plans = costliest.plans();
    if (plans.isEmpty()) {
      throw file.refused("column job_stages is empty in every row");
    }
    CatalogWriter.write(store, writer -> writer.plans(plans));
    return report("job plans", plans.size());
  }

  /** A file that carries its export times may hold several exports. */
  private <T> Map<Instant, Map<String, T>> readNamed(
      Function<@Nullable String, NamedRows<T>> readers) {
    Map<Instant, NamedRows<T>> exports = new HashMap<>();
    file.readJoined(
        row ->
            exports
                .computeIfAbsent(exportTime(row), time -> readers.apply(options.project()))
                .accept(row));
    Map<Instant, Map<String, T>> entries = new TreeMap<>();
    try {
      exports.forEach((takenAt, export) -> entries.put(takenAt, export.byName()));
    } catch (InputException e) {
      throw file.refused(String.valueOf(e.getMessage()));
    }
    return entries;
  }

  private <T> ImportReport save(
      String kind, Map<Instant, Map<String, T>> exports, Saver<T> saver, String ifEmpty) {
    long names =
        exports.values().stream().flatMap(entries -> entries.keySet().stream()).distinct().count();
    if (names == 0) {
      throw file.refused(ifEmpty);
    }
    CatalogWriter.write(
        store, writer -> exports.forEach((at, entries) -> saver.save(writer, origin(at), entries)));
    noteIfUndated("dated");
    return report(kind, names);
  }
}
