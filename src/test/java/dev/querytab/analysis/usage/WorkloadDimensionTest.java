package dev.querytab.analysis.usage;

import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures.Export;
import dev.querytab.config.Settings;
import dev.querytab.googlesql.text.QueryShape;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import dev.querytab.store.maintenance.Retention;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Which workload a job belongs to, its environment, and what counts as one run. */
class WorkloadDimensionTest {
  private final Settings settings =
      Settings.parse(
          Path.of("unused"),
          "config",
          "tools: [{tool: Tableau, account: tableau@example.com}]",
          Map.of());
  private final Store store = Store.inMemory();
  private final CostData data = CostData.of(store, settings, Clock.systemUTC());

  @AfterEach
  void close() {
    store.close();
  }

  private void write(Export... jobs) {
    try (JobBatch batch = new JobBatch(store, new JobEnricher(settings))) {
      batch.add(() -> Stream.of(jobs).map(job -> JobRows.read(ExportRow.of(job.node()))).toList());
      batch.commitPart(BatchContext.complete("us"));
    }
    data.prepare();
  }

  /** As "workload, environment, jobs, runs". */
  private List<String> workloads() {
    return data.read(
        session ->
            session
                .handle()
                .select(
                    "SELECT concat_ws(', ', workload, environment, sum(jobs), coalesce(CAST(%s AS VARCHAR), 'unknown')) FROM derived.usage GROUP BY workload, environment"
                        .formatted(Runs.COUNT))
                .mapTo(String.class)
                .list());
  }

  /** Also checks that daily totals say the same. */
  private void assertWorkloads(String... expected) {
    assertThat(workloads()).containsExactlyInAnyOrder(expected);
    Instant later = Instant.parse("2030-01-01T00:00:00Z");
    assertThat(Retention.apply(store, settings, later, Clock.fixed(later, ZoneOffset.UTC)))
        .isTrue();
    assertThat(workloads()).as("as daily totals").containsExactlyInAnyOrder(expected);
  }

  private static Export on(int day, String time, String id) {
    return job(id).at("2026-07-%02dT%s:00Z".formatted(day, time));
  }

  private static Export dbt(Export job, String invocation, String target, String dataset) {
    return job.by("dbt@shop.iam.gserviceaccount.com")
        .labels("dbt_invocation_id=" + invocation)
        .with("destination_table", table(dataset, "orders"))
        .sql(
            "/* {\"app\": \"dbt\", \"target_name\": \"%s\", \"node_id\": \"model.shop.orders\"} */ SELECT 1"
                .formatted(target));
  }

  @Test
  void aModelIsOneWorkloadInEverySchemaAndAnInvocationIsOneRun() {
    write(
        dbt(on(1, "02:00", "a"), "one", "prod", "marts"),
        dbt(on(1, "03:05", "b"), "one", "prod", "marts"),
        dbt(on(2, "02:00", "c"), "two", "default", "sales_eu"),
        dbt(on(2, "10:00", "d"), "three", "default", "dbt_cloud_pr_12_7"),
        dbt(on(2, "11:00", "e"), "four", "ci", "marts"),
        dbt(on(2, "12:00", "f"), "five", "default", "dbt_ada").by("ada@example.com"),
        dbt(on(3, "12:00", "script"), "six", "ci", "_9f2c").script(),
        on(3, "11:58", "g").childOf("script"),
        on(3, "11:59", "h").childOf("script").writes("orders"));
    assertWorkloads(
        "dbt: model.shop.orders, production, 3, 2",
        "dbt: model.shop.orders, ci, 4, 3",
        "dbt: model.shop.orders, development, 1, 1");
  }

  @Test
  void aModelsRunsWithoutTextJoinTheOneThatHasIt() {
    write(dbt(on(1, "02:00", "a"), "one", "prod", "marts").sql(null).with("query_hash", "h"));
    write(dbt(on(2, "02:00", "b"), "two", "prod", "marts").with("query_hash", "h"));
    write(dbt(on(9, "02:00", "c"), "three", "prod", "marts").sql(null).with("query_hash", "h"));
    assertWorkloads("dbt: model.shop.orders, production, 3, 3");
  }

  @Test
  void aJobFromAThinnerExportJoinsItsNamedTwinWhicheverComesFirst() {
    write(dbt(on(5, "02:00", "a"), "one", "prod", "marts").without("query"));
    write(
        dbt(on(1, "02:00", "b"), "two", "prod", "marts"),
        on(1, "03:00", "c").labels("airflow-dag=load"));
    write(dbt(on(9, "02:00", "d"), "three", "prod", "marts").without("query"));
    write(dbt(on(9, "04:00", "e"), "four", "prod", "marts").by("bo@example.com").without("query"));
    assertWorkloads(
        "dbt: model.shop.orders, production, 3, 3",
        "Airflow: load, production, 1, 1",
        "table: shop.marts.orders, production, 1, 1");
  }

