package dev.querytab.ingest.importer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.Closer;
import com.google.common.primitives.Doubles;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a file through DuckDB's readers, each as a JSON object. */
final class ExportFile implements AutoCloseable {
  /** A row as a JSON object, and its column "query" if that is given apart. */
  record Row(String json, @Nullable String query) {
    ExportRow parse() {
      ExportRow row = ExportRow.parse(json);
      return query == null ? row : row.withQuery(query);
    }
  }

  /** Consecutive rows, not yet parsed, so that another thread can do it. */
  record Chunk(String file, long firstRow, List<Row> rows, Instant readAt) {
    /** Skips blank rows, and adds the file's name and the row's number to any error. */
    void forEach(Consumer<ExportRow> action) {
      for (int index = 0; index < rows.size(); index++) {
        try {
          ExportRow row = rows.get(index).parse().readAt(readAt);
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

  /** A jobs.list reply is one object. DuckDB takes five times the limit, so it starts lower. */
  private static final int MAX_OBJECT_BYTES = 64 << 20;

  private static final int USUAL_OBJECT_BYTES = 16 << 20;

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
          ExportColumn.HISTORY_SLUG,
          ExportColumn.LOG_NAME);

  private final SourceFile source;
  private final FileFormat format;
  private final Closer closer = Closer.create();
  private final DuckDBConnection connection;
  private final @Nullable DuckDBChunkedResult result;
  private long rowsRead;
  private long charactersRead;

  /** The file's rows if it is Parquet, and otherwise its bytes. */
  private long size;

  /** What the columns' names add to the length of each row that is turned into JSON. */
  private long namesLength;

  /** How many rows DuckDB's current batch has, and how many of them were taken. */
  private long inBatch;

  private long taken;

  ExportFile(SourceFile source, boolean tidied) {
    this.source = source;
    format = source.format();
    Path file = source.plain();
    try {
      connection = DuckDb.scratch();
      closeLater(connection);
      if (tidied && format != FileFormat.PARQUET) {
        file = source.temporary();
        TidyCopy.write(source.plain(), file, format);
      }
      // BigQuery may leave one part of an export empty.
      result = Files.size(file) == 0 ? null : start(file, tidied);
    } catch (IOException e) {
      close();
      throw new InputException(source.name() + ": cannot be read: " + e, e);
    } catch (SQLException | RuntimeException e) {
      close();
      throw unreadable(e);
    }
  }

  private DuckDBChunkedResult start(Path file, boolean tidied) throws SQLException, IOException {
    if (format == FileFormat.JSON && isUnclosedList(file)) {
      throw new UnreadableFileException(source, ": " + ReadFailures.CUT_OFF, null);
    }
    try (Statement statement = connection.createStatement()) {
      statement.execute(Sql.file("ingest/importer/set-up"));
    }
    // DuckDB would take these characters as a pattern, and might read other files.
    String exactName = file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]");
    List<Object> arguments =
        switch (format) {
          case CSV -> List.of(exactName, linesAboveHeader(connection, exactName));
          case JSON -> List.of(exactName, tidied ? MAX_OBJECT_BYTES : USUAL_OBJECT_BYTES);
          case PARQUET -> List.of(exactName);
        };
    String sql = Sql.file("ingest/importer/read-" + format.ending());
    size =
        format == FileFormat.PARQUET
            ? one("SELECT count(*) " + sql, arguments).getLong(1)
            : Files.size(file);
    if (format != FileFormat.JSON) {
      Map<String, String> table = Map.of("<table>", sql);
      ResultSet columns = one(Sql.filled("ingest/importer/describe", table), arguments);
      namesLength = columns.getLong("names_length");
      sql =
          columns.getBoolean("has_query")
              ? Sql.filled("ingest/importer/as-json-and-query", table)
              : Sql.filled("ingest/importer/as-json", table);
    }
    DuckDBChunkedResult rows = prepare(sql, arguments).query();
    closeLater(rows);
    return rows;
  }

  private ResultSet one(String sql, List<Object> arguments) throws SQLException {
    ResultSet row = prepare(sql, arguments).executeQuery();
    row.next();
    return row;
  }

  private DuckDBPreparedStatement prepare(String sql, List<Object> arguments) throws SQLException {
    DuckDBPreparedStatement query = connection.prepare(sql);
    closeLater(query);
    for (int index = 0; index < arguments.size(); index++) {
      query.setObject(index + 1, arguments.get(index));
    }
    return query;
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
  @Nullable Chunk next(Instant now) {
    if (result == null) {
      return null;
    }
    List<Row> rows = new ArrayList<>();
    try {
      while (rows.isEmpty() && (taken < inBatch || nextBatch(result))) {
        take(result.chunk(), rows);
      }
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    if (rows.isEmpty()) {
      if (format == FileFormat.CSV) {
        refuseRejectedRow();
      }
      return null;
    }
    rowsRead += rows.size();
    return new Chunk(source.name(), rowsRead - rows.size() + 1, rows, now);
  }

  private boolean nextBatch(DuckDBChunkedResult batches) {
    boolean any = batches.nextChunk();
    inBatch = any ? batches.chunk().rowCount() : 0;
    taken = 0;
    return any;
  }

  /** Roughly how much of the file has been read, from 0 to 1. */
  double share() {
    long read = format == FileFormat.PARQUET ? rowsRead : charactersRead - rowsRead * namesLength;
    return Doubles.constrainToRange((double) read / Math.max(1, size), 0, 1);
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

  /** Takes a chunk's worth, since a whole batch of long rows would fill the heap. */
  private void take(DuckDBDataChunkReader batch, List<Row> rows) throws IOException {
    DuckDBReadableVector objects = batch.vector(0);
    for (long end = charactersRead + CHUNK_CHARACTERS;
        charactersRead < end && taken < inBatch;
        taken++) {
      String json = requireNonNullElse(objects.getString(taken), "null");
      String query = batch.columnCount() > 1 ? batch.vector(1).getString(taken) : null;
      if (json.startsWith("[")) {
        // bq prints a script's result as a list in a list, and appending gives a list on each line.
        ExportRow.items(json).forEach(item -> rows.add(new Row(item, null)));
      } else {
        rows.add(new Row(json, query));
      }
      charactersRead += json.length() + (query == null ? 0 : query.length());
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
