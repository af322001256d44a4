package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.storage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.StoredCatalog;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.QueryPlan;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.store.Store;
import java.time.Duration;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The cap is 100 GiB unless a test sets it. */
class CapTest extends CollectorTestBase {
  private static final String EXPORT = ", billing-export: fin.billing.gcp_billing_export_v1_0A";

  @Test
  void doctorHoldsADayToTheCapAndNamesTheValueThatPasses() {
    savingsMetadata = true;
    config += EXPORT;
    bigQuery.bytesNeeded = 0;
    bigQuery.bytesOfDay = day -> 150 * GIB;

    // Twice 150, and one more.
    assertThat(doctor("jobs"))
        .startsWith("fail")
        .contains("cap of 100 GiB", "needs 150 GiB", "QUERYTAB_COLLECT_MAX_GIB_BILLED=301");
    assertThat(doctor("slot use by the second")).startsWith("warn").contains("needs 150 GiB");
    assertThat(doctor("billing export")).startsWith("warn").contains("needs 150 GiB");
    assertThat(doctor("table sizes")).isEqualTo("pass");

    config += ", max-gib-billed: 150";
    assertThat(doctor("jobs")).isEqualTo("pass");
    assertThat(bigQuery.queries).isEmpty();
  }

  @Test
  void whereOneDayFitsEveryCollectionWorksEvenAcrossMidnight() {
    config = "projects: [shop], backfill-days: 3";
    bigQuery.bytesOfDay = day -> 60 * GIB;
    bigQuery.warehouse.addJobs(
        IntStream.range(0, 6)
            .mapToObj(i -> jobAgo("j" + i, Duration.ofHours(1 + 12 * i)))
            .toArray());

    assertThat(collect()).noneMatch(ViewStatus::failed);
    assertThat(collectAfter(Duration.ofMinutes(725))).noneMatch(ViewStatus::failed);
    assertThat(collectAfter(Duration.ofMinutes(15))).noneMatch(ViewStatus::failed);

    // Six jobs at $6.25.
    assertThat(cost(total())).isEqualTo("37.5");
  }

  @Test
  void oneDayOverTheCapCostsOnlyThatDayAndItsNeighboursAreNotBilledAgain() {
    bigQuery.bytesOfDay = day -> day.equals(LocalDate.parse("2026-07-05")) ? 150 * GIB : GIB;
    bigQuery.warehouse.addJobs(
        IntStream.range(0, 10)
            .mapToObj(day -> jobAgo("d" + day, Duration.ofDays(day).plusHours(1)))
            .toArray());

    assertThat(onlyProblem(collect()).kind()).isEqualTo(CollectionProblem.Kind.CAP_REACHED);
    assertThat(count(total(), "jobs")).isEqualTo(9);

    bigQuery.queries.clear();
    assertThat(onlyProblem(collectAfter(Duration.ofMinutes(15))).fix()).endsWith("=301");
    assertThat(bigQuery.queries).hasSize(1);

    config += ", max-gib-billed: 301";
    assertThat(collectAfter(Duration.ofMinutes(15))).noneMatch(ViewStatus::failed);
    assertThat(count(total(), "jobs")).isEqualTo(10);
  }

  @Test
  void everyViewThatIsReadByTimeIsHalved() {
    savingsMetadata = true;
    config = "projects: [shop], backfill-days: 4, admin-projects: [admin]" + EXPORT;
    // No query that has all of these days fits.
    bigQuery.bytesOfDay =
        day -> day.getMonthValue() == 7 && day.getDayOfMonth() >= 8 ? 40 * GIB : 0;
    bigQuery.warehouse.addJobs(
        ViewRows.planned(jobAgo("a", Duration.ofDays(3)), 5000),
        ViewRows.planned(jobAgo("b", Duration.ofHours(1)), 5000));
    bigQuery.warehouse.addTables(storage("sales", "LOGICAL", 1, 1));
    bigQuery.warehouse.addRows("reservations_timeline", BillRows.minutes());
    bigQuery.warehouse.addRows("jobs_timeline", BillRows.seconds());
    bigQuery.warehouse.addRows("table_storage_usage_timeline", BillRows.storedDays());
    bigQuery.warehouse.addRows(
        "streaming_timeline",
        ViewRows.inserted("orders", "2026-07-08T01:00:00Z", 1),
        ViewRows.inserted("orders", "2026-07-08T23:00:00Z", 2),
        ViewRows.inserted("orders", "2026-07-10T01:00:00Z", 4));
    bigQuery.warehouse.insert(
        "billing_export",
        BillRows.exported(
            BillRows.charge("2026-07-06T20:00:00Z", "202607", 1), "2026-07-07T01:00:00Z"),
        BillRows.exported(
            BillRows.charge("2026-07-06T21:00:00Z", "202607", 2), "2026-07-10T01:00:00Z"));

    assertThat(collect()).allMatch(status -> status.problem() == null);

    StoredBill bill = new StoredBill(cli.data());
    assertThat(bill.periods()).isEqualTo(BillRows.PERIODS);
    assertThat(bill.slots()).isEqualTo(BillRows.SLOTS);
    assertThat(bill.spans("TIMELINE"))
        .containsExactly("shop us 2026-07-06 12:00:00 2026-07-10 11:55:00");
    assertThat(bill.usage()).isEqualTo(BillRows.USAGE);
    // One day's $1 and $2, which came in different halves.
    assertThat(bill.invoice()).containsExactly("2026-07 2026-07-06 shop us 3.0 0.0 0.0");
    try (Store store = Store.open(cli.data())) {
      Catalog catalog = store.read(StoredCatalog::read);
      assertThat(catalog.streamed()).extracting(StreamedDay::rows).containsExactly(3L, 4L);
      assertThat(catalog.streamingKnown()).containsExactly("shop");
      assertThat(catalog.plans()).extracting(QueryPlan::jobId).containsExactlyInAnyOrder("a", "b");
    }
  }

  @Test
  void aDayThatCanNeverFitDoesNotHaveTheOthersBilledAtEachRetry() {
    savingsMetadata = true;
    config = "organization: 1, run-in: shop, backfill-days: 4" + EXPORT;
    bigQuery.warehouse.addRows("jobs_timeline", BillRows.seconds());
    collectJobsFirst();
    bigQuery.bytesOfDay = day -> day.equals(LocalDate.parse("2026-07-07")) ? 150 * GIB : 0;

    collect();
    assertThat(new StoredBill(cli.data()).spans("TIMELINE"))
        .containsExactly(
            "shop us 2026-07-06 12:00:00 2026-07-07 00:00:00",
            "shop us 2026-07-08 00:00:00 2026-07-10 11:55:00");
    bigQuery.queries.clear();
    collectAfter(Duration.ofHours(6));

    assertThat(callsLike("query .* billing export")).isZero();
    assertThat(bigQuery.queries)
        .filteredOn(query -> query.get("query").asText().contains("JOBS_TIMELINE"))
        .singleElement()
        .satisfies(
            query ->
                assertThat(query.get("queryParameters").toString()).contains("2026-07-10 06:00"));
  }

  private void collectJobsFirst() {
    String whole = config;
    config = config.replace(EXPORT, "");
    savingsMetadata = false;
    collect();
    config = whole;
    savingsMetadata = true;
  }
}
