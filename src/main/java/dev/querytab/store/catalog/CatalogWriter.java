package dev.querytab.store.catalog;

import com.google.common.collect.Lists;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.catalog.JobStages;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.facts.Job;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import dev.querytab.store.sizes.StorageWriter;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/** Stores parts of the catalog, in one transaction. */
public final class CatalogWriter {
  /**
   * When and where some entries were read.
   *
   * @param location null if not known
   * @param wholeProject the project whose older entries in the location all go; null to replace
   *     only those of the same name
   */
  public record Origin(Instant takenAt, @Nullable String location, @Nullable String wholeProject) {}

  private interface Rows {
    void appendTo(DuckDBAppender rows) throws SQLException;
  }

  private interface Cells<T> {
    void append(DuckDBAppender row, T value) throws SQLException;
  }

  private final Handle handle;

  private CatalogWriter(Handle handle) {
    this.handle = handle;
  }

  /** All the parts are stored, or none. */
  public static void write(Store store, Consumer<CatalogWriter> parts) {
    store.writeFacts(transaction -> parts.accept(new CatalogWriter(transaction)));
  }

  /** Adds to what is stored, replacing the entries of the same name that are no newer. */
  public static void write(Store store, Instant takenAt, String location, Catalog catalog) {
    Origin origin = new Origin(takenAt, location, null);
    write(
        store,
        writer -> {
          writer.layouts(origin, catalog.layouts());
          writer.options(origin, catalog.options());
          writer.datasets(origin, catalog.datasets());
          writer.partitions(origin, catalog.partitions());
          writer.streamed(catalog.streamed());
          for (String project : catalog.streamingKnown()) {
            for (StreamedDay.Api api : StreamedDay.Api.values()) {
              writer.streamingRead(
                  new StreamingRange(
                      project, null, api, takenAt.minus(CatalogReader.STREAMING_HISTORY), takenAt));
            }
          }
          writer.plans(
              catalog.plans().stream()
                  .map(plan -> new JobStages(null, plan.jobId(), takenAt, plan.stages()))
                  .toList());
        });
  }

  /** For the sizes and billing models that come in the same rows as datasets' options. */
  public void sizes(StorageWriter.Snapshot snapshot) {
    StorageWriter.write(handle, snapshot);
  }

  public void layouts(Origin origin, Map<String, TableLayout> layouts) {
    keepNewest(
        "table_layouts",
        origin,
        layouts.entrySet(),
        (row, layout) ->
            row.append(Lists.transform(layout.columns(), TableLayout.Column::name))
                .append(Lists.transform(layout.columns(), TableLayout.Column::type))
                .append(layout.partitionColumn())
                .append(layout.clustering())
                .append(layout.policyTags().name()));
  }

  public void options(Origin origin, Map<String, TableOptions> tables) {
    keepNewest(
        "table_options",
        origin,
        tables.entrySet(),
        (row, options) ->
            row.append(options.expiresAt() == null ? null : utc(options.expiresAt()))
                .append(options.partitionExpirationDays())
                .append(options.requirePartitionFilter()));
  }

  public void datasets(Origin origin, Map<String, DatasetOptions> datasets) {
    keepNewest(
        "dataset_options",
        origin,
        datasets.entrySet(),
        (row, options) ->
            row.append(options.timeTravelHours())
                .append(options.tableExpirationDays())
                .append(options.partitionExpirationDays()));
  }

  public void partitions(Origin origin, Map<String, List<PartitionMonth>> tables) {
    List<Map.Entry<String, PartitionMonth>> months = new ArrayList<>();
    tables.forEach((name, ofTable) -> ofTable.forEach(month -> months.add(Map.entry(name, month))));
    keepNewest(
        "partition_months",
        origin,
        months,
        (row, month) ->
            row.append(month.month().atDay(1))
                .append(month.partitions())
                .append(month.activeLogicalBytes())
                .append(month.longTermLogicalBytes()));
  }

  public void streamed(List<StreamedDay> days) {
    stage(
        "streamed_days",
        rows -> {
          for (StreamedDay day : days) {
            rows.beginRow().append(day.table()).append(day.location()).append(day.day());
            rows.append(day.api().name()).append(day.rows()).append(day.bytes()).endRow();
          }
        });
    Sql.runScript(handle, "catalog/merge-streamed");
  }

  public void streamingRead(StreamingRange span) {
    handle.createUpdate(Sql.file("catalog/forget-streaming-spans")).bindMethods(span).execute();
    handle.createUpdate(Sql.file("catalog/add-streaming-span")).bindMethods(span).execute();
  }

  public void plans(Collection<JobStages> plans) {
    stage(
        "job_stages",
        rows -> {
          for (JobStages plan : plans) {
            int position = 0;
            for (PlanStage stage : plan.stages()) {
              rows.beginRow()
                  .append(plan.project())
                  .append(plan.jobId())
                  .append(Job.idHash(plan.jobId()));
              rows.append(utc(plan.endedBy()))
                  .append(position++)
                  .append(stage.name())
                  .append(stage.slotMs());
              rows.append(stage.recordsRead()).append(stage.recordsWritten());
              rows.append(stage.shuffledBytes()).append(stage.spilledBytes());
              rows.append(stage.meanWorkerMs()).append(stage.slowestWorkerMs()).endRow();
            }
          }
        });
    Sql.runScript(handle, "catalog/merge-stages");
  }

  private <T> void keepNewest(
      String table, Origin origin, Collection<Map.Entry<String, T>> entries, Cells<T> cells) {
    int partsAfterProject = table.equals("dataset_options") ? 1 : 2;
    stage(
        table,
        rows -> {
          for (Map.Entry<String, T> entry : entries) {
            rows.beginRow()
                .append(entry.getKey())
                .append(project(entry.getKey(), partsAfterProject));
            rows.append(origin.location()).append(utc(origin.takenAt()));
            cells.append(rows, entry.getValue());
            rows.endRow();
          }
        });
    List<String> steps = new ArrayList<>(List.of("drop-outdated", "drop-replaced", "insert"));
    if (origin.wholeProject() != null) {
      steps.addAll(0, List.of("forget-project", "record-read"));
    }
    for (String step : steps) {
      statement(step, table)
          .bind("subject", table)
          .bind("project", origin.wholeProject())
          .bindMethods(origin)
          .execute();
    }
  }

  /** Counted from the end, because a project's id may hold dots. */
  private static String project(String name, int partsAfterProject) {
    int end = name.length();
    for (int part = 0; part < partsAfterProject; part++) {
      end = name.lastIndexOf('.', end - 1);
    }
    return name.substring(0, end);
  }

  private void stage(String table, Rows rows) {
    statement("stage", table).execute();
    try (DuckDBAppender appender = Sql.appender(handle, "staged_catalog")) {
      rows.appendTo(appender);
      appender.flush();
    } catch (SQLException e) {
      throw new StoreException("Cannot stage " + table + ": " + e.getMessage(), e);
    }
  }

  private Update statement(String name, String table) {
    return handle.createUpdate(Sql.file("catalog/" + name)).define("table", table);
  }

  private static LocalDateTime utc(Instant instant) {
    return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }
}
