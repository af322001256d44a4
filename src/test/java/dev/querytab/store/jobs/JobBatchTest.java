package dev.querytab.store.jobs;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures.Export;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.store.StaleUsage;
import dev.querytab.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A batch reads as little of the store as it can. These cases lie beyond the days near it. */
class JobBatchTest {
  private static final String JANUARY = "2026-01-10T12:00:00Z";
  private static final String MARCH = "2026-03-10T12:00:00Z";
  private static final String JULY = "2026-07-10T12:00:00Z";

  private static final Settings SETTINGS = Settings.parse(Path.of("."), "config", "{}", Map.of());

  @AutoClose private final Store store = Store.inMemory();

  private void load(Export... jobs) {
    store.writeRecords(StaleUsage.none()::replaceStored);
    try (JobBatch batch = new JobBatch(store, new JobEnricher(SETTINGS))) {
      batch.add(() -> Stream.of(jobs).map(job -> JobRows.read(ExportRow.of(job.node()))).toList());
      batch.commit(BatchContext.complete("us"), Clock.systemUTC());
    }
  }

  private List<String> stored(String value) {
    return store.read(
        handle -> handle.select("SELECT " + value + " FROM jobs").mapTo(String.class).list());
  }

  private List<String> changedAmong(String... times) {
    StaleUsage stale = store.read(StaleUsage::read);
    return Stream.of(times)
        .filter(time -> stale.of(StaleUsage.Cause.FACTS).contains(Instant.parse(time)))
        .toList();
  }

  @Test
  void onlyJobsThatDifferFromTheStoredOnesAreChanged() {
    Export script = job("script").script().labels("team=a").at(JANUARY);
    Export statement = job("statement").childOf("script").at(JANUARY);
    load(script, statement, job("a").at(MARCH), job("b").at(JULY));
    load(script, statement, job("a").at(MARCH), job("b").at(JULY).billed(1L));

    assertThat(changedAmong(JANUARY, MARCH, JULY)).containsExactly(JULY);
    assertThat(stored("job_id || ' ' || bytes_billed")).hasSize(4).contains("b 1");
  }

  @Test
  void aJobThatWasStoredUnderAWrongDateIsMoved() {
    load(job("a").at(JANUARY));
    load(job("a").at(JULY));

    assertThat(stored("monthname(billed_at)")).containsExactly("July");
    assertThat(changedAmong(JANUARY, MARCH, JULY)).containsExactly(JANUARY, JULY);
  }

  @Test
  void aScriptTakesTheReservationOfTheNearestQueryHoweverFarThatIs() {
    load(job("script").script().at(JANUARY));
    load(job("far").at(JULY).reserved("ENTERPRISE", 1000L));
    assertThat(stored("job_id || ' ' || reservation")).contains("script admin:US.etl");
    assertThat(changedAmong(JANUARY, MARCH, JULY)).containsExactly(JANUARY, JULY);
  }

  @Test
  void jobsWithoutTextJoinTheirQueryHoweverFarItsTextIs() {
    load(job("before").at(JANUARY).without("query").with("query_hash", "h"));
    load(job("text").at(MARCH).sql("SELECT a FROM b.c").with("query_hash", "h"));
    load(job("after").at(JULY).without("query").with("query_hash", "h"));

    assertThat(stored("DISTINCT fingerprint")).hasSize(1).doesNotContainNull();
  }

  @Test
  void jobsAreStoredInTheOrderOfTime() {
    load(job("c").at(JULY), job("a").at(JANUARY), job("b").at(MARCH));
    assertThat(stored("job_id")).containsExactly("a", "b", "c");
  }
}
