package dev.querytab.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jdbi.v3.core.Handle;

/** Stores in the format of the first release. */
public final class OldStores {
  static final Migrations FIRST_RELEASE = Migrations.silent(Migrations.ALL.subList(0, 2), false);

  private OldStores() {}

  /** Copies every column that the first release had. */
  public static void copyAsFirstRelease(Path from, Path to) {
    try (Store old = Store.open(to, FIRST_RELEASE);
        Handle handle = old.connection()) {
      handle
          .createQuery(
              """
              SELECT format('INSERT INTO {0} SELECT {1} FROM newer.{0}', table_name,
                string_agg('"' || column_name || '"', ', ' ORDER BY column_index))
              FROM duckdb_columns()
              WHERE table_oid IN (SELECT table_oid FROM duckdb_tables()) AND table_name <> 'schema_version'
              GROUP BY table_name
              """)
          .mapTo(String.class)
          .list()
          .forEach(
              copy -> {
                handle.execute(
                    "ATTACH IF NOT EXISTS '"
                        + from.resolve(Store.FILE_NAME)
                        + "' AS newer (READ_ONLY)");
                handle.execute(copy);
              });
    }
  }

  /** Without migrating it. */
  public static int version(Path data) throws SQLException {
    try (Connection store = DuckDb.open(data.resolve(Store.FILE_NAME).toString());
        ResultSet version =
            store.createStatement().executeQuery("SELECT max(version) FROM schema_version")) {
      version.next();
      return version.getInt(1);
    }
  }
}
