package dev.querytab.analysis.capacity;

import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.TIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.querytab.Fixtures;
import dev.querytab.analysis.recurring.CostliestWork;
import dev.querytab.analysis.recurring.Last30Days;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.pages.PageRequest;
import dev.querytab.app.pages.PageUrl;
import dev.querytab.app.pages.TestPages;
import dev.querytab.app.pages.WhatIfPage;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.SlotMinute;
import dev.querytab.savings.tracking.SavingsReviewer;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PricingAdviceTest extends Estate {
  private final List<Fixtures.Export> jobs = new ArrayList<>();

  private void daily(int days, IntFunction<Fixtures.Export> job) {
    IntStream.range(0, days).mapToObj(job).forEach(jobs::add);
  }

  private void export(double hours) {
    cli.load(
        jobs.stream()
            .map(
                job ->
                    job.with("exported_from", START.toString())
                        .with("exported_at", hour(hours).toString()))
            .toArray());
  }

  private String headline() {
    return cli.run("capacity").out().lines().findFirst().orElseThrow();
  }

  private String paidNow() {
    return cli.json("capacity").at("/rows/0/monthly_cost").asText();
  }

  @Test
  void theQuietRestOfTheLastDayIsPartOfTheMonth() {
    daily(7, day -> running(hour(24 * day + 0.5), 60, 100));
    export(7 * 24);
    // 30 x $6.25.
    assertThat(paidNow()).isEqualTo("187.5");
    assertThat(headline()).contains("too uncertain to act on: it needs 14 days");
  }

  @Test
  void aDayThatIsCutShortDoesNotSkewTheMonth() {
    daily(8, day -> running(hour(24 * day + 0.5), 60, 100));
    export(7 * 24 + 2);
    assertThat(paidNow()).isEqualTo("187.5");
  }

  @Test
  void aDayThatLacksSomeOfItsBillIsNotReplayed() {
    hours("etl", 0, 41, 100, 0);
    daily(2, day -> in("etl", hour(24 * day + 1), 60, 100));
    export(48);
    store(41);
    // 100 slots x 720 h x $0.06.
    assertThat(paidNow()).isEqualTo("4320");
  }

  @Test
  void thePageTheCommandAndTheFindingGiveOneAdviceWithoutTheIncident() {
    daily(20, day -> running(hour(24 * day + 9), 60, 100));
    jobs.add(running(hour(24 * 17 + 14), 600, 5000).billed(2240 * TIB).sql("SELECT url FROM a.b"));
    export(20 * 24);
    // 30 x 100 slots x 60 s at $0.06 an hour, or on Standard $0.04.
    assertThat(headline())
        .isEqualTo("Enterprise would cost about $3.00 a month, against $187.50 now.");
    assertThat(TestPages.open(cli, "zone: UTC", WhatIfPage::of, "").headline())
        .isEqualTo("Enterprise would cost about $3.00 a month, against $188 now.");
    String[] reasons = {"Standard, at about $2.00 (fewer features)", "which cost $14.0k"};
    assertThat(cli.run("capacity").out()).contains(reasons);
    assertThat(TestPages.reasons(TestPages.open(cli, "zone: UTC", WhatIfPage::of, "")))
        .contains(reasons);
    assertThat(cli.run("findings").out()).contains("in US to: Enterprise", "$184.50");
  }

  @Test
  void anIncidentIsNoReasonToLeaveAReservation() {
    // 50 slots for a minute a day are $1.50 a month, against 30 x $6.25 on demand. Once, 400 slots
    // for 20 hours cost $480.
    daily(20, day -> in("etl", hour(24 * day + 1), 60, 50));
    jobs.add(in("etl", hour(24 * 17 + 2), 20 * 3600, 400).billed(GIB));
    for (int hour = 0; hour < 20 * 24; hour++) {
      boolean incident = hour >= 24 * 17 + 2 && hour < 24 * 17 + 22;
      hours("etl", hour, hour + 1, 0, incident ? 400 * 3600 : hour % 24 == 1 ? 3000 : 0);
    }
    export(20 * 24);
    store(20 * 24);
    assertThat(headline()).contains("beats the $1.50 a month that you pay now");
    assertThat(cli.run("capacity").out()).contains("$480 (on demand: $6.26)");
    assertThat(cli.run("findings").out()).doesNotContain("Change how you pay");
  }

  /**
   * $187.50 a month on demand, and on slots 30 x 320 x 20 minutes x $0.06 an hour = $192 or more.
   */
  private void thirtyDaysOfSteadyWork() {
    daily(30, day -> running(hour(24 * day + 9), 1200, 320));
  }

  private Fixtures.Export scan(int day, String column, long bytes) {
    return running(hour(24 * day + 3), 1, 1).billed(bytes).sql("SELECT " + column + " FROM a.b");
  }

  @Test
  void workThatHasStoppedIsNotReplayed() {
    thirtyDaysOfSteadyWork();
    daily(16, day -> scan(day, "waste", TIB));
    export(30 * 24);
    assertThat(headline()).contains("beats the $187.50 a month that you pay now");
    assertThat(cli.run("findings").out()).doesNotContain("Change how you pay");
  }

  @Test
  void workThatHasShrunkIsReplayedAtItsNewSize() {
    thirtyDaysOfSteadyWork();
    daily(30, day -> scan(day, "waste", day < 10 ? TIB : TIB / 2));
    export(30 * 24);
    // 30 x 1.5 x $6.25.
    assertThat(paidNow()).isEqualTo("281.25");
  }

  @Test
  void newWorkIsReplayedAsIfItHadAlwaysRun() {
    thirtyDaysOfSteadyWork();
    daily(15, day -> scan(15 + day, "added", TIB / 2));
    export(30 * 24);
    assertThat(paidNow()).isEqualTo("281.25");
  }

  @Test
  void anEditThatCostsTheSameOutdatesNothing() {
    thirtyDaysOfSteadyWork();
    daily(30, day -> scan(day, day < 20 ? "a" : "b", TIB));
    daily(30, day -> scan(day, day < 27 ? "c" : "d", TIB));
    export(30 * 24);
    // 30 x 3 x $6.25.
    assertThat(paidNow()).isEqualTo("562.5");
    assertThat(cli.run("capacity").out()).contains("A simulation of 30 days");
  }

  @Test
  void aBaselineIsNotAveragedWithTheDaysBeforeIt() {
    daily(20, day -> running(hour(24 * day + 9), 60, 100).billed(64 * TIB));
    hours("etl", 3 * 24, 20 * 24, 100, 0);
    export(20 * 24);
    store(20 * 24);
    // 30 x 64 x $6.25, and 100 slots x 720 h x $0.06.
    assertThat(paidNow()).isEqualTo("16320");
    assertThat(cli.run("findings").out()).contains("all compute costs $16,320.00");
  }

  @Test
  void aBaselineThatOthersMayUseHasItsCaveatEverywhere() {
    daily(20, day -> in("etl", hour(24 * day + 1), 60, 100));
    hours("etl", 0, 20 * 24, 100, 0);
    export(20 * 24);
    store(20 * 24);
    String doubt = "projects that we do not collect may use a reservation's baseline";
    assertThat(List.of(headline(), TestPages.open(cli, "zone: UTC", WhatIfPage::of, "").headline()))
        .allMatch(headline -> headline.contains("too uncertain to act on: " + doubt));
    assertThat(cli.run("findings").out()).contains(doubt).doesNotContain("Change how you pay");
    JsonNode answer = cli.json("capacity");
    assertThat(answer.findParents("statements"))
        .filteredOn(row -> row.get("statements").isTextual())
        .isNotEmpty()
        .allSatisfy(
            row -> {
              String caveat = "Projects that Querytab does not collect may use the slots";
              assertThat(row.get("statements").asText()).startsWith("-- " + caveat);
              assertThat(row.get("warning").asText()).startsWith(caveat);
            });
  }

  @Test
  void workThatRanOnceIsNoGroundForAdvice() {
    jobs.add(running(hour(24 * 17), 600, 500).billed(2240 * TIB));
    export(20 * 24);
    assertThat(headline()).startsWith("Too little of this work recurs");
    assertThat(cli.run("findings").out()).doesNotContain("Change how you pay");
  }

  @Test
  void whatIsFixedIsTakenOffBothWaysOfPaying() {
    cli.load(running(hour(1), 60, 400), running(hour(2), 60, 400));
    minutes.add(new SlotMinute("shop", "us", null, hour(1), Collections.nCopies(60, 400_000L)));
    spans.add(new CapacityRange(CapacityRange.Kind.TIMELINE, "shop", "us", START, hour(1.5)));
    store(0, CapacityRange.Kind.COMMITMENTS);
    try (Store store = Store.open(cli.data())) {
      List<PricingOption> choices =
          CostData.of(
                  store, Settings.parse(cli.data(), "", "zone: UTC", Map.of()), Clock.systemUTC())
              .read(
                  session ->
                      WhatIf.ofLastMonth(
                          session,
                          new RemainingWork(
                              Maps.toMap(work(session, user -> true), key -> 0.25), Set.of())))
              .get(0)
              .options();
      // A quarter of 60 x $6.25, and 60 x 100 slots x 60 s at $0.06 an hour.
      assertThat(choices)
          .map(
              option ->
                  option.name()
                      + " "
                      + option.costAfterFixes().stripTrailingZeros().toPlainString())
          .contains("As you pay now 93.75", "On demand 93.75", "Enterprise 6");
    }
  }

  @Test
  void onlyTheSavingThatHoldsWhateverAnUnsizedFindingRemovesIsClaimed() {
    daily(20, day -> running(hour(24 * day + 1), 60, 100));
    daily(20, day -> running(hour(24 * day + 2), 60, 100).by("bi").sql("SELECT id FROM a.b"));
    export(20 * 24);
    try (Store store = Store.open(cli.data())) {
      PricingAdvice verdict =
          new PricingAdvice(
              CostData.of(
                      store,
                      Settings.parse(cli.data(), "", "zone: UTC", Map.of()),
                      Clock.systemUTC())
                  .read(
                      session ->
                          WhatIf.ofLastMonth(
                              session, new RemainingWork(Map.of(), work(session, "bi"::equals))))
                  .get(0));
      // Each query costs $187.50 on demand, and $3 on Enterprise.
      assertThat(verdict.saving(verdict.recommendation().orElseThrow()))
          .isEqualByComparingTo("184.5");
    }
  }

  @Test
  void nothingIsSaidToBeatWhatCouldNotBePriced() {
    cli.load(running(hour(1), 60, 100).with("location", "europe-west2"));
    assertThat(headline())
        .startsWith("The editions' cost is unknown. There is no price for it here. Set ")
        .doesNotContain("Nothing");
  }

  @Test
  void norWhatHasNoSlotTime() {
    cli.load(running(hour(1), 60, 100).without("total_slot_ms"));
    assertThat(headline())
        .startsWith("The editions' cost is unknown.")
        .contains("without their slot time")
        .doesNotContain("Nothing");
  }

  @Test
  void norALowerBoundOfWhatIsPaid() {
    cli.load(in("etl", hour(1), 60, 100));
    assertThat(headline()).contains("What you pay now is only an estimate").doesNotContain("beats");
  }

  @Test
  void jobsThatAwaitTheirReviewAreNotCalledNone() {
    Settings settings = Settings.parse(cli.data(), "", "zone: UTC", Map.of());
    try (Store store = Store.inMemory()) {
      CostData costData = CostData.of(store, settings, Clock.systemUTC());
      new SavingsReviewer(costData).review();
      try (JobBatch batch = new JobBatch(store, new JobEnricher(settings))) {
        batch.add(() -> List.of(JobRows.read(ExportRow.of(running(hour(1), 60, 100).node()))));
        batch.commit(BatchContext.complete("us"), Clock.systemUTC());
      }
      PageUrl url = PageUrl.parse("/what-if", Map.of(), settings.zone());
      assertThat(costData.read(session -> WhatIfPage.of(PageRequest.of(url, session))).headline())
          .isEqualTo("The simulation is not ready. New data is being checked.");
    }
  }

  @Test
  void aStandardSetupOfYourOwnIsToldWhatItLacks() {
    cli.load(
        running(hour(1), 60, 50), running(hour(2), 60, 50).with("statement_type", "CREATE_MODEL"));
    JsonNode own =
        cli.json("capacity", "--edition", "standard", "--max-slots", "100").at("/rows/1");
    assertThat(own.get("kind").asText()).isEqualTo("yours");
    assertThat(own.get("objection").asText())
        .isEqualTo("It lacks BigQuery ML, which these jobs use.");
  }

  private static Set<String> work(ReadSession session, Predicate<String> user) {
    return Last30Days.of(session, List.of())
        .costliestWork(CostliestWork.Limits.USUAL)
        .work()
        .stream()
        .filter(work -> work.groups().allMatch(group -> user.test(group.user())))
        .map(RecurringWork::key)
        .collect(Collectors.toSet());
  }
}
