package dev.querytab.store.texts;

import java.sql.SQLException;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;

/** Adds a row to a table with DuckDB's appender. */
interface Appending {
  void appendTo(DuckDBAppender rows) throws SQLException;

  static void to(Handle handle, String table, Iterable<Appending> rows) {
    try (DuckDBAppender appender =
        handle.getConnection().unwrap(DuckDBConnection.class).createAppender(table)) {
      for (Appending row : rows) {
        row.appendTo(appender);
      }
      // Closing flushes too, but swallows a failure to do so.
      appender.flush();
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(
          "Cannot write " + table + ": " + e.getMessage(), e, null);
    }
  }
}
