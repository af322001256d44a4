package dev.querytab.store;

import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Fills a temporary table with DuckDB's appender, which is far faster than INSERT statements. */
public final class StagingTable implements AutoCloseable {
  /** Appends one value's cells, in the order of the table's columns. */
  public interface Cells<T> {
    void append(DuckDBAppender row, T value) throws SQLException;
  }

  private final DuckDBAppender appender;
  private final String task;

  /** The task completes the message of a failure, which begins with "Cannot". */
  public StagingTable(Handle handle, String table, String task) {
    this.task = task;
    try {
      this.appender = Sql.appender(handle, table);
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /** Adds a row for each value. */
  public static <T> void fill(
      Handle handle, String table, String task, Iterable<T> values, Cells<T> cells) {
    try (StagingTable rows = new StagingTable(handle, table, task)) {
      values.forEach(value -> rows.add(value, cells));
    }
  }

  /** A time as the appender takes it. */
  public static @Nullable LocalDateTime utc(@Nullable Instant time) {
    return time == null ? null : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
  }

  public <T> void add(T value, Cells<T> cells) {
    try {
      cells.append(appender.beginRow(), value);
      appender.endRow();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /** Makes the rows visible to queries. It may be called again. */
  @Override
  public void close() {
    try (appender) {
      // Closing an appender flushes it too, but swallows a failure to do so.
      if (!appender.isClosed()) {
        appender.flush();
      }
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private StoreException failed(SQLException e) {
    return new StoreException("Cannot " + task + ": " + e.getMessage(), e);
  }
}
