package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.job;
import static dev.querytab.ingest.collect.BillRows.charge;
import static dev.querytab.ingest.collect.BillRows.exported;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InvoiceCollectorTest extends CollectorTestBase {
  private static final String STANDARD =
      ", billing-export: finance.billing.gcp_billing_export_v1_0A_0B";

  private StoredBill bill;

  @BeforeEach
  void addCharges() {
    bill = new StoredBill(cli.data());
    bigQuery.warehouse.insert("billing_export", (Object[]) BillRows.charges());
    bigQuery.warehouse.addJobs(job("hidden").at("2026-07-09T07:30:00Z").billed(null));
  }

  @Test
  void theStandardExportIsSummedByPacificDayOnceADay() {
    config += STANDARD + ", billing-export-location: EU";

    assertThat(collect()).hasSize(4).noneMatch(ViewStatus::failed);
    collectAfter(Duration.ofHours(1));

    assertThat(bill.invoice()).isEqualTo(BillRows.LINES);
    assertThat(callsLike("query finance EU billing export")).isEqualTo(1);
    assertThat(count(total(), "unpriced_jobs")).isEqualTo(1);
  }

  @Test
  void lateRowsAndCorrectionsOfOldDaysArrive() {
    config += STANDARD;
    collect();
    bigQuery.warehouse.insert(
        "billing_export",
        exported(charge("2026-07-09T08:00:00Z", "202607", 1), "2026-07-20T01:00:00Z"),
        exported(charge("2026-02-03T20:00:00Z", "202607", -2), "2026-07-20T01:00:00Z"));

    collectAfter(Duration.ofDays(11));

    assertThat(bill.invoice())
        .containsExactly(
            "2026-07 2026-02-03 shop us -2.0 0.0 0.0",
            BillRows.LINES.get(0),
            "2026-07 2026-07-09 shop us 13.5 0.0 0.0");
  }

  @Test
  void aClosedMonthIsNotReadAgain() {
    config += STANDARD;
    bigQuery.warehouse.insert("billing_export", charge("2026-08-20T08:00:00Z", "202608", 1));
    collectAfter(Duration.ofDays(42));

    collectAfter(Duration.ofDays(1));

    assertThat(bigQuery.queries.get(bigQuery.queries.size() - 1).get("queryParameters").toString())
        .contains("2026-08-01 00:00:00");
  }

  @Test
  void theDetailedExportPricesAJobWhoseBytesAreHidden() {
    config += STANDARD.replace("export_v1", "export_resource_v1");

    assertThat(collect()).noneMatch(ViewStatus::failed);

    // One TiB at $6.25.
    assertThat(cost(total())).isEqualTo("6.25");
    assertThat(count(total(), "unpriced_jobs")).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "403, accessDenied, roles/bigquery.dataViewer finance:billing.gcp_billing_export_v1_0A_0B",
    "404, notFound, bq show"
  })
  void aFailureHasItsRemedy(int status, String reason, String fix) {
    config += STANDARD;
    bigQuery.fail(".*billing export", status, reason, "No");

    collect();

    assertThat(onlyProblem(collectAfter(Duration.ofHours(1))).fix()).contains(fix);
    assertThat(callsLike(".*billing export")).isEqualTo(1);
  }

  @Test
  void aTablesNameCannotCarrySql() {
    config += ", billing-export: 'finance.billing.t` WHERE true'";

    assertThatThrownBy(this::settings).hasMessageContaining("project.dataset.table");
  }

  @ParameterizedTest
  @ValueSource(strings = {"projects: [shop]", "organization: 1, run-in: shop"})
  void storageIsSummedByDatasetAndFilledInLater(String source) {
    savingsMetadata = true;
    config = source + ", backfill-days: 1";
    bigQuery.warehouse.addRows("table_storage_usage_timeline", BillRows.storedDays());
    collect();
    assertThat(bill.usage()).isEqualTo(BillRows.USAGE);

    bigQuery.warehouse.addRows(
        "table_storage_usage_timeline", BillRows.stored("2026-07-06", "events", 1));
    collectAfter(Duration.ofDays(1));

    assertThat(bill.usage())
        .containsExactly(BillRows.USAGE.get(0), "2026-07-06 shop us sales 2001 14");
  }

  @Test
  void theQueriesResultsCanBeImported() {
    bigQuery.warehouse.addRows("table_storage_usage_timeline", BillRows.storedDays());

    cli.load(export("billing-export", "shop").toArray());
    cli.load(export("storage-usage", "shop").toArray());

    assertThat(bill.invoice()).isEqualTo(BillRows.LINES);
    assertThat(bill.usage()).isEqualTo(BillRows.USAGE);
  }
}
