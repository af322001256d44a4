package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static dev.querytab.ingest.collect.ViewRows.column;
import static dev.querytab.ingest.collect.ViewRows.datasetOption;
import static dev.querytab.ingest.collect.ViewRows.inserted;
import static dev.querytab.ingest.collect.ViewRows.option;
import static dev.querytab.ingest.collect.ViewRows.partition;
import static dev.querytab.ingest.collect.ViewRows.partitionColumn;
import static dev.querytab.ingest.collect.ViewRows.planned;
import static dev.querytab.ingest.collect.ViewRows.written;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.StoredCatalog;
import dev.querytab.app.cli.Cli;
import dev.querytab.ingest.collect.ViewRows;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.QueryPlan;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.store.DuckDb;
import dev.querytab.store.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogImportTest extends CliTestBase {
  private static final String ORDERS = "shop.sales.orders";
  private static final String MINUTE = "2026-07-10 00:00:00 UTC";

  private Catalog catalog() {
    try (Store store = Store.open(cli.data())) {
      return store.read(StoredCatalog::read);
    }
  }

  private void load(String format, Fixtures.Export... rows) throws SQLException {
    if (format.equals("json without nulls")) {
      cli.load(Stream.of(rows).map(row -> row.node().deepCopy().removeNulls()).toArray());
      return;
    }
    try (Connection duckdb = DuckDb.connect("", "256MB", false);
        Statement statement = duckdb.createStatement()) {
      statement.execute(
          "COPY (FROM read_json('%s')) TO '%s'"
              .formatted(
                  home.resolve(cli.ndjson((Object[]) rows)), home.resolve("view." + format)));
    }
    Cli.Result result = cli.run("import", "view." + format);
    assertThat(result.status()).as(result.err()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "json without nulls", "csv", "parquet"})
  void aPlainExportOfEachViewIsRecognised(String format) throws SQLException {
    load(format, ViewRows.columns());
    load(format, ViewRows.options());
    load(format, ViewRows.partitions());
    load(
        format,
        datasetOption("sales", "max_time_travel_hours", "\"72\""),
        datasetOption("raw", "description", "\"x\""));
    load(
        format,
        inserted("orders", MINUTE, 1),
        inserted("orders", MINUTE, 1),
        inserted("orders$20260710", MINUTE, 2),
        inserted("orders", "2026-07-10 23:59:00 UTC", 4),
        inserted("orders", "2026-07-10 12:00:00 UTC", 8).with("error_code", "ACCESS_DENIED"));
    load(
        format,
        written("orders", MINUTE, 16),
        written("orders", MINUTE, 32).with("stream_type", "PENDING"),
        written("orders", MINUTE, 64).with("error_code", "INTERNAL"));

    LocalDate day = LocalDate.parse("2026-07-10");
    assertThat(catalog())
        .isEqualTo(
            new Catalog(
                ViewRows.LAYOUTS,
                Map.of(ORDERS, ViewRows.OPTIONS_OF_ORDERS, "shop.sales.events", TableOptions.NONE),
                Map.of(
                    "shop.sales",
                    new DatasetOptions(72, null, null),
                    "shop.raw",
                    DatasetOptions.NONE),
                Map.of(ORDERS, ViewRows.MONTHS_OF_ORDERS),
                List.of(
                    new StreamedDay(ORDERS, "us", day, StreamedDay.Api.INSERT_ALL, 7, 700),
                    new StreamedDay(ORDERS, "us", day, StreamedDay.Api.STORAGE_WRITE, 48, 4800)),
                Set.of(),
                List.of()));
  }

  @Test
  void billingModelsAloneSayNothingOfOtherOptions() {
    cli.load(datasetOption("sales", "storage_billing_model", "PHYSICAL"));
    cli.load(storage("sales", "LOGICAL", 1, 1));

    assertThat(catalog().datasets()).isEmpty();
  }

  @Test
  void integerRangesAndPartitionsOfUnknownSizeAreLeftOut() {
    cli.load(partitionColumn("keys", 1, "date_key", "INT64"));
    cli.load(
        partition("keys", "20260710", 1, "ACTIVE"),
        partition("ranges", "2000", 1, "ACTIVE"),
        partition("ranges", "-1000", 1, "ACTIVE"),
        partition("unsized", "202606", 1, "ACTIVE"),
        partition("unsized", "202607", 1, "ACTIVE").with("total_logical_bytes", null),
        partition("orders", "2026071023", 5, "ACTIVE"),
        partition("orders", "2026071023", 5, "ACTIVE"));

    assertThat(catalog().partitions())
        .isEqualTo(Map.of(ORDERS, List.of(new PartitionMonth(YearMonth.of(2026, 7), 1, 5, 0))));
  }

  @Test
  void anOlderExportDoesNotReplaceANewer() {
    cli.load(
        option("orders", "partition_expiration_days", "0,125")
            .with("exported_at", "2026-07-02 00:00:00"));
    cli.load(
        option("orders", "partition_expiration_days", "1")
            .with("exported_at", "2026-07-01 00:00:00"));

    assertThat(catalog().options()).isEqualTo(Map.of(ORDERS, new TableOptions(null, 0.125, false)));
  }

  private static Object[] refused(String message, Fixtures.Export... rows) {
    return new Object[] {message, rows};
  }

  static Stream<Object[]> badFiles() {
    Fixtures.Export id = column("t", 1, "id", "INT64");
    return Stream.of(
        refused(
            "row 2, column is_partitioning_column: \"maybe\"",
            id,
            column("t", 2, "x", "DATE").with("is_partitioning_column", "maybe")),
        refused(
            "row 1, column is_partitioning_column: is missing",
            column("t", 1, "x", "DATE").without("is_partitioning_column")),
        refused(
            "clustering_ordinal_position is missing",
            column("t", 1, "x", "DATE")
                .without("clustering_ordinal_position", "is_hidden", "is_system_defined")),
        refused("shop.sales.t has no row with ordinal_position 2", id, column("t", 3, "x", "DATE")),
        refused("row 1, column ordinal_position", column("t", 2_000_000_000, "x", "DATE")),
        refused(
            "column table_catalog: \"my shop\" is not a project id",
            column("t", 1, "x", "DATE").with("table_catalog", "My Shop")),
        refused("give --project", column("t", 1, "x", "DATE").without("table_catalog")),
        refused(
            "exactly 100 rows",
            IntStream.rangeClosed(1, 100)
                .mapToObj(position -> column("t", position, "c" + position, "DATE"))
                .toArray(Fixtures.Export[]::new)),
        refused(
            "row 2, column option_value: \"soon\"",
            option("a", "require_partition_filter", "true"),
            option("t", "partition_expiration_days", "soon")),
        refused(
            "column option_value: \"1,000\"", option("t", "partition_expiration_days", "1,000")),
        refused(
            "column option_value: \"01/02/2027\"",
            option("t", "expiration_timestamp", "01/02/2027")),
        refused("has only one option", option("t", "description", "\"x\"")),
        refused(
            "48 to 168 hours",
            datasetOption("d", "storage_billing_model", "PHYSICAL"),
            datasetOption("d", "max_time_travel_hours", "7")),
        refused("column storage_tier: \"COLD\"", partition("t", "20260710", 1, "COLD")),
        refused(
            "no table partitioned by time",
            partition("t", "20260710", 1, "ACTIVE").without("total_logical_bytes")),
        refused(
            "row 2, column total_rows: is empty",
            inserted("t", MINUTE, 1),
            inserted("u", MINUTE, 1).with("total_rows", null)),
        refused("column error_code: is missing", written("t", MINUTE, 1).without("error_code")),
        refused(
            "row 2, column job_stages: stage 1, slot_ms: \"lots\"",
            planned(job("a"), 5),
            job("b").with("job_stages", List.of(Map.of("slot_ms", "lots")))),
        refused(
            "column job_stages: is not valid JSON", job("a").with("job_stages", "[{\"name\": ")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("badFiles")
  void aBadFileIsRefusedByPlaceAndStoresNothing(String message, Fixtures.Export[] rows) {
    String file = cli.ndjson((Object[]) rows);

    Cli.Result result = cli.run("import", file);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).startsWith(file).contains(message);
    assertThat(catalog()).isEqualTo(Catalog.EMPTY);
    assertThat(count(cli.total(), "jobs")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "parquet"})
  void jobsKeepThePlansOfEachQuerysTwoCostliestRunsAWeek(String format) throws SQLException {
    load(
        format,
        planned(job("cheap"), 1),
        planned(job("costliest"), 9),
        planned(job("costly"), 5),
        planned(job("costly"), 5),
        planned(job("other").sql("SELECT 'é' FROM d.t"), 1),
        job("hit").hit().with("job_stages", List.of()),
        planned(job("last week").at("2026-07-03T18:00:00Z"), 1),
        planned(job("long ago").at("2026-05-01T18:00:00Z"), 99));

    assertThat(catalog().plans())
        .allMatch(plan -> plan.stages().equals(ViewRows.STAGES))
        .extracting(QueryPlan::jobId)
        .containsExactly("last week", "costliest", "costly", "other");
  }

  @Test
  void ofManyQueriesOnlyTheCostliest200HavePlans() {
    cli.load(
        IntStream.rangeClosed(1, 300)
            .mapToObj(
                index -> planned(job("j" + index).sql("SELECT c" + index + " FROM d.t"), index))
            .toArray());

    assertThat(catalog().plans())
        .extracting(QueryPlan::jobId)
        .hasSize(200)
        .contains("j101", "j300");
  }

  @Test
  void aRestJobKeepsItsQueryPlan() {
    cli.load(
        """
        {"jobReference": {"projectId": "shop", "jobId": "a", "location": "US"}, "status": {"state": "DONE"},
         "configuration": {"query": {"query": "SELECT 1"}},
         "statistics": {"endTime": "1783706400000", "totalSlotMs": "9", "query": {"totalBytesBilled": "0", "queryPlan": [
           {"name": "S00: Input", "slotMs": "1", "recordsRead": "2", "recordsWritten": "3", "shuffleOutputBytes": "4",
            "shuffleOutputBytesSpilled": "5", "computeMsAvg": "6", "computeMsMax": "7"}, {"name": "S01: Output"}]}}}
        """);

    assertThat(catalog().plans()).extracting(QueryPlan::stages).containsExactly(ViewRows.STAGES);
  }
}
