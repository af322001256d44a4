package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.storage;
import static dev.querytab.ingest.collect.BillRows.minute;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.StoredCatalog;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MissingColumnsTest extends CollectorTestBase {
  private static final Duration HOUR = Duration.ofHours(1);

  private static final Map<SourceView, String> TABLES =
      Map.of(
          SourceView.JOBS, "jobs",
          SourceView.TABLE_STORAGE, "table_storage",
          SourceView.COLUMNS, "columns",
          SourceView.PARTITIONS, "partitions",
          SourceView.RESERVATIONS_TIMELINE, "reservations_timeline",
          SourceView.CAPACITY_COMMITMENT_CHANGES, "capacity_commitment_changes",
          SourceView.BILLING_EXPORT, "billing_export");

  @ParameterizedTest
  @ValueSource(strings = {"projects: [shop]", "organization: 1, run-in: shop, mode: roll-up"})
  void everyOptionalColumnCanBeMissingAtOnce(String source) {
    savingsMetadata = true;
    config =
        source
            + ", backfill-days: 1, admin-projects: [admin], billing-export: fin.billing.gcp_billing_export_v1_0A";
    bigQuery.warehouse.addJobs(jobAgo("a", HOUR).labels("team=growth"));
    bigQuery.warehouse.addTables(
        storage("sales", "LOGICAL", 1000, 100).with("table_name", "orders"));
    bigQuery.warehouse.addRows("columns", ViewRows.columns());
    bigQuery.warehouse.addRows("partitions", ViewRows.partitions());
    bigQuery.warehouse.insert("billing_export", (Object[]) BillRows.charges());
    for (OptionalColumn column : OptionalColumn.values()) {
      bigQuery.warehouse.lack(TABLES.get(column.view()), column.column());
    }

    assertThat(collect()).allMatch(status -> status.problem() == null);

    // One TiB at $6.25, and 1,000 GiB at $0.02.
    assertThat(cost(cli.total("--from", "2026-07-01", "--where", "user=ada@example.com")))
        .isEqualTo("6.25");
    assertThat(cost(cli.json("storage"))).isEqualTo("20");
    assertThat(new StoredBill(cli.data()).invoice()).isEqualTo(BillRows.LINES);
    assertThat(notices())
        .contains(Stream.of(OptionalColumn.values()).map(OptionalColumn::effect).toList());
    // Unknown, and not absent.
    assertThat(notes(cli.json("spend", "--by", "label:team"))).contains("had any is unknown");
    assertThat(cli.total().get("slot_ms").isNull()).isTrue();
    assertThat(notes(cli.json("spend"))).contains("no column is_creation_region for admin in US");
    try (Store store = Store.open(cli.data())) {
      assertThat(store.read(StoredCatalog::read).layouts().values())
          .isNotEmpty()
          .allMatch(layout -> layout.policyTags() == TableLayout.PolicyTags.UNKNOWN);
    }
  }

  @Test
  void aColumnIsAskedForOnceADayUntilItIsThere() {
    bigQuery.warehouse.addJobs(jobAgo("a", HOUR));
    bigQuery.warehouse.lack("jobs", "principal_subject");
    collect();
    assertThat(cost(total())).isEqualTo("6.25");
    assertThat(statusPage().headline()).isEqualTo("Collection is working, with 1 limit.");
    assertThat(notices()).contains("shop in US, jobs", "no column principal_subject");
    assertThat(doctor("jobs")).startsWith("warn").contains("principal_subject", "federated");

    bigQuery.calls.clear();
    collectAfter(HOUR);
    assertThat(callsLike("query .*")).isEqualTo(1);

    bigQuery.warehouse.execute("ALTER TABLE jobs ADD COLUMN principal_subject VARCHAR");
    collectAfter(Duration.ofDays(1));
    assertThat(notices()).isEmpty();
  }

  @Test
  void aFieldOfARecordCanBeMissingToo() {
    bigQuery.warehouse.addJobs(jobAgo("a", HOUR));
    bigQuery.warehouse.lack("jobs", "query_info.query_hashes");

    assertThat(collect()).noneMatch(ViewStatus::failed);
    assertThat(cost(total())).isEqualTo("6.25");
    assertThat(notices()).contains("no column query_hashes");
  }

  @Test
  void aColumnThatDecidesThePriceIsNeverGuessed() {
    bigQuery.warehouse.addJobs(jobAgo("a", HOUR).reserved("ENTERPRISE", 1000L));
    bigQuery.warehouse.lack("jobs", "reservation_id");

    assertThat(onlyProblem(collect()).detail()).contains("Unrecognized name: reservation_id");
    assertThat(total().get("cost").isNull()).isTrue();
    assertThat(doctor("jobs")).startsWith("fail");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theBaselineIsSlotsAssignedWhereSlotCapacityIsMissingOrEmpty(boolean missing) {
    config += ", admin-projects: [admin]";
    bigQuery.warehouse.addRows(
        "reservations_timeline",
        minute("10:00", 0, 0L).with("slot_capacity", null).with("slots_assigned", 100),
        minute("10:05", 0, 0L).with("slot_capacity", null));
    if (missing) {
      bigQuery.warehouse.lack("reservations_timeline", "slot_capacity");
    }

    assertThat(collect()).noneMatch(ViewStatus::failed);

    // The minute with neither is left out and counted, and is not one of no slots.
    assertThat(new StoredBill(cli.data()).periods()).isEqualTo(List.of("10:00 1 100 0 500"));
    assertThat(notices()).contains("1 row could not be read");
  }
}
