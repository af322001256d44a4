package dev.querytab.store.jobs;

import dev.querytab.store.Sql;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * A column that can hold text, at any depth. They come from DuckDB's catalog, so that erasing a
 * person needs to be told of no new table.
 */
record TextColumn(String schemaName, String tableName, String columnName, String dataType) {
  /** The condition is SQL on the columns of {@code duckdb_tables()}. */
  static List<TextColumn> ofTables(Handle handle, String condition) {
    return handle
        .createQuery(Sql.filled("jobs/erase/text-columns", Map.of("<tables>", condition)))
        .mapTo(TextColumn.class)
        .list();
  }

  /** A query for its values, as one column of text. */
  String values() {
    return "SELECT DISTINCT %s FROM %s".formatted(asText(), table());
  }

  /** A statement that uses the macros of jobs/erase/from-jobs.sql. */
  String erasure() {
    String erased = "without_person(" + asText() + ")";
    return "UPDATE %s SET \"%s\" = %s WHERE names_person(%s);"
        .formatted(
            table(),
            columnName,
            isPlain() ? erased : "CAST(CAST(%s AS JSON) AS %s)".formatted(erased, dataType),
            asText());
  }

  private String table() {
    return "%s.\"%s\"".formatted(schemaName, tableName);
  }

  private String asText() {
    return (isPlain() ? "\"%s\"" : "CAST(to_json(\"%s\") AS VARCHAR)").formatted(columnName);
  }

  private boolean isPlain() {
    return dataType.equals("VARCHAR");
  }
}
