package dev.querytab.ingest.collect;

import static dev.querytab.ingest.collect.BillRows.minute;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A collection wakes 50 slots for a minute: 50 / 60 x $0.06 = $0.05. Of the $10 for 30 days, $6 is
 * for collecting as usual, which is $0.05 every six hours, and $4 may be owed.
 */
class ReservationAllowanceTest extends CollectorTestBase {
  private static final Duration QUARTER = Duration.ofMinutes(15);

  @BeforeEach
  void runInAReservation() {
    config = "projects: [shop], backfill-days: 1";
    bigQuery.reservations.put("shop", BillRows.ETL);
    bigQuery.warehouse.addJobs(jobAgo("a", Duration.ofHours(1)));
  }

  private boolean queriesAfter(Duration wait) {
    long before = callsLike("query .*");
    collectAfter(wait);
    return callsLike("query .*") > before;
  }

  @Test
  void collectionSlowsToEverySixHoursAcrossRestartsAndMissesNothing() {
    collect();
    assertThat(log).last().asString().contains("$10.00 in 30 days");
    bigQuery.warehouse.addJobs(jobAgo("b", Duration.ofMinutes(-5)));

    assertThat(queriesAfter(QUARTER)).isFalse();
    assertThat(log).last().asString().contains("waits until 10 Jul 2026, 11:00 PDT");
    assertThat(notices())
        .contains(
            "run in admin:US.etl",
            "$10.00 in 30 days",
            "up to $0.05",
            "collect.run-in",
            "bq mk --project_id=admin --location=US --reservation_assignment --reservation_id=none");
    assertThat(queriesAfter(Duration.ofMinutes(340))).isFalse();
    assertThat(queriesAfter(QUARTER)).isTrue();
    assertThat(queriesAfter(QUARTER)).isFalse();
    assertThat(cost(total())).isEqualTo("12.5");
  }

  @Test
  void doctorStatesTheLimitBeforeAndTheCostAfter() {
    bigQuery.now = Instant.now();
    assertThat(doctor("cost in a reservation")).startsWith("skip").contains("$10.00 in 30 days");

    collect();

    assertThat(doctor("cost in a reservation"))
        .startsWith("warn")
        .contains("up to $0.05", "QUERYTAB_COLLECT_RUN_IN");
    assertThat(cli.run("collect").status()).isZero();
  }

  @Test
  void aProjectOnDemandOrAHigherLimitRestoresThePaceAtOnce() {
    collect();
    // 60% of $480 is $288 in 30 days, or $0.05 in 7.5 minutes.
    config += ", max-reservation-usd: 480";
    assertThat(queriesAfter(QUARTER)).isTrue();

    config = "projects: [shop], backfill-days: 1, run-in: spare";
    assertThat(queriesAfter(Duration.ofMinutes(1))).isTrue();
    assertThat(queriesAfter(Duration.ofMinutes(1))).isTrue();
    assertThat(notices()).isEmpty();
  }

  @Test
  void aRunInProjectThatIsNotCollectedIsFoundOutToo() {
    config += ", run-in: finops";
    bigQuery.reservations.put("finops", "admin:US.bi");

    collect();

    assertThat(queriesAfter(QUARTER)).isFalse();
  }

  @Test
  void ourOwnJobsShowItWhereTheirStatisticsDoNot() {
    bigQuery.namesReservation = false;

    collect();
    collectAfter(QUARTER);

    assertThat(queriesAfter(QUARTER)).isFalse();
  }

  @Test
  void aReservationThatCannotAutoscaleCostsNothingMore() {
    config += ", admin-projects: [admin]";
    bigQuery.warehouse.addRows(
        "reservations_timeline",
        minute("11:00", 100, 0L).with("autoscale", Map.of("max_slots", 0)));

    collect();

    assertThat(queriesAfter(QUARTER)).isTrue();
    assertThat(notices()).isEmpty();
  }

  @Test
  void aCostlyBackfillStopsAtFourDollarsNewestFirstAndGoesOnLater() {
    config = "projects: [shop], backfill-days: 28";
    bigQuery.querySlots = 1500;
    // Each query is a minute after the last, and costs 1,500 / 60 x $0.06 = $1.50.
    bigQuery.onQuery = () -> bigQuery.now = bigQuery.now.plusSeconds(60);

    assertThat(collect())
        .extracting(status -> status.problem().kind())
        .containsOnly(CollectionProblem.Kind.ALLOWANCE_USED_UP);

    assertThat(bigQuery.queries).hasSize(3);
    assertThat(cost(total())).isEqualTo("6.25");
    assertThat(notices()).contains("up to $4.50");
    // At $0.20 a day, $4.50 is down to half of $4 after 12.5 days.
    assertThat(queriesAfter(Duration.ofDays(12))).isFalse();
    bigQuery.querySlots = 1;
    assertThat(collectAfter(Duration.ofDays(1))).noneMatch(ViewStatus::failed);
  }

  @Test
  void aFailingSourceGetsAFewQuickTriesAndThenTheSamePace() {
    collect();
    bigQuery.fail("query .*JOBS.*", 500, "internalError", "Not now");
    assertThat(queriesAfter(Duration.ofMinutes(361))).isTrue();

    // Each wakes the reservation, and a day's allowance of $0.20 may be owed.
    assertThat(IntStream.range(0, 6).mapToObj(i -> queriesAfter(QUARTER)).toList())
        .containsExactly(true, true, true, true, false, false);
  }

  @Test
  void projectsShareTheAllowanceAndOneReservationWakesOnce() {
    config = "projects: [shop, ads, web], backfill-days: 1";
    bigQuery.reservations.putAll(Map.of("ads", BillRows.ETL, "web", "admin:US.web"));

    collect();

    // Two reservations, so $0.10 and twelve hours.
    assertThat(notices()).contains("up to $0.10");
    assertThat(queriesAfter(Duration.ofMinutes(715))).isFalse();
    assertThat(queriesAfter(QUARTER)).isTrue();
  }
}
