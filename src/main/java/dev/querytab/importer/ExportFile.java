package dev.querytab.importer;

import com.google.common.base.Ascii;
import com.google.common.io.ByteStreams;
import com.google.common.io.Closer;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import dev.querytab.rows.Column;
import dev.querytab.rows.Row;
import dev.querytab.store.DuckDb;
import dev.querytab.store.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a file through DuckDB's readers, each as a JSON object. */
final class ExportFile implements AutoCloseable {
  /** Consecutive rows, not yet parsed, so that another thread can do it. */
  record Chunk(String file, long firstRow, List<String> rows) {
    /** Skips blank rows, and adds the file and the row to what the action refuses. */
    void forEach(Consumer<Row> action) {
      for (int index = 0; index < rows.size(); index++) {
        try {
          Row row = Row.parse(rows.get(index));
          if (row.columns().isEmpty() || !row.isBlank()) {
            action.accept(row);
          }
        } catch (InputException e) {
          throw new InputException(file + ", row " + (firstRow + index) + ", " + e.getMessage(), e);
        }
      }
    }
  }

  private static final Pattern EXTENSION =
      Pattern.compile("(?i).*\\.(json|jsonl|ndjson|csv|tsv|parquet)(\\.gz|\\.gzip)?");
  private static final int CHUNK_CHARACTERS = 1 << 19;

  private static final int MAX_TITLE_LINES = 10;
  private static final long MAX_UNPACKED_BYTES = 64L << 30;
  private static final long ALWAYS_UNPACKED_BYTES = 256L << 20;

  /** Exports shrink 10 to 50 times, and a run of one byte about 1,000. */
  private static final long MAX_RATIO = 200;

  /** Every kind of file has one of these. */
  private static final List<Column> HEADER_COLUMNS =
      List.of(
          Column.JOB_ID,
          Column.TABLE_SCHEMA,
          Column.PERIOD_START,
          Column.CAPACITY_COMMITMENT_ID,
          Column.COST_TYPE);

  private final String name;
  private final Closer closer = Closer.create();
  private final Deque<Chunk> ready = new ArrayDeque<>();
  private final DuckDBConnection connection;
  private final String reader;
  private final DuckDBChunkedResult result;
  private long rowsRead;

  /** The name is what the user calls the file; its ending picks the reader. */
  ExportFile(Path path, String name) {
    this.name = name;
    Matcher extension = EXTENSION.matcher(name);
    if (!Files.isRegularFile(path)) {
      throw new InputException(
          name
              + (Files.isDirectory(path)
                  ? ": is a directory; name the files in it"
                  : ": no such file"));
    }
    if (!extension.matches()) {
      throw new InputException(
          name
              + ": the name must end in .json, .jsonl, .ndjson, .csv, .tsv or .parquet (with .gz after it if gzipped), to say which format it is in");
    }
    String format = extension.group(1).toLowerCase(Locale.ROOT);
    reader = format.equals("parquet") ? "parquet" : format.endsWith("sv") ? "csv" : "json";
    try {
      connection = DuckDb.connect("", "512MB", true);
      closeLater(connection);
      result =
          start(connection, extension.group(2) != null ? gunzipped(path, reader) : path, reader);
    } catch (SQLException | IOException | RuntimeException e) {
      close();
      throw unreadable(e);
    }
  }

