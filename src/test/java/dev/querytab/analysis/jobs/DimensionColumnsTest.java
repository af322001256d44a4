package dev.querytab.analysis.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.querytab.Fixtures;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.input.BundledFiles;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import dev.querytab.store.maintenance.Retention;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Jobs are summed in two places: by retention, and by BigQuery in roll-up mode. Each must keep
 * apart the jobs that differ in a column that a dimension reads, or that dimension's totals go
 * wrong.
 */
class DimensionColumnsTest {
  private static final Settings SETTINGS =
      Settings.parse(
          Path.of("unused"),
          "config",
          "teams: [{team: a, user: a, project: a, label: a}]",
          Map.of());

  /** Tools are recognised by these, and by comments in the SQL, which a sum is known to lose. */
  private static final List<String> TOOL_MARKS =
      List.of("id", "labels_json", "user_email", "destination_table_json");

  /** By column of the table jobs, its sources in job-sums.sql, where they have other names. */
  private static final Map<String, List<String>> SOURCES =
      Map.ofEntries(
          Map.entry("project", List.of("project_id")),
          Map.entry("reservation", List.of("reservation_id")),
          Map.entry("labels", List.of("labels_json")),
          Map.entry("tables_read", List.of("referenced_tables_json")),
          Map.entry("destination", List.of("destination_table_json")),
          Map.entry("fingerprint", List.of("query_hash")),
          Map.entry("tool", TOOL_MARKS),
          Map.entry("origin", TOOL_MARKS),
          Map.entry("scheduler", TOOL_MARKS),
          // Each location has a query of its own.
          Map.entry("location", List.of()));

  /** The columns behind the dimensions that ValueSql works out. */
  private static final Map<Dimension.Kind, String> READ_WITHOUT_SQL =
      Map.of(
          Dimension.Kind.ACCOUNT,
          "user_email",
          Dimension.Kind.TEAM,
          "user_email project labels",
          Dimension.Kind.TOOL,
          "user_email labels tool",
          Dimension.Kind.WORKLOAD,
          "origin tool user_email fingerprint destination tables_read",
          Dimension.Kind.LABEL,
          "labels",
          Dimension.Kind.TABLE,
          "tables_read",
          Dimension.Kind.DATASET,
          "tables_read");

  private record Column(String name, String type, Dimension readBy) {}

  private static Store store;
  private static final Map<String, Column> COLUMNS = new TreeMap<>();

  @BeforeAll
  static void findTheColumnsThatDimensionsRead() {
    store = Store.inMemory();
    try (Handle handle = store.connection()) {
      Map<String, String> types =
          handle
              .createQuery("DESCRIBE jobs")
              .map(
                  (row, context) ->
                      Map.entry(row.getString("column_name"), row.getString("column_type")))
              .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
      for (Dimension.Kind kind : Dimension.Kind.values()) {
        // Both kinds of sum keep the day, as the tests of each check.
        if (kind != Dimension.Kind.DAY) {
          String sql = kind.hasSql() ? kind.sql() : READ_WITHOUT_SQL.getOrDefault(kind, "");
          List<String> names = words(sql).stream().filter(types::containsKey).toList();
          assertThat(names)
              .as("The SQL of %s in Dimension.java must read a column of the table jobs", kind)
              .isNotEmpty();
          names.forEach(
              name -> COLUMNS.put(name, new Column(name, types.get(name), kind.dimension())));
        }
      }
    }
  }

  @AfterAll
  static void close() {
    store.close();
  }

  private static List<String> words(String sql) {
    return Splitter.on(Pattern.compile("\\W+")).splitToList(sql.replaceAll("--.*|'[^']*'", ""));
  }

  @Test
  void retentionKeepsApartTheJobsThatDifferInThem() {
    Instant now = Instant.parse("2026-07-10T18:00:00Z");
    Instant old = Instant.parse("2024-03-01T12:00:00Z");
    try (JobBatch batch = new JobBatch(store, new JobEnricher(SETTINGS))) {
      batch.add(
          () ->
              List.of(
                  JobRows.read(
                      ExportRow.parse(Fixtures.job("first").at(old.toString()).toString()))));
      batch.commit(BatchContext.complete("us"), old, old.plusSeconds(1));
    }
    try (Handle handle = store.connection()) {
      // Beside the first job, a copy for each column that differs in that column alone.
      for (Column column : COLUMNS.values()) {
        handle.execute(
            "INSERT INTO jobs SELECT * REPLACE ('copy' AS job_id, %s AS %s) FROM jobs WHERE job_id = 'first'"
                .formatted(otherValue(column), column.name()));
      }
      Map<Column, List<String>> before = new LinkedHashMap<>();
      COLUMNS.values().forEach(column -> before.put(column, jobsByValue(handle, column)));

      assertThat(Retention.apply(store, SETTINGS, now, Clock.fixed(now, ZoneOffset.UTC))).isTrue();

      before.forEach(
          (column, jobs) ->
              assertThat(jobsByValue(handle, column))
                  .as(
                      "Retention loses jobs.%s, so old jobs' totals by %s would be wrong. Make it a RollUp.KEY in JobColumn.java",
                      column.name(), column.readBy())
                  .isEqualTo(jobs));
    }
  }

  private static String otherValue(Column column) {
    return switch (column.type()) {
      case "VARCHAR" -> "'other'";
      case "VARCHAR[]" -> "['other']";
      case "MAP(VARCHAR, VARCHAR)" -> "MAP {'other': 'other'}";
      case "BOOLEAN" -> column.name() + " IS NOT TRUE";
      case "TIMESTAMP" -> column.name() + " + INTERVAL 1 SECOND";
      default -> "coalesce(" + column.name() + ", 0) + 1";
    };
  }

  private static List<String> jobsByValue(Handle handle, Column column) {
    return handle
        .createQuery(
            "SELECT concat(sum(job_count), ' with ', CAST(%1$s AS VARCHAR)) FROM jobs GROUP BY %1$s ORDER BY 1"
                .formatted(column.name()))
        .mapTo(String.class)
        .list();
  }

  @Test
  void bigQuerysHourlySumsAreGroupedByThem() {
    String sql = BundledFiles.text("bigquery/job-sums.sql");
    int groupBy = sql.lastIndexOf("GROUP BY");
    List<String> kept = new ArrayList<>(words(sql.substring(groupBy)));
    kept.retainAll(words(sql.substring(sql.lastIndexOf("SELECT"), groupBy)));
    // These are grouped by, but have a value only for the jobs that are kept whole.
    Pattern.compile("IF\\(whole.*NULL\\) AS (\\w+)")
        .matcher(sql)
        .results()
        .forEach(alias -> kept.remove(alias.group(1)));
    for (Column column : COLUMNS.values()) {
      List<String> sources = SOURCES.getOrDefault(column.name(), List.of(column.name()));
      assertThat(sources)
          .as(
              "Roll-up mode loses jobs.%s, so totals by %s would be wrong. Select it and group by it at the end of queries/bigquery/job-sums.sql; if it has another name there, add that to SOURCES in this test",
              column.name(), column.readBy())
          .isSubsetOf(kept);
    }
  }
}