  @Test
  void aBiToolsQueriesGoByTheirMainTableUnlessItsHistoryNamesThem() {
    store.writeRecords(
        handle ->
            handle.execute(
                "INSERT INTO looker_history VALUES ('s4', 'Looker: dashboard 42', NULL)"));
    String slug = "looker-context-history_slug=";
    write(
        on(1, "10:00", "a")
            .labels(slug + "s1")
            .reads("items", "orders")
            .sql("SELECT a FROM shop.sales.orders JOIN sales.items USING (id)"),
        on(1, "10:01", "b").labels(slug + "s2").hit(),
        on(1, "10:02", "c").labels(slug + "s3").sql(null),
        on(1, "10:03", "d").labels(slug + "s4"),
        on(1, "10:04", "e").by("tableau@example.com").sql("SELECT a FROM sales.events_20260701"),
        on(1, "10:05", "f").by("tableau@example.com").sql(null).reads("events_20260630"));
    assertWorkloads(
        "Looker: queries on sales.orders, production, 3, 3",
        "Looker: dashboard 42, production, 1, 1",
        "Tableau: queries on sales.events_*, production, 2, 2");
  }

  @Test
  void aQueryRecursOnceItRunsAgainOnAnotherDayAndNoLongerIfThatRunIsCorrected() {
    String query = "query: " + QueryShape.of("SELECT total FROM sales.orders").fingerprint();
    write(on(5, "10:00", "a"), on(5, "10:20", "b"));
    assertThat(workloads()).containsExactly("one-off: ada@example.com, production, 2, 2");
    write(on(1, "10:00", "c").by("bo@example.com"));
    assertThat(workloads()).containsExactly(query + ", production, 3, 3");
    write(on(1, "10:00", "c").by("bo@example.com").sql("SELECT other FROM sales.orders"));
    assertWorkloads(
        "one-off: ada@example.com, production, 2, 2", "one-off: bo@example.com, production, 1, 1");
  }

  @Test
  void aTableKeepsItsWorkloadThroughEditsShardsAndItsScriptsOtherStatements() {
    write(
        on(1, "10:00", "a").writes("daily_20260701").sql("SELECT a FROM sales.orders"),
        on(2, "10:00", "b").writes("daily_20260702").sql("SELECT a, b FROM sales.orders"),
        on(3, "09:50", "c").childOf("script").sql("CREATE TEMP TABLE t AS SELECT 1"));
    write(on(3, "11:10", "d").childOf("script").writes("daily_20260703"));
    assertWorkloads("table: shop.sales.daily_*, production, 4, 3");
  }

  @Test
  void retentionNeitherSplitsARunAtMidnightNorMakesALongScriptRecur() {
    write(
        IntStream.range(0, 12)
            .mapToObj(
                index ->
                    on(1, "10:00", "s" + index).childOf("long").writes("once").sql("SELECT once"))
            .toArray(Export[]::new));
    // Midnight is at 07:00 UTC.
    write(
        on(1, "06:50", "airflow_d_a_2026_07_01T06_00_00_f1")
            .labels("airflow-dag=d", "airflow-task=a"),
        on(1, "07:10", "airflow_d_b_2026_07_01T06_00_00_c7")
            .labels("airflow-dag=d", "airflow-task=b"),
        on(1, "06:50", "a").childOf("script").writes("x"),
        on(1, "07:10", "b").childOf("script"),
        on(3, "10:00", "c").writes("x"));
    // On this day, only 30 June is old enough.
    Instant now =
        Instant.parse("2026-07-01T18:00:00Z").plus(Duration.ofDays(settings.jobDetailDays()));
    assertThat(Retention.apply(store, settings, now, Clock.fixed(now, ZoneOffset.UTC))).isTrue();
    assertWorkloads(
        "one-off: ada@example.com, production, 12, 1",
        "Airflow: d, production, 2, 1",
        "table: shop.sales.x, production, 3, 2");
  }

  @Test
  void aDagRunsOnceForAllItsTasks() {
    write(
        on(1, "02:00", "airflow_load_a_2026_07_01T02_00_00_00_00_f1")
            .labels("airflow-dag=load", "airflow-task=a"),
        on(1, "03:00", "airflow_load_b_2026_07_01T02_00_00_00_00_c7")
            .labels("airflow-dag=load", "airflow-task=b"),
        on(1, "04:00", "w").labels("airflow-dag=undated", "airflow-task=a"),
        on(1, "04:10", "x").labels("airflow-dag=undated", "airflow-task=b"),
        on(2, "04:00", "y").labels("airflow-dag=undated", "airflow-task=a"),
        on(2, "05:00", "z")
            .by("g-1@fivetran-production.iam.gserviceaccount.com")
            .writes("accounts"));
    assertWorkloads(
        "Airflow: load, production, 2, 1",
        "Airflow: undated, production, 3, 2",
        "Fivetran: shop.sales.accounts, production, 1, 1");
  }
}
