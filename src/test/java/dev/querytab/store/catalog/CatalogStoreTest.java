package dev.querytab.store.catalog;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.querytab.Fixtures;
import dev.querytab.StoredCatalog;
import dev.querytab.config.Settings;
import dev.querytab.googlesql.text.QueryReader;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.catalog.JobStages;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.catalog.QueryPlan;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.input.InputException;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import dev.querytab.store.sizes.StorageWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CatalogStoreTest {
  private static final Instant NOW = Instant.parse("2026-07-11T00:00:00Z");
  private static final String ORDERS = "shop.sales.orders";
  private static final TableOptions GUARDED = new TableOptions(NOW.plusSeconds(60), 7.5, true);
  private static final List<PlanStage> STAGES =
      List.of(
          new PlanStage("S00: Input", 1L, 2L, 3L, 4L, 5L, 6L, 7L),
          new PlanStage("S01: Output", null, null, null, null, null, null, null));

  private final Store store = Store.inMemory();

  @AfterEach
  void close() {
    store.close();
  }

  private Catalog read() {
    return store.read(StoredCatalog::read);
  }

  private void addJobs(Fixtures.Export... jobs) {
    JobEnricher intake = new JobEnricher(Settings.parse(Path.of("."), "config", "{}", Map.of()));
    try (JobBatch batch = new JobBatch(store, intake)) {
      batch.add(() -> Stream.of(jobs).map(job -> JobRows.read(ExportRow.of(job.node()))).toList());
      batch.commit(BatchContext.complete("us"), Clock.systemUTC());
    }
  }

  private void options(
      int daysAgo, String location, String wholeProject, Map<String, TableOptions> options) {
    CatalogWriter.write(
        store,
        writer ->
            writer.options(
                new CatalogWriter.Origin(
                    NOW.minus(Duration.ofDays(daysAgo)), location, wholeProject),
                options));
  }

  private void streamingRead(
      String location, StreamedDay.Api api, int fromDaysAgo, int untilDaysAgo) {
    CatalogWriter.write(
        store,
        writer ->
            writer.streamingRead(
                new StreamingRange(
                    "shop",
                    location,
                    api,
                    NOW.minus(Duration.ofDays(fromDaysAgo)),
                    NOW.minus(Duration.ofDays(untilDaysAgo)))));
  }

  @Test
  void aWholeCatalogComesBackWithItsPlansJoinedToTheirJobs() {
    assertThat(read()).isEqualTo(Catalog.EMPTY);
    addJobs(job("a"));
    String fingerprint =
        new QueryReader(false).read("SELECT total FROM sales.orders").fingerprint().toString();
    Function<List<QueryPlan>, Catalog> withPlans =
        plans ->
            new Catalog(
                Map.of(
                    ORDERS,
                    new TableLayout(
                        List.of(
                            new TableLayout.Column("day", "DATE"),
                            new TableLayout.Column("größe", "STRUCT<a INT64>")),
                        "day",
                        List.of("größe", "day")),
                    "example.com:shop.sales.empty",
                    new TableLayout(List.of(), null, List.of())),
                Map.of(ORDERS, GUARDED, "shop.sales.plain", TableOptions.NONE),
                Map.of(
                    "shop.sales",
                    new DatasetOptions(48, 1.0, 2.0),
                    "shop.raw",
                    DatasetOptions.NONE),
                Map.of(
                    ORDERS,
                    List.of(
                        new PartitionMonth(YearMonth.of(2025, 12), 31, 0, 9),
                        new PartitionMonth(YearMonth.of(2026, 1), 2, 8, 0))),
                List.of(
                    new StreamedDay(
                        ORDERS,
                        "us",
                        LocalDate.parse("2026-07-10"),
                        StreamedDay.Api.INSERT_ALL,
                        5,
                        500)),
                Set.of("shop"),
                plans);
    Catalog written =
        withPlans.apply(
            List.of(
                new QueryPlan("a", "", Instant.EPOCH, STAGES),
                new QueryPlan("unknown", "", NOW, STAGES)));

    CatalogWriter.write(store, NOW, "us", written);
    CatalogWriter.write(store, NOW, "us", written);

    assertThat(read())
        .isEqualTo(
            withPlans.apply(
                List.of(
                    new QueryPlan(
                        "a", fingerprint, Instant.parse("2026-07-10T18:00:00Z"), STAGES))));
  }

  @Test
  void aCollectionDropsWhatHasGoneAndAnOlderImportDoesNotBringItBack() {
    Map<String, TableOptions> old = Map.of(ORDERS, GUARDED, "shop.sales.dropped", GUARDED);
    options(3, "us", "shop", old);
    options(3, "eu", "shop", Map.of("shop.europe.orders", GUARDED));
    options(3, null, null, Map.of("other.sales.orders", GUARDED));

    options(1, "us", "shop", Map.of(ORDERS, TableOptions.NONE));
    options(2, null, null, old);
    options(4, null, null, Map.of("other.sales.orders", TableOptions.NONE));

    assertThat(read().options())
        .isEqualTo(
            Map.of(
                ORDERS,
                TableOptions.NONE,
                "shop.europe.orders",
                GUARDED,
                "other.sales.orders",
                GUARDED));
    options(0, null, null, Map.of(ORDERS, GUARDED));
    assertThat(read().options()).containsEntry(ORDERS, GUARDED);
  }

  @Test
  void aFailedWriteStoresNothing() {
    long version = store.factsVersion();
    assertThatThrownBy(
            () ->
                CatalogWriter.write(
                    store,
                    writer -> {
                      writer.options(
                          new CatalogWriter.Origin(NOW, "us", "shop"), Map.of(ORDERS, GUARDED));
                      throw new InputException("halfway");
                    }))
        .hasMessage("halfway");

    assertThat(read()).isEqualTo(Catalog.EMPTY);
    assertThat(store.factsVersion()).isEqualTo(version);
  }

  @Test
  void partOfAStreamedDayDoesNotReplaceTheWhole() {
    for (long rows : new long[] {3, 9, 4}) {
      CatalogWriter.write(
          store,
          writer ->
              writer.streamed(
                  List.of(
                      new StreamedDay(
                          ORDERS,
                          "us",
                          LocalDate.parse("2026-07-10"),
                          StreamedDay.Api.INSERT_ALL,
                          rows,
                          rows * 10))));
    }
    assertThat(read().streamed())
        .extracting(StreamedDay::rows, StreamedDay::bytes)
        .containsExactly(tuple(9L, 90L));
  }

  @Test
  void streamingIsKnownOnlyWhileBothApisAreReadEverywhereWithoutAGap() {
    streamingRead("us", StreamedDay.Api.INSERT_ALL, 31, 0);
    assertThat(read().streamingKnown()).isEmpty();
    streamingRead("us", StreamedDay.Api.STORAGE_WRITE, 31, 10);
    streamingRead("us", StreamedDay.Api.STORAGE_WRITE, 9, 0);
    assertThat(read().streamingKnown()).isEmpty();
    streamingRead("us", StreamedDay.Api.STORAGE_WRITE, 10, 9);
    assertThat(read().streamingKnown()).containsExactly("shop");

    StorageWriter.write(
        store, List.of(new StorageWriter.Snapshot(NOW, "shop", "eu", true, List.of(), List.of())));
    assertThat(read().streamingKnown()).isEmpty();
    Stream.of(StreamedDay.Api.values()).forEach(api -> streamingRead("eu", api, 31, 0));
    assertThat(read().streamingKnown()).containsExactly("shop");

    addJobs(job("later").at("2026-07-14T00:00:00Z"));
    assertThat(read().streamingKnown()).isEmpty();
  }

  @Test
  void aPlanLasts35DaysAndNeverGoesToAnotherProjectsJob() {
    addJobs(
        job("old").at("2026-06-05T17:00:00Z"),
        job("kept").at("2026-06-05T19:00:00Z"),
        job("twin"),
        job("twin").with("project_id", "other"),
        job("foreign"));

    CatalogWriter.write(
        store,
        writer ->
            writer.plans(
                List.of(
                    new JobStages("shop", "old", NOW, STAGES),
                    new JobStages("shop", "kept", NOW, STAGES),
                    new JobStages(null, "twin", NOW, STAGES),
                    new JobStages("other", "foreign", NOW, STAGES))));

    assertThat(read().plans()).extracting(QueryPlan::jobId).containsExactly("kept");
  }

  @Test
  void twentyThousandTablesOfFiftyColumnsComeBack() {
    Map<String, TableLayout> layouts = new HashMap<>();
    for (int table = 0; table < 20_000; table++) {
      int first = table;
      layouts.put(
          "shop.sales.t" + table,
          new TableLayout(
              IntStream.range(first, first + 50)
                  .mapToObj(index -> new TableLayout.Column("column_" + index, "STRING"))
                  .toList(),
              null,
              List.of()));
    }
    CatalogWriter.write(
        store, writer -> writer.layouts(new CatalogWriter.Origin(NOW, "us", "shop"), layouts));

    assertThat(read().layouts().equals(layouts)).isTrue();
  }
}
