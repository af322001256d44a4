package dev.querytab.ingest.collect;

import static dev.querytab.ingest.collect.BillRows.commitment;
import static dev.querytab.ingest.collect.BillRows.minute;
import static dev.querytab.ingest.collect.BillRows.second;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CapacityCollectorTest extends CollectorTestBase {
  private StoredBill bill;

  @BeforeEach
  void addAJobInAReservation() {
    bill = new StoredBill(cli.data());
    bigQuery.warehouse.addJobs(
        jobAgo("a", Duration.ofHours(1)).reserved("ENTERPRISE", 1000L),
        jobAgo("load", Duration.ofHours(1))
            .with("job_type", "LOAD")
            .with("reservation_id", "default-pipeline"));
  }

  @Test
  void theAdministrationProjectIsFoundFromTheJobs() {
    bigQuery.warehouse.addRows("reservations_timeline", BillRows.minutes());
    bigQuery.warehouse.addRows("capacity_commitment_changes", BillRows.commitments());

    assertThat(collect()).hasSize(5).noneMatch(ViewStatus::failed);

    assertThat(bill.periods()).isEqualTo(BillRows.PERIODS);
    assertThat(bill.changes()).isEqualTo(BillRows.CHANGES);
    // The ten days of the jobs, and the forty for which a deleted commitment would still show.
    assertThat(bill.spans("RESERVATIONS"))
        .containsExactly("admin us 2026-06-30 12:00:00 2026-07-10 11:55:00");
    assertThat(bill.spans("COMMITMENTS"))
        .containsExactly("admin us 2026-05-31 12:00:00 2026-07-10 11:55:00");
  }

  @Test
  void aProjectInTheSettingsIsReadThoughItHasNoRows() {
    config += ", admin-projects: [{id: idle, locations: [EU]}]";

    collect();

    assertThat(bill.spans("COMMITMENTS"))
        .contains("idle eu 2026-05-31 12:00:00 2026-07-10 11:55:00");
    assertThat(bill.spans("RESERVATIONS"))
        .contains("idle eu 2026-07-10 10:00:00 2026-07-10 11:55:00");
  }

  @Test
  void aGapPartsRunsAReplicaHasNoBaselineAndALimitIsTheMaximum() {
    bigQuery.warehouse.addRows(
        "reservations_timeline",
        minute("10:00", 100, 0L),
        minute("10:02", 100, 0L),
        minute("10:03", 100, 60L).with("is_creation_region", false),
        minute("10:04", 100, 0L).with("max_slots", 250));

    collect();

    assertThat(bill.periods())
        .containsExactly(
            "10:00 1 100 0 500", "10:02 1 100 0 500", "10:03 1 0 60 500", "10:04 1 100 0 250");
  }

  @Test
  void anUnfinishedHourIsReplacedAndNeverCountedTwice() {
    bigQuery.warehouse.addRows(
        "reservations_timeline", minute("11:54", 100, 10L), minute("11:55", 100, 20L));
    collect();
    assertThat(bill.periods()).containsExactly("11:54 1 100 10 500");

    collectAfter(Duration.ofMinutes(15));

    assertThat(bill.periods()).containsExactly("11:54 2 100 30 500");
    assertThat(bill.spans("RESERVATIONS"))
        .containsExactly("admin us 2026-06-30 12:00:00 2026-07-10 12:10:00");
    assertThat(bigQuery.queries.get(bigQuery.queries.size() - 1).get("queryParameters").toString())
        .contains("2026-07-10 09:00:00");
  }

  @Test
  void aCommitmentThatAgedOutWhileWeWereDownEnds() {
    bigQuery.warehouse.addRows(
        "capacity_commitment_changes",
        commitment("c1", "2026-01-01T00:00:00Z", "CREATE", "ACTIVE", 100));
    collect();
    bigQuery.warehouse.execute("DELETE FROM capacity_commitment_changes");

    collectAfter(Duration.ofDays(50));

    assertThat(bill.changes())
        .containsExactly("c1 2026-01-01 ANNUAL 100", "c1 2026-07-20 ANNUAL 0");
    assertThat(bill.spans("COMMITMENTS")).hasSize(2);
  }

  @Test
  void withoutAccessItNamesTheGrantAndWaitsSixHours() {
    bigQuery.fail("query admin .*", 403, "accessDenied", "Access Denied");

    collect();
    List<ViewStatus> statuses = collectAfter(Duration.ofMinutes(15));

    assertThat(statuses)
        .filteredOn(ViewStatus::failed)
        .hasSize(2)
        .allSatisfy(
            status -> {
              assertThat(status.view().optional()).isTrue();
              assertThat(status.problem().fix())
                  .startsWith("gcloud projects add-iam-policy-binding admin ")
                  .endsWith("roles/bigquery.resourceViewer");
            });
    assertThat(callsLike("query admin .*")).isEqualTo(2);
    assertThat(notes(cli.json("spend"))).doesNotContain("failing");
    bigQuery.mend();
    assertThat(collectAfter(Duration.ofHours(6))).noneMatch(ViewStatus::failed);
  }

  @Test
  void slotUseIsSummedBySecondAndReadOnceADay() {
    savingsMetadata = true;
    bigQuery.warehouse.addRows("jobs_timeline", BillRows.seconds());
    collect();
    collectAfter(Duration.ofHours(1));
    assertThat(bill.slots()).isEqualTo(BillRows.SLOTS);
    assertThat(callsLike("query .* JOBS_TIMELINE_BY_PROJECT")).isEqualTo(2);

    bigQuery.warehouse.addRows(
        "jobs_timeline", second("late", "10:01:02", 5).with("reservation_id", BillRows.ETL));
    collectAfter(Duration.ofHours(23));

    assertThat(bill.slots())
        .containsExactly(BillRows.SLOTS.get(0), "shop us admin:US.etl 10:01 0 305 0 305");
    assertThat(bill.spans("TIMELINE"))
        .containsExactly("shop us 2026-06-30 12:00:00 2026-07-11 11:55:00");
    assertThat(callsLike("query .* JOBS_TIMELINE_BY_PROJECT")).isEqualTo(3);
  }

  @Test
  void anOrganizationsProjectStaysKnownWhileIdle() {
    savingsMetadata = true;
    config = "organization: 1, run-in: shop, backfill-days: 10";
    bigQuery.warehouse.addRows(
        "jobs_timeline", second("a", "01:00:00", 1000).with("project_id", "other"));

    assertThat(collect()).noneMatch(ViewStatus::failed);
    collectAfter(Duration.ofDays(1));

    assertThat(bill.spans("TIMELINE"))
        .containsExactly("other us 2026-06-30 12:00:00 2026-07-11 11:55:00");
  }

  @Test
  void oneUsersSlotUseDoesNotPassForTheProjects() {
    savingsMetadata = true;
    config += ", only-my-jobs: true";

    assertThat(collect())
        .map(ViewStatus::view)
        .contains(SourceView.COLUMNS)
        .doesNotContain(SourceView.JOBS_TIMELINE);
  }

  @Test
  void theQueriesResultsCanBeImportedAndVouchForWhatTheyState() {
    bigQuery.warehouse.addRows("reservations_timeline", BillRows.minutes());
    bigQuery.warehouse.addRows("jobs_timeline", BillRows.seconds());

    cli.load(export("reservations", "admin").toArray());
    cli.load(export("slot-timeline", "shop").toArray());
    cli.load(export("export-commitments", "idle").toArray());

    assertThat(bill.periods()).isEqualTo(BillRows.PERIODS);
    assertThat(bill.slots()).isEqualTo(BillRows.SLOTS);
    assertThat(bill.spans("RESERVATIONS"))
        .containsExactly("admin us 2026-07-01 00:00:00 2026-07-11 00:00:00");
    assertThat(bill.spans("TIMELINE"))
        .containsExactly("shop us 2026-07-01 00:00:00 2026-07-11 00:00:00");
    assertThat(bill.spans("COMMITMENTS"))
        .containsExactly("idle us 2026-06-02 00:00:00 2026-07-11 23:55:00");
    assertThat(cli.run("import", cli.ndjson(export("reservations", "admin").get(0))).err())
        .contains("has 1 row, but its query found 3");
  }
}
