package dev.querytab.importer;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import dev.querytab.catalog.JobStages;
import dev.querytab.catalog.PartitionMonth;
import dev.querytab.catalog.StreamedDay;
import dev.querytab.catalog.TableLayout;
import dev.querytab.catalog.TableOptions;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.Location;
import dev.querytab.rows.Column;
import dev.querytab.rows.ExportClaim;
import dev.querytab.rows.LayoutRows;
import dev.querytab.rows.NamedRows;
import dev.querytab.rows.PartitionRows;
import dev.querytab.rows.Row;
import dev.querytab.rows.StreamingRows;
import dev.querytab.rows.TableOptionRows;
import dev.querytab.store.CatalogWriter;
import dev.querytab.store.Store;
import dev.querytab.store.StreamingSpan;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One file of table layouts, table options, partitions, streaming totals or job stages. */
final class CatalogImport {
  private interface Saver<T> {
    void save(CatalogWriter writer, CatalogWriter.Origin origin, Map<String, T> entries);
  }

  private final String name;
  private final ImportOptions options;
  private final ExportFile.Chunk first;
  private final ExportFile file;
  private final Store store;
  private final Set<Column> columns = EnumSet.noneOf(Column.class);
  private final List<String> notes = new ArrayList<>();
  private long rows;

  CatalogImport(
      String name, ImportOptions options, ExportFile.Chunk first, ExportFile file, Store store) {
    this.name = name;
    this.options = options;
    this.first = first;
    this.file = file;
    this.store = store;
  }

  ImportReport layouts() {
    Map<Instant, Map<String, TableLayout>> layouts = readNamed(LayoutRows::new);
    refuseIfMaybeCut(Column.COLUMN_NAMES, "columns");
    return save("table layouts", layouts, CatalogWriter::layouts, "holds no columns");
  }

  ImportReport tableOptions() {
    Map<Instant, Map<String, TableOptions>> tables = readNamed(TableOptionRows::new);
    refuseIfMaybeCut(Column.REQUIRE_PARTITION_FILTER, "table-options");
    if (columns.contains(Column.OPTION_NAME)) {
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
    refuseIfMaybeCut(Column.PARTITION_COUNT, "partitions");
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
    Set<Range<Instant>> spans = new HashSet<>();
    read(
        row -> {
          streamed.accept(row);
          Instant from = row.time(Column.EXPORTED_FROM);
          Instant until = row.time(Column.EXPORTED_AT);
          if (from != null && until != null && from.isBefore(until) && spans.size() < 2) {
            spans.add(Range.closedOpen(from, until));
          }
        });
    refuseIfMaybeCut(Column.STREAMING_API, "export-streaming");
    boolean whole = spans.size() == 1 && streamed.places().size() == 1 && !streamed.isCutShort();
    CatalogWriter.write(
        store,
        writer -> {
          writer.streamed(streamed.days());
          if (whole) {
            Map.Entry<String, String> place = streamed.places().iterator().next();
            Range<Instant> span = spans.iterator().next();
            for (StreamedDay.Api api : StreamedDay.Api.values()) {
              writer.streamingRead(
                  new StreamingSpan(
                      place.getKey(),
                      place.getValue(),
                      api,
                      span.lowerEndpoint(),
                      span.upperEndpoint()));
            }
          }
        });
    if (options.location() == null && !columns.contains(Column.LOCATION)) {
      notes.add(
          "No location: assumed US, and used its prices. If that is wrong, import again with --location.");
    }
    if (!columns.contains(Column.ERROR_CODE) && !columns.contains(Column.STREAMING_API)) {
      notes.add("No error_code: every request is taken to have succeeded.");
    }
    if (!whole) {
      notes.add(
          "Whether other tables are streamed into stays unknown. All the rows of queries/bigquery/export-streaming.sql settle that.");
    }
    return new ImportReport(name, "daily streaming totals", streamed.days().size(), null, notes);
  }

  ImportReport plans() {
    CostliestPlans costliest = new CostliestPlans(options.project());
    read(row -> costliest.offer(row, options.savedAt()));
    List<JobStages> plans = costliest.plans();
    if (plans.isEmpty()) {
      throw new InputException(name + ": column job_stages is empty in every row");
    }
    CatalogWriter.write(store, writer -> writer.plans(plans));
    return new ImportReport(name, "job plans", plans.size(), null, notes);
  }

  private void read(Consumer<Row> reader) {
    for (ExportFile.Chunk chunk = first; chunk != null; chunk = file.next()) {
      chunk.forEach(
          row -> {
            rows++;
            columns.addAll(row.columns());
            reader.accept(row);
          });
    }
  }

  /** A file that carries its export times may hold several exports. */
  private <T> Map<Instant, Map<String, T>> readNamed(
      Function<@Nullable String, NamedRows<T>> readers) {
    Map<Instant, NamedRows<T>> exports = new HashMap<>();
    read(
        row ->
            exports
                .computeIfAbsent(
                    requireNonNullElse(row.time(Column.EXPORTED_AT), options.savedAt()),
                    time -> readers.apply(options.project()))
                .accept(row));
    Map<Instant, Map<String, T>> entries = new TreeMap<>();
    try {
      exports.forEach((takenAt, export) -> entries.put(takenAt, export.byName()));
    } catch (InputException e) {
      throw new InputException(name + ": " + e.getMessage(), e);
    }
    return entries;
  }

  /**
   * A view has many rows for one table, and some of them would pass for all. Our queries do not.
   */
  private void refuseIfMaybeCut(Column ownColumn, String query) {
    if (!columns.contains(ownColumn) && ExportClaim.USUAL_LIMITS.contains(rows)) {
      throw new InputException(
          name
              + ": has exactly "
              + Formats.count(rows)
              + " rows, so it may have been cut off in the middle of a table. Export it without a LIMIT, giving bq --max_rows, or use queries/bigquery/"
              + query
              + ".sql");
    }
  }

  private <T> ImportReport save(
      String kind, Map<Instant, Map<String, T>> exports, Saver<T> saver, String ifEmpty) {
    long names =
        exports.values().stream().flatMap(entries -> entries.keySet().stream()).distinct().count();
    if (names == 0) {
      throw new InputException(name + ": " + ifEmpty);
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
    if (!columns.contains(Column.EXPORTED_AT)) {
      notes.add(
          "No exported_at: dated "
              + LocalDate.ofInstant(options.savedAt(), ZoneOffset.UTC)
              + ", when the file was saved.");
    }
    return new ImportReport(name, kind, names, null, notes);
  }
}
