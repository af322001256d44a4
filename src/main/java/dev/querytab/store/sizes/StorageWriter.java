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
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Stores table sizes and billing models as history, one snapshot a day. Rows are staged in DuckDB
 * as they come, and nothing is stored until the one commit.
 */
public final class StorageWriter implements AutoCloseable {
  /** Tables and datasets as they were at one time. See {@link #begin}. */
  public record Snapshot(
      Instant takenAt,
      @Nullable String project,
      String location,
      boolean whole,
      List<TableStorage> tables,
      List<DatasetModel> models) {}

  /** Takes the rows of one snapshot. */
  public final class Part {
    private final int number = parts++;
    private final Instant takenAt;
    private final @Nullable String project;
    private final String location;
    private final boolean whole;
    private boolean anyTables;

    private Part(Instant takenAt, @Nullable String project, String location, boolean whole) {
      this.takenAt = takenAt;
      this.project = project;
      this.location = location;
      this.whole = whole;
    }

    public void add(TableStorage table) {
      anyTables = true;
      tables.add(table, this::append);
    }

    public void add(DatasetModel model) {
      models.add(
          model,
          (row, same) ->
              row.append(number)
                  .append(model.project() == null ? project : model.project())
                  .append(model.dataset())
                  .append(model.model().name()));
    }

    private void append(DuckDBAppender row, TableStorage table) throws SQLException {
      StoredBytes bytes = table.bytes();
      row.append(number)
          .append(table.project() == null ? project : table.project())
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
  }

  private static final String TASK = "stage table sizes";

  private final Store store;
  private final long thinFromRows;
  private final Handle handle;
  private final StagingTable tables;
  private final StagingTable models;
  private int parts;
  private int turns;

  public StorageWriter(Store store) {
    this(store, SizeThinning.FROM_ROWS);
  }

  StorageWriter(Store store, long thinFromRows) {
    this.store = store;
    this.thinFromRows = thinFromRows;
    handle = store.connection();
    try {
      Sql.runScript(handle, "sizes/stage");
      tables = new StagingTable(handle, "staged_tables", TASK);
      models = new StagingTable(handle, "staged_models", TASK);
    } catch (RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  /** Stores the snapshots in one transaction. */
  public static void write(Store store, List<Snapshot> snapshots) {
    try (StorageWriter writer = new StorageWriter(store)) {
      writer.commit(snapshots.stream().map(writer::stage).toList(), transaction -> {});
    }
  }

  Part stage(Snapshot snapshot) {
    Part part =
        begin(snapshot.takenAt(), snapshot.project(), snapshot.location(), snapshot.whole());
    snapshot.tables().forEach(part::add);
    snapshot.models().forEach(part::add);
    return part;
  }

  /**
   * Starts a snapshot.
   *
   * @param project for rows that name none
   * @param location for rows that name none
   * @param whole whether these are all the tables of their projects in the location. If so they
   *     replace that day's snapshot; if not, as with one file of several, they join it.
   */
  public Part begin(Instant takenAt, @Nullable String project, String location, boolean whole) {
    return new Part(takenAt, project, location, whole);
  }

  /**
   * Stores these parts, and forgets any others.
   *
   * @param alongside writes other facts in the same transaction
   */
  public void commit(Collection<Part> finished, Consumer<Handle> alongside) {
    tables.close();
    models.close();
    List<Part> inTurn =
        finished.stream().sorted(Comparator.comparing(part -> part.takenAt)).toList();
    StagingTable.fill(
        handle,
        "staged_parts",
        TASK,
        inTurn,
        (row, part) ->
            row.append(part.number)
                .append(++turns)
                .append(LocalDate.ofInstant(part.takenAt, ZoneOffset.UTC))
                .append(StagingTable.utc(part.takenAt))
                .append(part.project)
                .append(part.location)
                .append(part.whole));
    boolean anySizes =
        finished.stream().anyMatch(part -> part.anyTables || (part.whole && part.project != null));
    store.writeFacts(
        handle,
        transaction -> {
          Sql.runScript(transaction, "sizes/merge-models");
          if (anySizes) {
            Sql.runScript(transaction, "sizes/merge");
          }
          if (anySizes || Sql.exists(transaction, "FROM changed_models")) {
            Sql.runScript(transaction, "sizes/derive");
            Sql.runScript(transaction, "sizes/new-version");
          }
          if (anySizes) {
            SizeThinning.advance(transaction, thinFromRows);
          }
          alongside.accept(transaction);
          return ChangedHours.NONE;
        });
  }

  @Override
  public void close() {
    try (handle;
        tables) {
      models.close();
    }
  }
}
