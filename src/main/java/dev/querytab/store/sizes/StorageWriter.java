package dev.querytab.store.sizes;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.DatasetModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.facts.TableStorage;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Stores table sizes and billing models as history, one snapshot a day. */
public final class StorageWriter {
  /**
   * Tables and datasets as they were at one time.
   *
   * @param project for rows that name none
   * @param location for rows that name none
   * @param whole whether these are all the tables of their projects in the location. If so they
   *     replace that day's snapshot; if not, as with one file of several, they join it.
   */
  public record Snapshot(
      Instant takenAt,
      @Nullable String project,
      String location,
      boolean whole,
      List<TableStorage> tables,
      List<DatasetModel> models) {}

  private StorageWriter() {}

  /** All the snapshots are stored, or none. */
  public static void write(Store store, List<Snapshot> snapshots) {
    store.writeFacts(transaction -> snapshots.forEach(snapshot -> write(transaction, snapshot)));
  }

  public static void write(Handle handle, Snapshot snapshot) {
    Sql.runScript(handle, "sizes/stage");
    try {
      stage(handle, snapshot);
    } catch (SQLException e) {
      throw new StoreException("Cannot stage table sizes: " + e.getMessage(), e);
    }
    handle
        .createUpdate(Sql.file("sizes/stage-context"))
        .bind("takenAt", snapshot.takenAt())
        .bind("project", snapshot.project())
        .bind("location", snapshot.location())
        .bind("whole", snapshot.whole())
        .execute();
    Sql.runScript(handle, "sizes/merge");
  }

  private static void stage(Handle handle, Snapshot snapshot) throws SQLException {
    try (DuckDBAppender tables = Sql.appender(handle, "staged_tables");
        DuckDBAppender models = Sql.appender(handle, "staged_models")) {
      for (TableStorage table : snapshot.tables()) {
        StoredBytes bytes = table.bytes();
        tables.beginRow().append(table.project() == null ? snapshot.project() : table.project());
        tables
            .append(requireNonNullElse(table.location(), snapshot.location()))
            .append(table.dataset())
            .append(table.table())
            .append(table.tableType());
        tables
            .append(table.createdAt() == null ? null : Long.valueOf(Sql.micros(table.createdAt())))
            .append(table.deleted())
            .append(table.rows());
        tables
            .append(bytes.activeLogical())
            .append(bytes.longTermLogical())
            .append(bytes.activePhysical());
        tables
            .append(bytes.longTermPhysical())
            .append(bytes.timeTravel())
            .append(bytes.failSafe())
            .endRow();
      }
      for (DatasetModel model : snapshot.models()) {
        models
            .beginRow()
            .append(model.project() == null ? snapshot.project() : model.project())
            .append(model.dataset())
            .append(model.model().name())
            .endRow();
      }
      tables.flush();
      models.flush();
    }
  }
}
