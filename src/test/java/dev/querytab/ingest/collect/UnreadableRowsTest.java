package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.storage;
import static dev.querytab.ingest.collect.BillRows.commitment;
import static dev.querytab.ingest.collect.BillRows.minute;
import static dev.querytab.ingest.collect.BillRows.second;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Range;
import dev.querytab.StoredCatalog;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.QueryPlan;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.store.Store;
import dev.querytab.store.coverage.CollectionOmissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnreadableRowsTest extends CollectorTestBase {
  private static final Duration HOUR = Duration.ofHours(1);

  private Catalog catalog() {
    try (Store store = Store.open(cli.data())) {
      return store.read(StoredCatalog::read);
    }
  }

  /** In the ten days from this one. */
  private List<String> omissions(CollectionOmissions figure, String day) {
    Instant from = Instant.parse(day + "T00:00:00Z");
    try (Store store = Store.open(cli.data())) {
      return store.read(
          handle -> figure.notes(handle, Range.closedOpen(from, from.plus(Duration.ofDays(10)))));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", mode: roll-up, whole-jobs: 1"})
  void suchJobsAreCountedBesideTheTotalOnceAndNotAskedForAgain(String mode) {
    config += mode;
    bigQuery.now = START.plusMillis(30_500);
    bigQuery.warehouse.addJobs(
        jobAgo("good", HOUR),
        jobAgo("negative", HOUR).billed(-1L).labels("team=growth"),
        jobAgo("at-the-margin", Duration.ofHours(2).minusSeconds(10)).billed(-1L),
        jobAgo("new-state", Duration.ofDays(5)).with("state", "ARCHIVED"),
        jobAgo("no-key", Duration.ofDays(8))
            .with("labels", List.of(Map.of("value", "x")))
            .with("state", "?"),
        jobAgo("old-and-good", Duration.ofDays(8)));

    assertThat(collect()).allMatch(status -> status.problem() == null);
    bigQuery.calls.clear();
    collectAfter(Duration.ofMinutes(15));

    assertThat(callsLike("query .*")).isEqualTo(1);
    // Two jobs of a TiB.
    assertThat(cost(total())).isEqualTo("12.5");
    assertThat(count(total(), "unpriced_jobs")).isEqualTo(4);
    assertThat(notes(cli.json("spend"))).contains("Not in the total: 4 jobs", "could not be read");
    JsonNode growth = cli.total("--where", "team=growth");
    assertThat(growth.get("cost").isNull()).isTrue();
    assertThat(count(growth, "unpriced_jobs")).isEqualTo(1);
    assertThat(notices()).contains("4 rows could not be read", "column ");
  }

  @Test
  void aJobWithNoIdOrTimeIsStillCountedAndOneThatGoogleMendsIsPriced() {
    bigQuery.now = Instant.now();
    bigQuery.warehouse.addJobs(
        jobAgo("mended", HOUR).billed(-1L),
        jobAgo("", HOUR).with("end_time", "1970-01-01T00:00:00Z"));
    collect();
    assertThat(count(total(), "unpriced_jobs")).isEqualTo(2);
    assertThat(doctor("unreadable rows of jobs")).startsWith("warn 2 rows could not be read");

    bigQuery.warehouse.addJobs(jobAgo("mended", HOUR).billed(2 * TIB));
    collectAfter(Duration.ofMinutes(15));

    assertThat(cost(total())).isEqualTo("12.5");
    assertThat(count(total(), "unpriced_jobs")).isEqualTo(1);
    assertThat(notices()).contains("1 row could not be read");
  }

  @Test
  void otherProjectsJobsKeepTheirText() {
    config = "organization: 1, run-in: admin, backfill-days: 1";
    bigQuery.warehouse.addJobs(jobAgo("good", HOUR), jobAgo("bad", HOUR).billed(-1L));

    collect();

    assertThat(cli.json("spend", "--by", "fingerprint").at("/rows/0/name").asText())
        .startsWith("SELECT");
    assertThat(notices()).contains("organization 1 in US").doesNotContain("shop in US");
  }

  @Test
  void otherReservationsAreKeptAndOnlyThatTimeIsInDoubt() {
    bigQuery.warehouse.addJobs(
        jobAgo("a", Duration.ofMinutes(119)).reserved("ENTERPRISE", 3_600_000L));
    bigQuery.warehouse.addRows(
        "reservations_timeline",
        minute("10:00", 100, 0L).with("edition", null),
        minute("10:00", 200, 0L).with("reservation_id", "admin:US.bi"));

    assertThat(collect()).noneMatch(ViewStatus::failed);
    collectAfter(Duration.ofMinutes(15));

    assertThat(new StoredBill(cli.data()).periods()).containsExactly("10:00 1 200 0 600");
    // The job's slot hour at $0.06 is an estimate, and not free.
    assertThat(notes(cli.json("spend")))
        .contains(
            "$0.06 is an estimate", "1 row of the reservations of admin in US could not be read");
    assertThat(omissions(CollectionOmissions.CAPACITY_BILL, "2026-06-25")).isEmpty();
    assertThat(notices()).contains("column edition");
  }

  @Test
  void commitmentsAreKeptButVouchForNothing() {
    config += ", admin-projects: [admin]";
    bigQuery.warehouse.addRows(
        "capacity_commitment_changes",
        commitment("c1", "2026-01-01T00:00:00Z", "CREATE", "ACTIVE", 100),
        commitment("c2", "2026-01-01T00:00:00Z", "MERGE", "ACTIVE", 100));

    assertThat(collect()).noneMatch(ViewStatus::failed);

    StoredBill bill = new StoredBill(cli.data());
    assertThat(bill.changes()).containsExactly("c1 2026-01-01 ANNUAL 100");
    assertThat(bill.spans("COMMITMENTS")).isEmpty();
    assertThat(omissions(CollectionOmissions.CAPACITY_BILL, "2026-06-25")).hasSize(1);
  }

  @Test
  void otherTablesAndDatasetsAreKeptAndAnUnreadableModelIsNotLogical() {
    bigQuery.warehouse.addTables(
        storage("sales", "LOGICAL", 1000, 100),
        storage("sales", "LOGICAL", 1, 1).with("table_name", "bad").with("total_rows", -1),
        storage("odd", "LOGICAL", 1000, 100),
        storage("slow", "LOGICAL", 100, 10));
    bigQuery.warehouse.addRows(
        "schemata_options",
        ViewRows.datasetOption("odd", "storage_billing_model", "HYBRID"),
        ViewRows.datasetOption("slow", "default_table_expiration_days", "soon"));

    assertThat(collect()).noneMatch(ViewStatus::failed);
    collectAfter(Duration.ofMinutes(15));

    assertThat(callsLike("query .*(STORAGE|OPTIONS)")).isEqualTo(2);
    // 1,100 GiB at $0.02.
    assertThat(cost(cli.json("storage"))).isEqualTo("22");
    assertThat(notes(cli.json("storage"))).contains("1 dataset of unknown billing model");
    assertThat(notes(cli.json("storage"))).contains("1 row of the table sizes of shop in US");
    assertThat(catalog().datasets()).containsKey("shop.sales").doesNotContainKey("shop.slow");

    bigQuery.warehouse.execute("UPDATE table_storage SET total_rows = 1");
    collectAfter(Duration.ofDays(1));
    assertThat(notes(cli.json("storage"))).doesNotContain("could not be read");
  }

  @Test
  void everyOtherViewKeepsTheRestAndIsNotReadFromTheStartAgain() {
    savingsMetadata = true;
    config += ", billing-export: fin.billing.gcp_billing_export_v1_0A";
    bigQuery.warehouse.addJobs(
        ViewRows.planned(jobAgo("a", HOUR), 5000),
        jobAgo("b", HOUR)
            .with("total_slot_ms", 9)
            .with("job_stages", List.of(Map.of("name", "S00", "slot_ms", -1))));
    bigQuery.warehouse.addTables(
        storage("sales", "LOGICAL", 10, 1).with("table_name", "orders"),
        storage("sales", "LOGICAL", 0, 0));
    bigQuery.warehouse.addRows("columns", ViewRows.columns());
    bigQuery.warehouse.addRows("columns", ViewRows.column("untyped", 1, "id", null));
    bigQuery.warehouse.addRows(
        "table_options", ViewRows.option("events", "partition_expiration_days", "never"));
    bigQuery.warehouse.addRows(
        "partitions",
        ViewRows.partition("orders", "20260401", 2 * GIB, "ACTIVE"),
        ViewRows.partition("orders", "20260301", 2 * GIB, "FROZEN"));
    bigQuery.warehouse.addRows(
        "streaming_timeline",
        ViewRows.inserted("orders", "2026-07-01T00:00:00Z", 2),
        ViewRows.inserted("events", "2026-07-01T00:00:00Z", -2));
    bigQuery.warehouse.addRows("jobs_timeline", BillRows.seconds());
    bigQuery.warehouse.addRows("jobs_timeline", second("huge", "02:30:00", Long.MAX_VALUE / 4));
    bigQuery.warehouse.addRows("table_storage_usage_timeline", BillRows.storedDays());
    bigQuery.warehouse.addRows(
        "table_storage_usage_timeline", BillRows.stored("2026-06-02", "events", -1));
    bigQuery.warehouse.insert("billing_export", (Object[]) BillRows.charges());
    bigQuery.warehouse.insert(
        "billing_export",
        BillRows.charge("2026-07-02T20:00:00Z", "202607", 1).with("currency", "?"));

    assertThat(collect()).allMatch(status -> status.problem() == null);

    Catalog catalog = catalog();
    StoredBill bill = new StoredBill(cli.data());
    assertThat(catalog.layouts()).hasSize(3).doesNotContainKey("shop.sales.untyped");
    assertThat(catalog.options()).containsOnlyKeys("shop.sales.orders");
    assertThat(catalog.partitions()).isEmpty();
    assertThat(catalog.streamed()).extracting(StreamedDay::rows).containsExactly(2L);
    assertThat(catalog.streamingKnown()).isEmpty();
    assertThat(catalog.plans()).extracting(QueryPlan::jobId).containsExactly("a");
    assertThat(bill.slots()).isEqualTo(BillRows.SLOTS);
    assertThat(bill.spans("TIMELINE"))
        .containsExactly(
            "shop us 2026-06-30 12:00:00 2026-07-10 02:00:00",
            "shop us 2026-07-10 03:00:00 2026-07-10 11:55:00");
    assertThat(bill.usage()).isEqualTo(BillRows.USAGE);
    assertThat(bill.invoice()).isEqualTo(BillRows.LINES);
    assertThat(notices().lines()).hasSize(8).allMatch(line -> line.contains("1 row could not"));
    assertThat(omissions(CollectionOmissions.STORAGE_BY_DAY, "2026-06-01")).hasSize(1);
    assertThat(omissions(CollectionOmissions.INVOICE, "2026-07-01")).hasSize(1);

    bigQuery.queries.clear();
    collectAfter(Duration.ofDays(1));
    assertThat(bigQuery.queries)
        .filteredOn(query -> query.get("query").asText().contains("TIMELINE"))
        .hasSize(4)
        .noneMatch(query -> query.get("queryParameters").toString().contains("2026-06"));
  }
}
