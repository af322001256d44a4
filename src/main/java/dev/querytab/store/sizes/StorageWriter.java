package dev.querytab.store.sizes;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.DatasetModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.facts.TableStorage;
import dev.querytab.store.ChangedHours;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import dev.querytab.store.Store;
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
      List<DatasetModel> models) {
    private void appendTable(DuckDBAppender row, TableStorage table) throws SQLException {
      StoredBytes bytes = table.bytes();
      row.append(table.project() == null ? project : table.project())
          .append(requireNonNullElse(table.location(), location))
          .append(table.dataset())
          .append(table.table())
          .append(table.tableType())
          .append(StagingTable.utc(table.createdAt()))
          .append(table.deleted())
          .append(table.rows())
          .append(bytes.activeLogical())
          .append(bytes.longTermLogical())
          .append(bytes.activePhysical())
          .append(bytes.longTermPhysical())
          .append(bytes.timeTravel())
          .append(bytes.failSafe());
    }

    private void appendModel(DuckDBAppender row, DatasetModel model) throws SQLException {
      row.append(model.project() == null ? project : model.project())
          .append(model.dataset())
          .append(model.model().name());
    }
  }

  private static final String TASK = "stage table sizes";

  private StorageWriter() {}

  /** Stores the snapshots in one transaction. */
  public static void write(Store store, List<Snapshot> snapshots) {
    store.writeFacts(
        transaction -> {
          snapshots.forEach(snapshot -> write(transaction, snapshot));
          return ChangedHours.NONE;
        });
  }

  /** Stores a snapshot as part of another write of facts. */
  public static void write(Handle handle, Snapshot snapshot) {
    Sql.runScript(handle, "sizes/stage");
    StagingTable.fill(handle, "staged_tables", TASK, snapshot.tables(), snapshot::appendTable);
    StagingTable.fill(handle, "staged_models", TASK, snapshot.models(), snapshot::appendModel);
    handle
        .createUpdate(
            "INSERT INTO snapshot VALUES (CAST(CAST(:takenAt AS TIMESTAMP) AS DATE), :takenAt, :project, :location, :whole)")
        .bindMethods(snapshot)
        .execute();
    Sql.runScript(handle, "sizes/merge");
  }
}
