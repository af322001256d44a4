package dev.querytab.ingest.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.querytab.store.DuckDb;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportFileTest {
  private static final int ROWS = 10_000;

  @ParameterizedTest
  @ValueSource(strings = {"jobs.json", "jobs.csv", "jobs.parquet"})
  void theShareReadKeepsUpWithTheRows(String name, @TempDir Path directory) throws SQLException {
    Path path = directory.resolve(name);
    try (Connection duckdb = DuckDb.scratch();
        Statement statement = duckdb.createStatement()) {
      statement.execute(
          "COPY (SELECT 'j' || (100000 + range) AS job_id, 1 AS total_bytes_billed, repeat('x', 100) AS query FROM range(%s)) TO '%s'"
              .formatted(ROWS, path));
    }
    Instant now = Instant.now();
    SourceFile source =
        new SourceFile(name, now, new Unpacker(new InputFile(path, name)), file -> path);
    double rows = 0;
    try (ExportFile file = new ExportFile(source, false)) {
      for (ExportFile.Chunk chunk = file.next(now); chunk != null; chunk = file.next(now)) {
        rows += chunk.rows().size();
        assertThat(file.share()).isCloseTo(rows / ROWS, within(0.06));
      }
    }
    assertThat(rows).isEqualTo(ROWS);
  }
}
