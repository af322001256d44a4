package dev.querytab.store.jobs;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.querytab.Fixtures;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.facts.Job;
import dev.querytab.model.input.BundledFiles;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Follows each column of queries/bigquery/jobs.sql into the store, and names any step it lacks. */
class JobColumnTest {
  private record Values(@Nullable Object one, Object other) {}

  /** Two values of each column that jobs.sql selects, besides job_id. */
  private static final Map<String, Values> SAMPLES =
      Map.ofEntries(
          sample("project_id", "shop", "lab"),
          sample("parent_job_id", "script-1", "script-2"),
          sample("state", "RUNNING", "DONE"),
          sample("creation_time_micros", "2026-07-10 10:00:00", "2026-07-10 10:00:01"),
          sample("start_time_micros", "2026-07-10 11:00:00", "2026-07-10 11:00:01"),
          sample("end_time_micros", "2026-07-10 12:00:00", "2026-07-10 12:00:01"),
          sample("user_email", null, "ada@example.com"),
          sample("principal_subject", "user:bo@example.com", "user:cy@example.com"),
          sample("job_type", "LOAD", "QUERY"),
          sample("statement_type", "SELECT", "MERGE"),
          sample("cache_hit", true, false),
          sample("total_bytes_billed", 1, 2),
          sample("total_bytes_processed", 3, 4),
          sample("total_slot_ms", 5, 6),
          sample("reservation_id", "admin:US.etl", "admin:US.bi"),
          sample("edition", "STANDARD", "ENTERPRISE"),
          sample("error_reason", "stopped", "timeout"),
          sample("error_message", "It was cancelled", "It took too long"),
          sample("labels", Map.of("team", "a"), Map.of("team", "b")),
          sample("referenced_tables", List.of("p.d.a"), List.of("p.d.b")),
          sample("destination_table", "p.d.c", "p.d.d"),
          sample("query_hash", "h1", "h2"),
          sample("query", "SELECT a FROM d.t", "SELECT b FROM d.t"));

  /** Columns that a REST Job resource has in another form, which is read by other means. */
  private static final Set<String> NO_REST_PATH =
      Set.of("job_type", "error_reason", "error_message", "query_hash");

  private final Store store = Store.inMemory();

  private static Map.Entry<String, Values> sample(
      String column, @Nullable Object one, Object other) {
    return entry(column, new Values(one, other));
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  /** The job with the first value of every column, but the other value of these. */
  private static Job job(String id, Set<String> changed) {
    Fixtures.Export row = new Fixtures.Export().with("job_id", id).with("location", "US");
    SAMPLES.forEach(
        (column, values) ->
            row.with(column, changed.contains(column) ? values.other() : values.one()));
    return JobRows.read(ExportRow.of(row.node()));
  }

  private void commit(BatchContext context, List<Job> jobs) {
    try (JobBatch batch =
        new JobBatch(
            store,
            new JobEnricher(
                Settings.parse(Path.of("."), "", "privacy: {keep-query-text: true}", Map.of())))) {
      batch.add(() -> jobs);
      batch.commitPart(context);
    }
  }

  private String stored(String id) {
    String query =
        "SELECT CAST(job AS VARCHAR) FROM (SELECT * EXCLUDE (job_id, id_hash) FROM jobs WHERE job_id = ?) job";
    return store.read(handle -> handle.select(query, id).mapTo(String.class).one());
  }

  @Test
  void everySelectedColumnHasASampleHereAndIsAnExportColumn() {
    String query = BundledFiles.text("bigquery/jobs.sql");
    List<String> selected =
        Pattern.compile("(?m)(\\w+),?$")
            .matcher(query.substring(query.indexOf("\nSELECT\n") + 8, query.indexOf("\nFROM ")))
            .results()
            .map(match -> match.group(1))
            .filter(column -> !column.equals("job_id"))
            .toList();

    assertThat(SAMPLES.keySet())
        .as("JobColumnTest.SAMPLES, compared with what queries/bigquery/jobs.sql selects")
        .containsExactlyInAnyOrderElementsOf(selected);
    for (String name : selected) {
      assertThat(Stream.of(ExportColumn.values()).filter(column -> column.isNamed(name)))
          .as("Add %s to ExportColumn", name)
          .singleElement()
          .matches(
              column -> NO_REST_PATH.contains(name) || !column.restPaths().isEmpty(),
              "has its path in a REST Job resource, or is in NO_REST_PATH");
    }
  }

  @Test
  void everySelectedColumnIsReadIntoAJob() {
    for (String column : SAMPLES.keySet()) {
      assertThat(job("a", Set.of(column)))
          .as("JobRows must read %s into a component of Job.Details", column)
          .isNotEqualTo(job("a", Set.of()));
    }
  }

  @Test
  void everyComponentOfAJobComesFromASelectedColumn() {
    assertThat(job("a", Set.of()))
        .as("A null component needs its column in queries/bigquery/jobs.sql and in JobRows")
        .usingRecursiveAssertion()
        .hasNoNullFields();
  }

  @Test
  void everySelectedColumnIsStored() {
    List<Job> jobs = new ArrayList<>(List.of(job("base", Set.of())));
    SAMPLES.keySet().forEach(column -> jobs.add(job(column, Set.of(column))));
    assertThatCode(() -> commit(BatchContext.complete("us"), jobs))
        .as("A new JobColumn needs a file in queries/store/migrations that adds it to jobs")
        .doesNotThrowAnyException();

    for (String column : SAMPLES.keySet()) {
      assertThat(stored(column)).as("Add %s to JobColumn.ALL", column).isNotEqualTo(stored("base"));
    }
  }

  @Test
  void anExportWithFewerColumnsErasesNone() {
    Job whole = job("a", SAMPLES.keySet());
    commit(BatchContext.complete("us"), List.of(whole));
    String before = stored("a");

    Fixtures.Export thin =
        new Fixtures.Export().with("job_id", "a").with("end_time", whole.billedAt().toString());
    commit(
        new BatchContext(null, "us", BatchContext.LocationSource.ASSUMED, false, false, false),
        List.of(JobRows.read(ExportRow.of(thin.node()))));

    assertThat(stored("a")).isEqualTo(before);
  }

  @Test
  void everyCustomColumnIsWrittenOutInItsFile() {
    for (JobColumn column : JobColumn.ALL) {
      String defined = "(?m)(AS |^  new\\.)" + column.name() + "\\b";
      if (column.merge() == JobColumn.Merge.CUSTOM && !column.name().equals("summed_jobs")) {
        assertThat(Sql.file("jobs/match")).as("jobs/match.sql").containsPattern(defined);
      }
      if (column.rollUp() == JobColumn.RollUp.CUSTOM) {
        assertThat(Sql.file("maintenance/roll-up")).as("roll-up.sql").containsPattern(defined);
      }
    }
  }
}
