package dev.querytab.ingest.importer;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportMetadata;
import dev.querytab.ingest.rows.LayoutRows;
import dev.querytab.ingest.rows.NamedRows;
import dev.querytab.ingest.rows.PartitionRows;
import dev.querytab.ingest.rows.StreamingRows;
import dev.querytab.ingest.rows.TableOptionRows;
import dev.querytab.model.catalog.JobStages;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.facts.Location;
import dev.querytab.model.input.InputException;
import dev.querytab.store.Store;
import dev.querytab.store.catalog.CatalogWriter;
import dev.querytab.store.catalog.StreamingRange;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One file of table layouts, table options, partitions, streaming totals or job stages. */
final class CatalogImport {
  private interface Saver<T> {
    void save(CatalogWriter writer, CatalogWriter.Origin origin, Map<String, T> entries);
  }

  private final FileRows file;
  private final ImportOptions options;
  private final Store store;
  private final List<String> notes = new ArrayList<>();

  CatalogImport(FileRows file, ImportOptions options, Store store) {
    this.file = file;
    this.options = options;
    this.store = store;
  }

  ImportReport layouts() {
    Map<Instant, Map<String, TableLayout>> layouts = readNamed(LayoutRows::new);
    return save("table layouts", layouts, CatalogWriter::layouts, "holds no columns");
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
    Map<Instant, Map<String, List<PartitionMonth>>> tables = readNamed(PartitionRows::new);
    return save(
        "partitioned tables",
        tables,
        CatalogWriter::partitions,
        "has no table partitioned by time with its partition_id, total_logical_bytes and storage_tier");
  }

  ImportReport streaming() {
    StreamingRows streamed =
        new StreamingRows(
            options.project(), requireNonNullElse(options.location(), Location.DEFAULT));
    ExportMetadata claim = file.readJoined(streamed);
    Range<Instant> span =
        claim.isCounted() && streamed.places().size() == 1 ? claim.untilExported() : null;
    CatalogWriter.write(
        store,
        writer -> {
          writer.streamed(streamed.days());
          if (span != null) {
            Map.Entry<String, String> place = streamed.places().iterator().next();
            for (StreamedDay.Api api : StreamedDay.Api.values()) {
              writer.streamingRead(
                  new StreamingRange(
                      place.getKey(),
                      place.getValue(),
                      api,
                      span.lowerEndpoint(),
                      span.upperEndpoint()));
            }
          }
        });
    if (options.location() == null && !file.has(ExportColumn.LOCATION)) {
      notes.add(
          "No location: assumed US, and used its prices. If that is wrong, import again with --location.");
    }
    if (!file.has(ExportColumn.ERROR_CODE) && !file.has(ExportColumn.STREAMING_API)) {
      notes.add("No error_code: every request is taken to have succeeded.");
    }
    if (span == null) {
      notes.add(
          "Whether other tables are streamed into stays unknown. All the rows of queries/bigquery/export-streaming.sql settle that.");
    }
    return new ImportReport(
        file.name(), "daily streaming totals", streamed.days().size(), null, notes);
  }

  ImportReport plans() {
    CostliestPlans costliest = new CostliestPlans(options.project());
    // Plans are a selection in any case, so a part of them passes for nothing.
    file.readSome(row -> costliest.offer(row, options.savedAt()));
    List<JobStages> plans = costliest.plans();
    if (plans.isEmpty()) {
      throw file.refused("column job_stages is empty in every row");
    }
    CatalogWriter.write(store, writer -> writer.plans(plans));
    return new ImportReport(file.name(), "job plans", plans.size(), null, notes);
  }

  /** A file that carries its export times may hold several exports. */
  private <T> Map<Instant, Map<String, T>> readNamed(
      Function<@Nullable String, NamedRows<T>> readers) {
    Map<Instant, NamedRows<T>> exports = new HashMap<>();
    file.readJoined(
        row ->
            exports
                .computeIfAbsent(
                    requireNonNullElse(row.time(ExportColumn.EXPORTED_AT), options.savedAt()),
                    time -> readers.apply(options.project()))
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
        store,
        writer ->
            exports.forEach(
                (takenAt, entries) ->
                    saver.save(
                        writer,
                        new CatalogWriter.Origin(takenAt, options.location(), null),
                        entries)));
    if (!file.has(ExportColumn.EXPORTED_AT)) {
      notes.add(
          "No exported_at: dated "
              + LocalDate.ofInstant(options.savedAt(), ZoneOffset.UTC)
              + ", when the file was saved.");
    }
    return new ImportReport(file.name(), kind, names, null, notes);
  }
}