  private DuckDBChunkedResult start(DuckDBConnection connection, Path file, String reader)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(Sql.file("import/set-up"));
    }
    DuckDBPreparedStatement query = connection.prepare(Sql.file("import/read-" + reader));
    closeLater(query);

    // DuckDB would take these characters as a pattern, and might read other files.
    String exactName = file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]");
    query.setString(1, exactName);
    if (reader.equals("csv")) {
      query.setInt(2, linesAboveHeader(connection, exactName));
    }
    DuckDBChunkedResult rows = query.query();
    closeLater(rows);
    return rows;
  }

  /**
   * The header is the first line that names one of the header's columns; a title may stand above
   * it.
   */
  private static int linesAboveHeader(DuckDBConnection connection, String file)
      throws SQLException {
    for (int skipped = 0; skipped <= MAX_TITLE_LINES; skipped++) {
      try (PreparedStatement query = connection.prepareStatement(Sql.file("import/csv-header"))) {
        query.setString(1, file);
        query.setInt(2, skipped);
        ResultSetMetaData header = query.executeQuery().getMetaData();
        for (int index = 1; index <= header.getColumnCount(); index++) {
          String column = header.getColumnName(index);
          if (HEADER_COLUMNS.stream().anyMatch(known -> known.goesBy(column))) {
            return skipped;
          }
        }
      }
    }
    return 0;
  }

  /**
   * DuckDB's own gunzip takes a cut-off file for a short one and skips the checksum, and cannot
   * seek, which Parquet needs.
   */
  private Path gunzipped(Path path, String reader) throws IOException {
    Path plain = Files.createTempFile("querytab-", ".tmp");
    closer.register(() -> Files.delete(plain));
    try (InputStream file = Files.newInputStream(path);
        InputStream in = new GZIPInputStream(file, 1 << 16);
        OutputStream out = Files.newOutputStream(plain)) {
      long most =
          Math.min(
              MAX_UNPACKED_BYTES, Math.max(ALWAYS_UNPACKED_BYTES, MAX_RATIO * Files.size(path)));
      if (ByteStreams.limit(in, most + 1).transferTo(out) > most) {
        throw new InputException(
            name
                + ": unpacks to over "
                + Formats.bytes(most)
                + ", the limit for a file of its size. If it is a real export, unpack it yourself");
      }
      return plain;
    } catch (ZipException e) {
      // BigQuery's GZIP option for Parquet compresses inside the file, whatever the file is called.
      if (reader.equals("parquet")) {
        return path;
      }
      throw e;
    }
  }

  /** Null after the last. */
  @Nullable Chunk next() {
    try {
      while (ready.isEmpty() && result.nextChunk()) {
        split(result.chunk().vector(0), result.chunk().rowCount());
      }
    } catch (RuntimeException e) {
      throw unreadable(e);
    }
    if (ready.isEmpty() && reader.equals("csv")) {
      refuseRejectedRow();
    }
    return ready.poll();
  }

  private void refuseRejectedRow() {
    try (PreparedStatement query = connection.prepareStatement(Sql.file("import/first-reject"));
        ResultSet reject = query.executeQuery()) {
      if (reject.next()) {
        String column = reject.getString("column_name");
        throw new InputException(
            name
                + ", line "
                + reject.getLong("line")
                + (column == null ? "" : ", column " + column)
                + ": "
                + reject.getString("error_message"));
      }
    } catch (SQLException e) {
      throw unreadable(e);
    }
  }

  private void split(DuckDBReadableVector vector, long count) {
    List<String> rows = new ArrayList<>();
    long characters = 0;
    for (long index = 0; index < count; index++) {
      String row = vector.isNull(index) ? "null" : vector.getString(index);
      rows.add(row);
      characters += row.length();
      if (characters >= CHUNK_CHARACTERS || index == count - 1) {
        ready.add(new Chunk(name, rowsRead + 1, rows));
        rowsRead += rows.size();
        rows = new ArrayList<>();
        characters = 0;
      }
    }
  }

  /**
   * Keeps DuckDB's account of what and where, and drops its advice on options that users cannot
   * set.
   */
  private InputException unreadable(Exception e) {
    String message = String.valueOf(e.getMessage());
    if (message.contains("Error when sniffing")) {
      return new InputException(
          name
              + ": cannot be read as CSV. Check that it is UTF-8, that all its lines end the same way, and that every quote is closed",
          e);
    }
    String cause =
        message
            .replaceFirst("(?s)^.*?(Invalid Input|Conversion|IO|Binder) Error: ", "")
            .replaceFirst(
                "(?s)\\s*(Possible (fixes|Solution)|The search space|Try (auto|increasing)|LINE \\d+:|\\n\\s*file = ).*",
                "")
            .replaceAll("(?s)Original Line:.*\\n(?=[^\\n]*$)", "")
            .replaceAll("( in)? file [\"'][^\"']*[\"'],?", "")
            .replaceAll("\\s*\\n\\s*", ". ");
    return new InputException(
        name + ": cannot be read: " + Ascii.truncate(cause.strip(), 400, "..."), e);
  }

  private void closeLater(AutoCloseable resource) {
    closer.register(
        () -> {
          try {
            resource.close();
          } catch (Exception e) {
            throw new IOException(e);
          }
        });
  }

  @Override
  public void close() {
    try {
      closer.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
