package dev.querytab.analysis.workloads;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures.Export;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import dev.querytab.store.maintenance.Retention;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Versions of stored jobs. Each costs $6.25 a TiB. */
class VersionsTest {
  private static final String MODEL = "dbt: model.shop.orders";

  private final Settings settings = Settings.parse(Path.of("unused"), "config", "", Map.of());
  private final Store store = Store.inMemory();
  private final CostData data = CostData.of(store, settings, Clock.systemUTC());
  private final List<Export> jobs = new ArrayList<>();

  @AfterEach
  void close() {
    store.close();
  }

  private Export run(int day, int hour, String column) {
    Export job =
        job("job-" + jobs.size())
            .at("2026-07-%02dT%02d:00:00Z".formatted(day, hour))
            .labels("dbt_invocation_id=run-" + day + "-" + hour, "node_id=model.shop.orders")
            .with("statement_type", "MERGE")
            .writes("orders")
            .sql(
                "/* {\"app\": \"dbt\", \"node_id\": \"model.shop.orders\"} */ SELECT "
                    + column
                    + " FROM sales.raw");
    jobs.add(job);
    return job;
  }

  private void store() {
    try (JobBatch batch = new JobBatch(store, new JobEnricher(settings))) {
      batch.add(() -> jobs.stream().map(job -> JobRows.read(ExportRow.of(job.node()))).toList());
      batch.commitPart(BatchContext.complete("us"));
    }
  }

  /** From a day of July to its end, as "first day, runs, cost per run". */
  private List<String> versions(String key, int from) {
    Period period =
        new Period(LocalDate.of(2026, 7, from), LocalDate.of(2026, 7, 31), settings.zone());
    return data.read(
        session ->
            Versions.of(session.select(Filter.all(period)), List.of(key)).get(key).stream()
                .map(
                    version ->
                        "%s, %s, %s"
                            .formatted(
                                period.dayOf(version.firstSeen()).getDayOfMonth(),
                                version.runs(),
                                settings.formats().money(version.costPerRun())))
                .toList());
  }

  @Test
  void aVersionKeepsItsFirstDayInAnyPeriodAndAsDailyTotals() {
    for (int day = 1; day <= 10; day++) {
      for (int hour : List.of(10, 20)) {
        // The edit comes between the two runs of the 5th. Each run has two jobs.
        boolean edited = day > 5 || (day == 5 && hour == 20);
        run(day, hour, "checked").at("2026-07-%02dT%02d:59:00Z".formatted(day, hour - 1));
        run(day, hour, edited ? "a, b" : "a").billed(edited ? 3 * TIB : TIB);
      }
    }
    store();
    // 9 runs of 2 TiB, and then 11 of 4 TiB.
    assertThat(versions(MODEL, 1)).containsExactly("1, 9, $12.50", "5, 11, $25.00");
    assertThat(versions(MODEL, 4)).containsExactly("1, 3, $12.50", "5, 11, $25.00");
    assertThat(versions(MODEL, 8)).containsExactly("5, 6, $25.00");

    Instant later = Instant.parse("2030-01-01T00:00:00Z");
    Retention.apply(store, settings, later, Clock.fixed(later, ZoneOffset.UTC));
    assertThat(versions(MODEL, 8)).containsExactly("5, 6, $25.00");
    assertThat(versions(MODEL, 1)).hasSize(2).first().asString().startsWith("1, ");
  }

  @Test
  void failuresRunsWithoutTextAndOtherEnvironmentsAreNoEdits() {
    for (int day = 1; day <= 4; day++) {
      run(day, 10, "a");
      run(day + 4, 10, "a")
          .sql(null)
          .with("query_info", Map.of("query_hashes", Map.of("normalized_literals", "abc")));
      run(day + 8, 10, "broken").failed("stopped");
      run(day + 12, 10, "proposed").with("destination_table", table("dbt_cloud_pr_12_7", "orders"));
    }
    store();
    // CI's four runs are left out, and cancelled jobs are billed.
    assertThat(versions(MODEL, 1)).containsExactly("1, 12, $6.25");
  }

  @Test
  void aDashboardsQueriesAreNoEdits() {
    for (int day = 1; day <= 8; day++) {
      run(day, 10, "a")
          .labels("looker_studio_report_id=r1")
          .sql(day < 5 ? "SELECT a FROM t.t" : "SELECT b FROM t.t");
    }
    store();
    assertThat(versions("Looker Studio: r1", 1)).containsExactly("1, 8, $6.25");
    assertThat(versions("Looker Studio: no such report", 1)).isEmpty();
  }
}
