package dev.querytab.ingest.importer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.Closer;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.model.input.InputException;
import dev.querytab.store.DuckDb;
import dev.querytab.store.Sql;
import java.io.IOException;
import java.io.InputStream;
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
import java.util.function.Consumer;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a file through DuckDB's readers, each as a JSON object. */
final class ExportFile implements AutoCloseable {
  /** Consecutive rows, not yet parsed, so that another thread can do it. */
  record Chunk(String file, long firstRow, List<String> rows) {
    /** Skips blank rows, and adds the file's name and the row's number to any error. */
    void forEach(Consumer<ExportRow> action) {
      for (int index = 0; index < rows.size(); index++) {
        try {
          ExportRow row = ExportRow.parse(rows.get(index));
          if (row.columns().isEmpty() || !row.isBlank()) {
            action.accept(row);
          }
        } catch (InputException e) {
          throw new InputException(file + ", row " + (firstRow + index) + ", " + e.getMessage(), e);
        }
      }
    }
  }

  private static final int CHUNK_CHARACTERS = 1 << 19;

  private static final String FIRST_REJECTED_LINE =
      """
      SELECT line, column_name, CAST(error_type AS VARCHAR) AS error_type FROM reject_errors
      WHERE regexp_matches(csv_line, '\\S') ORDER BY line, column_idx LIMIT 1""";

  private static final int MAX_TITLE_LINES = 10;
  private static final int TAIL_BYTES = 4096;

  /** Every kind of export has one of these columns. */
  private static final List<ExportColumn> HEADER_COLUMNS =
      List.of(
          ExportColumn.JOB_ID,
          ExportColumn.TABLE_SCHEMA,
          ExportColumn.PERIOD_START,
          ExportColumn.CAPACITY_COMMITMENT_ID,
          ExportColumn.COST_TYPE,
          ExportColumn.SKU_DESCRIPTION,
          ExportColumn.LOG_NAME);

  private final SourceFile source;
  private final FileFormat format;
  private final Closer closer = Closer.create();
  private final Deque<Chunk> ready = new ArrayDeque<>();
  private final DuckDBConnection connection;
  private final @Nullable DuckDBChunkedResult result;
  private long rowsRead;

  ExportFile(SourceFile source, boolean tidied) {
    this.source = source;
    format = source.format();
    Path file = source.plain();
    try {
      connection = DuckDb.connect("", "512MB", true);
      closeLater(connection);
      if (tidied && format != FileFormat.PARQUET) {
        file = source.temporary();
        TidyCopy.write(source.plain(), file, format);
      }
      // BigQuery may leave one part of an export empty.
      result = Files.size(file) == 0 ? null : start(connection, file);
    } catch (IOException e) {
      close();
      throw new InputException(source.name() + ": cannot be read: " + e, e);
    } catch (SQLException | RuntimeException e) {
      close();
      throw unreadable(e);
    }
  }

  private DuckDBChunkedResult start(DuckDBConnection connection, Path file)
      throws SQLException, IOException {
    if (format == FileFormat.JSON && isUnclosedList(file)) {
      throw new UnreadableFileException(source, ": " + ReadFailures.CUT_OFF, null);
    }
    try (Statement statement = connection.createStatement()) {
      statement.execute(Sql.file("ingest/importer/set-up"));
    }
    DuckDBPreparedStatement query =
        connection.prepare(Sql.file("ingest/importer/read-" + format.ending()));
    closeLater(query);

    // DuckDB would take these characters as a pattern, and might read other files.
    String exactName = file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]");
    query.setString(1, exactName);
    if (format == FileFormat.CSV) {
      query.setInt(2, linesAboveHeader(connection, exactName));
    }
    DuckDBChunkedResult rows = query.query();
    closeLater(rows);
    return rows;
  }

  /** The header is the first line that names a known column. A title may stand above it. */
  private static int linesAboveHeader(DuckDBConnection connection, String file)
      throws SQLException {
    for (int skipped = 0; skipped <= MAX_TITLE_LINES; skipped++) {
      try (PreparedStatement query =
          connection.prepareStatement(Sql.file("ingest/importer/csv-header"))) {
        query.setString(1, file);
        query.setInt(2, skipped);
        ResultSetMetaData header = query.executeQuery().getMetaData();
        for (int index = 1; index <= header.getColumnCount(); index++) {
          String column = header.getColumnName(index);
          if (HEADER_COLUMNS.stream().anyMatch(known -> known.isNamed(column))) {
            return skipped;
          }
        }
      }
    }
    return 0;
  }

  /** DuckDB takes a list that breaks off after a comma for a whole one. */
  private static boolean isUnclosedList(Path file) throws IOException {
    if (!TidyCopy.withoutNoise(UnsupportedFiles.head(file)).stripLeading().startsWith("[")) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(Math.max(0, Files.size(file) - TAIL_BYTES));
      return !new String(in.readAllBytes(), ISO_8859_1).stripTrailing().endsWith("]");
    }
  }

  /** The next rows; null after the last. */
  @Nullable Chunk next() {
    if (result == null) {
      return null;
    }
    try {
      while (ready.isEmpty() && result.nextChunk()) {
        split(result.chunk().vector(0), result.chunk().rowCount());
      }
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    if (ready.isEmpty() && format == FileFormat.CSV) {
      refuseRejectedRow();
    }
    return ready.poll();
  }

  private void refuseRejectedRow() {
    try (PreparedStatement query = connection.prepareStatement(FIRST_REJECTED_LINE);
        ResultSet reject = query.executeQuery()) {
      if (reject.next()) {
        throw new UnreadableFileException(
            source,
            ReadFailures.ofCsvLine(
                reject.getLong("line"),
                reject.getString("column_name"),
                reject.getString("error_type")),
            null);
      }
    } catch (SQLException e) {
      throw unreadable(e);
    }
  }

  private void split(DuckDBReadableVector vector, long count) throws IOException {
    List<String> rows = new ArrayList<>();
    long characters = 0;
    for (long index = 0; index < count; index++) {
      String row = vector.isNull(index) ? "null" : vector.getString(index);
      if (row.startsWith("[")) {
        // bq prints a script's result as a list in a list, and appending gives a list on each line.
        rows.addAll(ExportRow.items(row));
      } else {
        rows.add(row);
      }
      characters += row.length();
      if (characters >= CHUNK_CHARACTERS || index == count - 1) {
        ready.add(new Chunk(source.name(), rowsRead + 1, List.copyOf(rows)));
        rowsRead += rows.size();
        rows.clear();
        characters = 0;
      }
    }
  }

  private UnreadableFileException unreadable(Exception e) {
    return e instanceof UnreadableFileException ours
        ? ours
        : new UnreadableFileException(source, ReadFailures.of(format, e), e);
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
