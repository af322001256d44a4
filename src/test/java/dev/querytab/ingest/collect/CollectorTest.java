package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import dev.querytab.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CollectorTest extends CollectorTestBase {
  @Test
  void theFirstRunStatesItsCostThenReads180DaysNewestFirst() {
    config = "projects: [shop]";
    bigQuery.bytesNeeded = 4 * GIB;
    bigQuery.warehouse.addJobs(
        IntStream.rangeClosed(1, 181)
            .mapToObj(day -> jobAgo("d" + day, Duration.ofDays(day).minusHours(1)))
            .toArray());
    bigQuery.warehouse.addJobs(
        IntStream.range(0, 100).mapToObj(i -> jobAgo("busy" + i, Duration.ofHours(2))).toArray());
    bigQuery.onQuery = () -> assertThat(log).as("the cost comes before any query").isNotEmpty();

    assertThat(collect()).hasSize(3).allMatch(status -> status.problem() == null);

    // 180 + 100 jobs at $6.25.
    assertThat(cost(total())).isEqualTo("1750");
    // 26 slices x 4 GiB = 0.1015625 TiB, x 6.25
    assertThat(log.get(0))
        .isEqualTo(
            "shop in US: reading 180 days of jobs in 26 queries. A dry run puts that at up to 104 GiB, or $0.63 on demand.");
    assertThat(log.get(1)).contains("slice 1 of 26 read, back to 3 Jul 2026; 107 new jobs");
    assertThat(bigQuery.calls).contains("page 80");
    assertThat(bigQuery.queries)
        .allSatisfy(
            query -> assertThat(query.get("maximumBytesBilled").asLong()).isEqualTo(100 * GIB));
  }

  @Test
  void everyColumnArrives() {
    Duration ago = Duration.ofHours(1);
    bigQuery.warehouse.addJobs(
        jobAgo("parent", ago).script().billed(3 * TIB).labels("team=<é&\">"),
        jobAgo("child", ago)
            .childOf("parent")
            .reads("a", "b")
            .writes("c")
            .with("statement_type", "MERGE")
            .sql("MERGE sales.c USING sales.a ON true"),
        jobAgo("reserved", ago).reserved("STANDARD", 3_600_000L).by("etl@x").reads(),
        jobAgo("failed", ago).failed("invalidQuery").by("etl@x").reads(),
        jobAgo("hit", ago).hit().by("etl@x"));
    collect();
    assertThat(cost(total())).isEqualTo("6.29");
    assertThat(count(total(), "cache_hits")).isEqualTo(1);
    assertThat(cli.costs("label:team")).containsEntry("<é&\">", "6.25");
    assertThat(cli.costs("table")).containsEntry("shop.sales.b", "3.125");
    assertThat(cli.costs("written-table")).containsEntry("shop.sales.c", "6.25");
    assertThat(cli.costs("user")).containsEntry("etl@x", "0.04");
    assertThat(cli.json("spend", "--by", "fingerprint").at("/rows/0/name").asText())
        .isEqualTo("MERGE sales.c");
  }

  @Test
  void anInterruptedBackfillResumesWhereItStopped() {
    config = "projects: [shop], backfill-days: 28";
    bigQuery.warehouse.addJobs(
        IntStream.range(0, 28)
            .mapToObj(day -> jobAgo("d" + day, Duration.ofDays(day).plusHours(1)))
            .toArray());
    bigQuery.fail(
        "query .* JOBS_BY_PROJECT", 2, Integer.MAX_VALUE, 503, "backendError", "Try later");
    assertThat(onlyProblem(collect()).kind()).isEqualTo(CollectionProblem.Kind.UNAVAILABLE);
    assertThat(count(total(), "jobs")).isEqualTo(14);
    assertThat(cli.total("--from", "2026-06-15", "--to", "2026-06-20").get("cost").isNull())
        .isTrue();

    bigQuery.mend();
    bigQuery.calls.clear();
    assertThat(collectAfter(Duration.ofMinutes(15))).noneMatch(ViewStatus::failed);
    assertThat(count(total(), "jobs")).isEqualTo(28);
    // What is new, and the two slices that were left.
    assertThat(callsLike("query .* JOBS_BY_PROJECT")).isEqualTo(3);
  }

  @Test
  void aLaterRunIsOneQueryAndOurOwnJobsAreACostLikeAnyOther() {
    bigQuery.warehouse.addJobs(jobAgo("a", Duration.ofHours(1)));
    collect();
    bigQuery.calls.clear();
    collectAfter(Duration.ofMinutes(15));
    assertThat(bigQuery.calls)
        .filteredOn(call -> call.matches("(query|dry-run).*"))
        .containsExactly("query shop us JOBS_BY_PROJECT");
    assertThat(cost(total())).isEqualTo("6.25");
    // The first run's two slices and its storage query: 30 MiB.
    assertThat(cli.costs("tool")).containsEntry("Querytab", "0.000178813934326171875");
  }

  @Test
  void aJobThatRunsForDaysIsCaughtWhenItEnds() {
    Instant created = START.minus(Duration.ofHours(30));
    bigQuery.warehouse.addJobs(
        job("long")
            .with("creation_time", created.toString())
            .with("end_time", null)
            .with("state", "RUNNING")
            .billed(null));
    collect();
    assertThat(count(total(), "jobs")).isZero();
    bigQuery.warehouse.addJobs(
        job("long")
            .with("creation_time", created.toString())
            .with("end_time", START.plusSeconds(60).toString()));
    collectAfter(Duration.ofMinutes(15));
    assertThat(cost(total())).isEqualTo("6.25");
  }

  @Test
  void aJobThatShowsUpLateIsCaughtAtOnceOrByTheNextDay() {
    collect();
    bigQuery.warehouse.addJobs(
        jobAgo("late", Duration.ofMinutes(100)), jobAgo("very-late", Duration.ofHours(50)));
    collectAfter(Duration.ofMinutes(15));
    assertThat(count(total(), "jobs")).isEqualTo(1);
    collectAfter(Duration.ofHours(12));
    assertThat(count(total(), "jobs")).isEqualTo(2);
  }

  @Test
  void nothingIsMissedWhileWeAreDownForLongerThanTheBackfill() {
    Fixtures.Export continuous =
        jobAgo("continuous", Duration.ofDays(9)).with("end_time", null).with("state", "RUNNING");
    bigQuery.warehouse.addJobs(continuous);
    collect();
    bigQuery.warehouse.addJobs(
        continuous
            .with("state", "DONE")
            .with("end_time", START.plus(Duration.ofDays(5)).toString()));
    bigQuery.warehouse.addJobs(
        IntStream.range(0, 25).mapToObj(day -> jobAgo("d" + day, Duration.ofDays(-day))).toArray());
    collectAfter(Duration.ofDays(25));
    assertThat(count(total(), "jobs")).isEqualTo(26);
  }

  @Test
  void eachRegionIsReadOnItsOwnAndPricedAsItself() {
    config =
        "projects: [shop], locations: [US, europe-west2, region-asia-southeast1], backfill-days: 2";
    Duration ago = Duration.ofHours(1);
    bigQuery.warehouse.addJobs(
        jobAgo("a", ago),
        jobAgo("b", ago).with("location", "europe-west2"),
        jobAgo("c", ago).with("location", "asia-southeast1"));
    assertThat(collect()).allMatch(status -> status.problem() == null);
    assertThat(cli.costs("location"))
        .isEqualTo(Map.of("us", "6.25", "europe-west2", "7.8125", "asia-southeast1", "8.4375"));
  }

  @Test
  void storageIsOneQueryADayHoweverManyDatasetsAndIsKeptAsHistory() {
    bigQuery.warehouse.addTables(
        IntStream.range(0, 199)
            .mapToObj(i -> storage("d" + i, "LOGICAL", 1000, 900))
            .toArray(Fixtures.Export[]::new));
    bigQuery.warehouse.addTables(storage("compressed", "PHYSICAL", 1000, 100));
    collect();
    collectAfter(Duration.ofMinutes(15));
    assertThat(callsLike("query .* TABLE_STORAGE")).isEqualTo(1);
    // 199 x $20 logical, and $4 physical.
    assertThat(cost(cli.json("storage"))).isEqualTo("3984");

    bigQuery.warehouse.execute(
        "DELETE FROM table_storage WHERE table_schema != 'd0'; UPDATE table_storage SET active_physical_bytes = 0");
    collectAfter(Duration.ofDays(1));
    assertThat(cli.json("storage").get("rows"))
        .singleElement()
        .satisfies(row -> assertThat(row.get("reason").asText()).contains("1 of 2 snapshots"));
  }

  @Test
  void anOrganizationAndOneOfItsProjectsCountEachJobOnce() {
    config = "organization: 1234, run-in: admin, projects: [shop], backfill-days: 2";
    Object hash = Map.of("query_hashes", Map.of("normalized_literals", "abc"));
    bigQuery.warehouse.addJobs(
        jobAgo("a", Duration.ofHours(1)).with("query_info", hash),
        jobAgo("b", Duration.ofHours(1)).with("project_id", "other").with("query_info", hash));
    bigQuery.warehouse.addTables(
        storage("sales", "LOGICAL", 1000, 100),
        storage("logs", "PHYSICAL", 1000, 100).with("project_id", "other"));
    assertThat(collect()).allMatch(status -> status.problem() == null);
    assertThat(cli.costs("project")).isEqualTo(Map.of("shop", "6.25", "other", "6.25"));
    assertThat(cli.costs("fingerprint").values()).containsExactly("12.5");
    assertThat(cost(cli.json("storage"))).isEqualTo("24");
  }

  @Test
  void ownJobsAreSaidToBeOnlyThoseUntilEveryonesAreCollected() {
    bigQuery.warehouse.addJobs(
        jobAgo("mine", Duration.ofHours(1)).by(StandInWarehouse.CALLER),
        jobAgo("theirs", Duration.ofDays(3)));
    config += ", only-my-jobs: true";
    collect();
    assertThat(count(total(), "jobs")).isEqualTo(1);
    assertThat(notes(cli.json("spend"))).contains("own jobs");
    config = config.replace("true", "false");
    collect();
    assertThat(count(total(), "jobs")).isEqualTo(2);
    assertThat(notes(cli.json("spend"))).doesNotContain("own jobs");
  }

  @Test
  void collectionsNeverOverlap() {
    try (Store store = Store.open(cli.data())) {
      Collector collector = collector(store);
      List<List<String>> progress = new ArrayList<>();
      // This runs on the server's thread, while the collector waits for the answer.
      bigQuery.onQuery =
          () -> {
            progress.add(collector.progress());
            collector.collect();
          };
      collector.collect();
      assertThat(callsLike("query .* JOBS_BY_PROJECT")).isEqualTo(2);
      assertThat(progress.get(1))
          .satisfiesExactly(
              cost -> assertThat(cost).contains("dry run"),
              slice -> assertThat(slice).contains("slice 1 of 2"));
      assertThat(collector.progress()).isEmpty();
    }
  }

  @Test
  void theShippedExportQueriesGiveAFileThatLacksNothing() {
    bigQuery.now = Instant.now();
    bigQuery.warehouse.addJobs(
        jobAgo("a", Duration.ofDays(2)).labels("team=growth"), jobAgo("old", Duration.ofDays(91)));
    bigQuery.warehouse.addTables(
        storage("a", "LOGICAL", 1000, 100), storage("b", "PHYSICAL", 1000, 100));
    for (String name : List.of("export-jobs", "export-storage")) {
      assertThat(cli.load(export(name).toArray()).err()).isEmpty();
    }
    assertThat(cli.costs("label:team", "--from", "2020-01-01")).isEqualTo(Map.of("growth", "6.25"));
    assertThat(cli.json("spend").get("uncollected_days")).isEmpty();
    assertThat(cost(cli.json("storage"))).isEqualTo("24");
  }

  @Test
  void aJobThatIsReadAgainIsStoredAgainOnlyIfItsFiguresChangedOrOnTheNextDay() {
    Fixtures.Export same = jobAgo("same", Duration.ofMinutes(30));
    Fixtures.Export grown = jobAgo("grown", Duration.ofMinutes(20));
    bigQuery.warehouse.addJobs(same, grown);
    collect();

    bigQuery.warehouse.addJobs(same.labels("team=late"), grown.billed(2 * Fixtures.TIB));
    collectAfter(Duration.ofMinutes(15));
    // 1 and 2 TiB at $6.25.
    assertThat(cost(total())).isEqualTo("18.75");
    assertThat(cli.costs("label:team")).doesNotContainKey("late");

    collectAfter(Duration.ofHours(12));
    assertThat(cli.costs("label:team")).containsEntry("late", "6.25");
  }

  @Test
  void aJobThatWasStoredWithoutItsTextGetsItWhenItIsReadAgain() {
    collect();
    Fixtures.Export late = jobAgo("late", Duration.ofMinutes(30));
    bigQuery.warehouse.addJobs(late);
    cli.load(late.without("query"));
    collectAfter(Duration.ofMinutes(15));
    assertThat(cli.costs("fingerprint")).containsValue("6.25").doesNotContainKey("null");
  }

  @Test
  void aJobThatEndsFarAheadIsOfUnknownCostOnTheDayThatItWasCreated() {
    bigQuery.warehouse.addJobs(
        jobAgo("good", Duration.ofHours(1)),
        jobAgo("ahead", Duration.ofDays(2)).with("end_time", "2099-01-01 00:00:00 UTC"));
    collect();
    assertThat(cost(total())).isEqualTo("6.25");
    assertThat(count(cli.total("--from", "2026-07-08", "--to", "2026-07-08"), "unpriced_jobs"))
        .isEqualTo(1);
    assertThat(cli.json("spend").get("to").asText()).isEqualTo("2026-07-10");
  }
}
