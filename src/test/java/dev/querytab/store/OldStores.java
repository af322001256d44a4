package dev.querytab.store;

import dev.querytab.store.texts.PlainTexts;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jdbi.v3.core.Handle;

/** Stores in the format of the first release. */
public final class OldStores {
  static final Migrations FIRST_RELEASE = Migrations.silent(Migrations.ALL.subList(0, 2), false);

  private OldStores() {}

  /** Copies every column that the first release had, of the tables of data that still exist. */
  public static void copyAsFirstRelease(Path from, Path to) {
    Store.open(to, FIRST_RELEASE).close();
    try (Store newer = Store.open(from);
        Handle handle = newer.connection()) {
      PlainTexts.STORED.unpack(handle, "true");
      handle.execute("ATTACH '" + to.resolve(Store.FILE_NAME) + "' AS first_release");
      handle
          .createQuery(
              """
              SELECT format('INSERT INTO first_release.{0} SELECT {1} FROM {2}', table_name,
                string_agg('"' || column_name || '"', ', ' ORDER BY column_index),
                if(table_name = 'query_texts', 'query_texts JOIN plain_texts USING (text_id)', table_name))
              FROM duckdb_columns()
              WHERE database_name = 'first_release' AND table_name NOT IN ('schema_version', 'properties')
                AND table_name IN (SELECT table_name FROM duckdb_tables() WHERE database_name = current_database())
              GROUP BY table_name
              """)
          .mapTo(String.class)
          .list()
          .forEach(handle::execute);
      handle.execute("CHECKPOINT first_release");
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
