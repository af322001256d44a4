package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.storage;
import static dev.querytab.ingest.collect.ViewRows.column;
import static dev.querytab.ingest.collect.ViewRows.datasetOption;
import static dev.querytab.ingest.collect.ViewRows.inserted;
import static dev.querytab.ingest.collect.ViewRows.partition;
import static dev.querytab.ingest.collect.ViewRows.partitionColumn;
import static dev.querytab.ingest.collect.ViewRows.planned;
import static dev.querytab.ingest.collect.ViewRows.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.querytab.Fixtures;
import dev.querytab.StoredCatalog;
import dev.querytab.app.cli.Cli;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.QueryPlan;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogCollectorTest extends CollectorTestBase {
  private static final int VIEWS_OF_A_SOURCE = 11;
  private static final String ORDERS = "shop.sales.orders";
  private static final String OPTIONAL_CALLS =
      "query .*(COLUMNS|TABLES|PARTITIONS|TIMELINE.*|stages)";

  @BeforeEach
  void addTables() {
    savingsMetadata = true;
    bigQuery.warehouse.addTables(table("orders", 1000), table("events", 0), table("none", 0));
    bigQuery.warehouse.addRows("columns", ViewRows.columns());
    bigQuery.warehouse.addRows("table_options", ViewRows.options());
    bigQuery.warehouse.addRows("partitions", ViewRows.partitions());
    bigQuery.warehouse.addJobs(planned(jobAgo("a", Duration.ofHours(5)), 5000));
  }

  private static Fixtures.Export table(String name, long gib) {
    return storage("sales", "LOGICAL", gib, gib).with("table_name", name);
  }

  private Catalog catalog() {
    try (Store store = Store.open(cli.data())) {
      return store.read(StoredCatalog::read);
    }
  }

  private List<String> parameters(String name) {
    return bigQuery.queries.stream()
        .flatMap(query -> query.path("queryParameters").valueStream())
        .filter(parameter -> parameter.get("name").asText().equals(name))
        .map(parameter -> parameter.at("/parameterValue/value").asText())
        .toList();
  }

  @Test
  void everyViewArrivesAndIsReadOnceADay() {
    bigQuery.warehouse.addTables(storage("raw", "PHYSICAL", 0, 0));
    bigQuery.warehouse.addRows(
        "schemata_options",
        datasetOption("sales", "max_time_travel_hours", "48"),
        datasetOption("sales", "default_table_expiration_days", "0.5"),
        datasetOption("sales", "default_partition_expiration_days", "30.0"));

    assertThat(collect()).hasSize(VIEWS_OF_A_SOURCE).allMatch(status -> status.problem() == null);
    collectAfter(Duration.ofHours(11));

    Catalog catalog = catalog();
    assertThat(catalog.layouts()).isEqualTo(ViewRows.LAYOUTS);
    assertThat(catalog.options())
        .isEqualTo(
            Map.of(
                ORDERS,
                ViewRows.OPTIONS_OF_ORDERS,
                "shop.sales.events",
                TableOptions.NONE,
                "shop.sales.none",
                TableOptions.NONE,
                "shop.raw.events",
                TableOptions.NONE));
    assertThat(catalog.datasets())
        .isEqualTo(
            Map.of(
                "shop.sales", new DatasetOptions(48, 0.5, 30.0), "shop.raw", DatasetOptions.NONE));
    assertThat(catalog.partitions()).isEqualTo(Map.of(ORDERS, ViewRows.MONTHS_OF_ORDERS));
    assertThat(catalog.streamed()).isEmpty();
    assertThat(catalog.streamingKnown()).containsExactly("shop");
    assertThat(catalog.plans())
        .extracting(QueryPlan::jobId, QueryPlan::stages)
        .containsExactly(tuple("a", ViewRows.STAGES));
    // Ten days of slot use take two queries.
    assertThat(callsLike(OPTIONAL_CALLS)).isEqualTo(9);
    assertThat(bigQuery.queries)
        .allSatisfy(
            query -> {
              assertThat(query.get("maximumBytesBilled").asLong()).isEqualTo(100 * GIB);
              assertThat(query.at("/labels/querytab").asText()).isEqualTo("collector");
              assertThat(query.get("query").asText()).doesNotContain("steps");
            });
  }

  @Test
  void droppedTablesAndRemovedOptionsAreGoneTheNextDay() {
    bigQuery.warehouse.addRows(
        "schemata_options", datasetOption("sales", "max_time_travel_hours", "48"));
    collect();
    bigQuery.warehouse.execute(
        "UPDATE table_storage SET deleted = true WHERE table_name = 'orders'; DELETE FROM columns WHERE table_name = 'orders'; DELETE FROM schemata_options");

    collectAfter(Duration.ofDays(1));

    Catalog catalog = catalog();
    assertThat(catalog.layouts()).containsOnlyKeys("shop.sales.events", "shop.sales.none");
    assertThat(catalog.options()).containsOnlyKeys("shop.sales.events", "shop.sales.none");
    assertThat(catalog.partitions()).isEmpty();
    assertThat(catalog.datasets()).isEqualTo(Map.of("shop.sales", DatasetOptions.NONE));
  }

  @Test
  void policyTagsArrive() {
    bigQuery.warehouse.execute(
        "UPDATE columns SET policy_tags = if(column_name = 'Customer', ['projects/p/policyTags/1'], [])");

    collect();

    Map<String, TableLayout> layouts = catalog().layouts();
    assertThat(layouts.get(ORDERS).policyTags()).isEqualTo(TableLayout.PolicyTags.SOME);
    assertThat(layouts.get("shop.sales.events").policyTags())
        .isEqualTo(TableLayout.PolicyTags.NONE);
  }

  @Test
  void onlyTheNewestOfDateShardsHasALayout() {
    bigQuery.warehouse.execute("DELETE FROM columns");
    Stream.of("ga_", "ga_20260708", "ga_20260709", "shop_12345678", "shop_12345679")
        .forEach(name -> bigQuery.warehouse.addRows("columns", column(name, 1, "id", "INT64")));

    collect();

    assertThat(catalog().layouts())
        .containsOnlyKeys(
            "shop.sales.ga_",
            "shop.sales.ga_20260709",
            "shop.sales.shop_12345678",
            "shop.sales.shop_12345679");
  }

  @Test
  void partitionsAreAskedByNameForThe30LargestTablesPartitionedByTime() {
    String awkward = "it's `größe` @table_name";
    bigQuery.warehouse.addTables(table("ranges", 9000), table("flat", 9000), table(awkward, 2000));
    bigQuery.warehouse.addRows(
        "columns",
        partitionColumn("ranges", 1, "id", "INT64"),
        column("flat", 1, "day", "DATE"),
        partitionColumn(awkward, 1, "at", "DATETIME"));
    bigQuery.warehouse.addRows("partitions", partition(awkward, "2025", 7, "ACTIVE"));
    for (int size = 1; size <= 30; size++) {
      bigQuery.warehouse.addTables(table("t" + size, size));
      bigQuery.warehouse.addRows(
          "columns", partitionColumn("t" + size, null, "_PARTITIONTIME", "TIMESTAMP"));
    }

    assertThat(collect()).noneMatch(ViewStatus::failed);

    assertThat(parameters("table_name"))
        .hasSize(30)
        .startsWith(awkward, "orders", "t30")
        .endsWith("t3");
    assertThat(catalog().partitions())
        .containsEntry(
            "shop.sales." + awkward, List.of(new PartitionMonth(YearMonth.of(2025, 1), 1, 7, 0)));
  }

  @Test
  void streamingIsSummedByDayWithoutErrorsAndThenReadFromWhereItStopped() {
    bigQuery.warehouse.addRows(
        "streaming_timeline",
        inserted("orders", "2026-06-08T23:59:00Z", 1),
        inserted("orders", "2026-06-09T00:00:00Z", 2),
        inserted("orders", "2026-07-10T00:00:00Z", 4),
        inserted("orders", "2026-07-10T01:00:00Z", 8).with("error_code", "QUOTA_EXCEEDED"));
    bigQuery.warehouse.addRows(
        "write_api_timeline",
        written("events", "2026-07-09T23:59:00Z", 16),
        written("events", "2026-07-09T23:59:00Z", 32).with("error_code", "INTERNAL"));
    collect();
    bigQuery.warehouse.addRows(
        "streaming_timeline", inserted("orders", "2026-07-10T23:59:00Z", 64));

    collectAfter(Duration.ofDays(5));

    assertThat(catalog().streamed())
        .containsExactly(
            new StreamedDay(
                "shop.sales.events",
                "us",
                LocalDate.parse("2026-07-09"),
                StreamedDay.Api.STORAGE_WRITE,
                16,
                1600),
            new StreamedDay(
                ORDERS, "us", LocalDate.parse("2026-06-09"), StreamedDay.Api.INSERT_ALL, 2, 200),
            new StreamedDay(
                ORDERS, "us", LocalDate.parse("2026-07-10"), StreamedDay.Api.INSERT_ALL, 68, 6800));
    assertThat(parameters("streamed_from"))
        .map(time -> time.substring(0, 16))
        .containsExactly(
            "2026-06-09 00:00", "2026-06-09 00:00", "2026-07-10 00:00", "2026-07-10 00:00");
    assertThat(catalog().streamingKnown()).containsExactly("shop");
  }

  @Test
  void stagesAreOfTheTwoCostliestRunsOfEachQueryAndAreNotAskedForTwice() {
    bigQuery.warehouse.addJobs(
        planned(jobAgo("b", Duration.ofHours(1)), 9000),
        planned(jobAgo("cheap", Duration.ofDays(3)), 10),
        planned(jobAgo("old", Duration.ofDays(8)), 99_000),
        planned(jobAgo("script", Duration.ofDays(3)).script().sql("CALL d.p()"), 99_000),
        planned(jobAgo("other", Duration.ofHours(3)).sql("SELECT 1 FROM d.t"), 10),
        jobAgo("hidden", Duration.ofHours(4)).sql("SELECT 1 FROM d.secured"));

    collect();
    collectAfter(Duration.ofDays(1));

    assertThat(catalog().plans()).extracting(QueryPlan::jobId).containsExactly("a", "other", "b");
    assertThat(bigQuery.queries)
        .filteredOn(query -> query.get("query").asText().contains("job_stages"))
        .singleElement()
        .satisfies(
            query ->
                assertThat(query.get("queryParameters").toString())
                    .contains("2026-07-10 06:59:58", "2026-07-10 10:59:59"));
  }

  @ParameterizedTest
  @CsvSource({
    "COLUMNS, COLUMNS, metadataViewer", "TABLES, TABLE_OPTIONS, metadataViewer",
        "PARTITIONS, PARTITIONS, metadataViewer",
    "STREAMING_TIMELINE, STREAMING_TIMELINE, metadataViewer",
        "WRITE_API_TIMELINE, WRITE_API_TIMELINE, metadataViewer",
        "stages, JOB_STAGES, resourceViewer"
  })
  void aDeniedViewFailsAloneSpoilsNoTotalAndWaitsSixHours(
      String call, SourceView view, String role) {
    bigQuery.fail("query .* " + call, 403, "accessDenied", "Access Denied");

    List<ViewStatus> statuses = collect();
    collectAfter(Duration.ofHours(6).minusMinutes(15));

    assertThat(statuses).filteredOn(ViewStatus::failed).map(ViewStatus::view).containsExactly(view);
    assertThat(onlyProblem(statuses).fix()).endsWith("--role=roles/bigquery." + role);
    assertThat(callsLike("query .* " + call)).isEqualTo(1);
    assertThat(notes(cli.json("spend")) + notes(cli.json("storage"))).doesNotContain("failing");
    assertThat(catalog().streamingKnown().isEmpty()).isEqualTo(call.endsWith("TIMELINE"));
    assertThat(catalog().options().isEmpty()).isEqualTo(view == SourceView.TABLE_OPTIONS);

    bigQuery.mend();
    assertThat(collectAfter(Duration.ofMinutes(15)))
        .hasSize(VIEWS_OF_A_SOURCE)
        .noneMatch(ViewStatus::failed);
    assertThat(catalog().partitions()).containsOnlyKeys(ORDERS);
  }

  @Test
  void theCommandStillSucceeds() {
    cli.config("collect: {backfill-days: 1, endpoint: '" + bigQuery.endpoint() + "'}");
    bigQuery.fail(OPTIONAL_CALLS, 403, "accessDenied", "Access Denied");

    Cli.Result result = cli.run("collect", "--project", "shop");

    assertThat(result.status()).isZero();
    assertThat(result.err()).contains("may not read the table layouts");
  }

  @Test
  void theSettingStopsTheQueriesAndTheirProblems() {
    bigQuery.fail(".*COLUMNS", 403, "accessDenied", "Access Denied");
    collect();
    bigQuery.calls.clear();
    savingsMetadata = false;

    assertThat(collectAfter(Duration.ofDays(1))).hasSize(3).noneMatch(ViewStatus::failed);
    assertThat(callsLike(OPTIONAL_CALLS)).isZero();
  }

  @Test
  void aReadThatBreaksOffKeepsYesterdays() {
    collect();
    bigQuery.warehouse.addRows(
        "columns",
        IntStream.range(0, 50)
            .mapToObj(index -> column("a" + index, 1, "id", "INT64"))
            .toArray(Fixtures.Export[]::new));
    bigQuery.losesLastPage = true;

    assertThat(onlyProblem(collectAfter(Duration.ofDays(1))).detail()).contains("40 of 53 rows");
    assertThat(catalog().layouts()).isEqualTo(ViewRows.LAYOUTS);
  }

  @Test
  void anUnreadableDatasetOptionDoesNotCostTheBillingModel() {
    bigQuery.warehouse.addRows(
        "schemata_options", datasetOption("sales", "max_time_travel_hours", "INTERVAL 2 DAY"));

    assertThat(collect()).noneMatch(ViewStatus::failed);
    assertThat(cli.json("storage").at("/rows/0/billing_model").asText()).isEqualTo("LOGICAL");
    assertThat(catalog().datasets()).isEmpty();
  }

  @Test
  void aProjectThatCannotBeReachedIsNotAskedForMore() {
    bigQuery.fail(
        "(query|dry-run).*",
        403,
        "accessDenied",
        "User does not have bigquery.jobs.create permission");

    assertThat(collect())
        .map(ViewStatus::view)
        .containsExactly(SourceView.JOBS, SourceView.TABLE_STORAGE);
  }

  @Test
  void anOrganizationsLargestProjectsAreReadEachOnceAndOneDeniedStopsNoOther() {
    config = "organization: 1, run-in: admin, projects: [shop], backfill-days: 1";
    for (int size = 1; size <= 26; size++) {
      bigQuery.warehouse.addTables(table("t", size).with("project_id", "p" + size));
    }
    bigQuery.warehouse.addJobs(
        planned(
            jobAgo("theirs", Duration.ofHours(1))
                .with("project_id", "p1")
                .with("query_info", Map.of("query_hashes", Map.of("normalized_literals", "abc"))),
            10));
    bigQuery.fail("query p26 us TABLES", 403, "accessDenied", "Access Denied");

    assertThat(onlyProblem(collect()).fix()).startsWith("gcloud organizations");

    assertThat(callsLike("query .* COLUMNS")).isEqualTo(25);
    assertThat(catalog().options())
        .containsKeys(ORDERS, "p25.sales.t", "p3.sales.t")
        .doesNotContainKeys("p26.sales.t", "p2.sales.t");
    assertThat(catalog().streamingKnown()).hasSize(25).doesNotContain("p2");
    assertThat(catalog().plans()).extracting(QueryPlan::jobId).containsExactly("a", "theirs");
  }

  @Test
  void theShippedQueriesGiveFilesThatLackNothing() {
    bigQuery.now = Instant.now();
    Instant today = bigQuery.now.truncatedTo(ChronoUnit.DAYS);
    bigQuery.warehouse.addJobs(planned(jobAgo("recent", Duration.ofHours(1)), 5000));
    bigQuery.warehouse.addRows(
        "schemata_options", datasetOption("sales", "default_table_expiration_days", "7.0"));

    for (String query :
        List.of(
            "export-jobs",
            "export-storage",
            "columns",
            "table-options",
            "export-streaming",
            "export-job-stages")) {
      assertThat(cli.load(export(query).toArray()).err()).as(query).isEmpty();
    }

    Catalog catalog = catalog();
    assertThat(catalog.layouts()).isEqualTo(ViewRows.LAYOUTS);
    assertThat(catalog.options())
        .containsEntry(ORDERS, ViewRows.OPTIONS_OF_ORDERS)
        .containsEntry("shop.sales.none", TableOptions.NONE);
    assertThat(catalog.datasets())
        .isEqualTo(Map.of("shop.sales", new DatasetOptions(168, 7.0, null)));
    assertThat(catalog.streamingKnown()).containsExactly("shop");
    assertThat(catalog.plans())
        .extracting(QueryPlan::jobId, QueryPlan::stages)
        .contains(tuple("recent", ViewRows.STAGES));

    bigQuery.warehouse.addRows("streaming_timeline", inserted("orders", today.toString(), 1));
    bigQuery.warehouse.addRows("write_api_timeline", written("orders", today.toString(), 2));
    assertThat(
            cli.run("import", cli.ndjson(export("export-streaming").subList(0, 2).toArray())).err())
        .contains("has 2 rows, but its query found 3");
    assertThat(catalog().streamed()).isEmpty();
    cli.load(export("export-streaming").toArray());
    assertThat(catalog().streamed())
        .extracting(StreamedDay::api, StreamedDay::rows)
        .containsExactly(
            tuple(StreamedDay.Api.INSERT_ALL, 1L), tuple(StreamedDay.Api.STORAGE_WRITE, 2L));
  }
}
