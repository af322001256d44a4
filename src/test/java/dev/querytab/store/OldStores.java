package dev.querytab.store;

import dev.querytab.store.texts.PlainTexts;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Stores in the format of the first release. */
public final class OldStores {
  static final Migrations FIRST_RELEASE = Migrations.silent(Migrations.ALL.subList(0, 2), false);

  private OldStores() {}

  /** Copies every column that the first release had. */
  public static void copyAsFirstRelease(Path from, Path to) {
    try (Store old = Store.open(to, FIRST_RELEASE);
        Handle handle = old.connection()) {
      List<String> copies =
          handle
              .createQuery(
                  """
                  SELECT format('INSERT INTO querytab.{0} SELECT {1} FROM {2}', table_name,
                    string_agg('"' || column_name || '"', ', ' ORDER BY column_index),
                    if(table_name = 'query_texts', 'query_texts JOIN plain_texts USING (text_id)', table_name))
                  FROM duckdb_columns()
                  WHERE table_oid IN (SELECT table_oid FROM duckdb_tables()) AND table_name <> 'schema_version'
                  GROUP BY table_name
                  """)
              .mapTo(String.class)
              .list();
      handle.execute("ATTACH '" + from.resolve(Store.FILE_NAME) + "' AS newer (READ_ONLY)");
      handle.execute("USE newer");
      PlainTexts.STORED.unpack(handle, "true");
      copies.forEach(handle::execute);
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
