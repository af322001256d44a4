package dev.querytab.analysis.capacity;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.analysis.jobs.StoredJob;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.filter.FilterRequest;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.pricing.CatalogPrice;
import dev.querytab.pricing.PriceList;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import dev.querytab.store.Store;
import dev.querytab.store.billing.CatalogPrices;
import dev.querytab.store.capacity.CapacityFacts;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class CapacityBillTest extends Estate {
  private static final String IDLE = "(idle capacity)";
  private static final String ADA = "ada@example.com";
  private static final String BO = "bo@example.com";

  @Test
  void aShortJobIsBilledAMinuteOfWholeSteps() {
    cli.load(in("etl", hour(1), 10, 120));
    assertThat(cli.total().get("estimated_cost").asText()).isEqualTo("0.02");
    hours("etl", 1, 2, 0, 150 * 60);
    store(24);
    // 150 slots x 60 s is $0.15, of which the job used 120 x 10 s.
    for (String dimension :
        List.of(
            "user",
            "team",
            "label:team",
            "fingerprint",
            "project",
            "tool",
            "table",
            "statement",
            "account")) {
      assertThat(cli.costs(dimension))
          .as(dimension)
          .hasSize(2)
          .containsEntry(IDLE, "0.13")
          .containsValue("0.02");
      assertThat(cost(cli.total("--where", dimension + "=" + IDLE)))
          .as(dimension)
          .isEqualTo("0.13");
    }
    assertThat(cli.total().get("estimated_cost").asText() + " " + count(cli.total(), "jobs"))
        .isEqualTo("0 1");
  }

  @Test
  void commitmentsBaselineAndAutoscalingMakeUpTheMonth() {
    commit("ANNUAL", 100, hour(-1000));
    hours("etl", 0, 630, 200, 0);
    hours("etl", 630, 730, 200, 36_000);
    store(730);
    // 100 x 730 x $0.048 + 100 x 730 x $0.06 + 1,000 x $0.06, with no job at all.
    assertThat(cost(cli.total("--from", "2026-07-01"))).isEqualTo("7944");
  }

  @Test
  void aCommitmentIsBilledWithoutAReservationUntilItEnds() {
    commit("THREE_YEAR", 100, hour(1));
    commit("THREE_YEAR", 0, hour(3.5));
    store(24);
    // 100 x 2.5 x $0.036.
    assertThat(cli.costs("user")).containsExactly(Map.entry(IDLE, "9"));
    assertThat(cli.json("spend", "--by", "user").at("/rows/0/account").isNull())
        .as("idle slots are no person")
        .isTrue();
  }

  @Test
  void jobsPayTheBlendOfTheirHourAndBorrowedSlotsAreNotIdle() {
    commit("ANNUAL", 100, hour(0));
    hours("etl", 0, 1, 200, 0);
    hours("adhoc", 0, 1, 0, 0);
    cli.load(
        in("etl", hour(0), 1800, 200),
        in("adhoc", hour(0.5), 900, 200).by(BO),
        job("on-demand").at(hour(0.7).toString()).by("cy@example.com"));
    store(1);
    // The hour costs 100 x $0.048 + 100 x $0.06 = $10.80. Ada used half of it, and Bo borrowed a
    // quarter.
    assertThat(cli.costs("user"))
        .containsOnly(
            Map.entry("cy@example.com", "6.25"),
            Map.entry(ADA, "5.4"),
            Map.entry(BO, "2.7"),
            Map.entry(IDLE, "2.7"));
  }

  @Test
  void aSettingSpreadsEachDaysIdleCapacityOverItsJobs() {
    hours("etl", 0, 48, 100, 0);
    cli.load(in("etl", hour(1), 1800, 60), in("etl", hour(9), 1800, 20).by(BO));
    store(48);
    cli.config("zone: UTC\npricing: {spread-idle-capacity: true}");
    // Each day costs 24 x $6. The second has no job to bear it.
    assertThat(cli.costs("user"))
        .containsOnly(Map.entry(ADA, "108"), Map.entry(BO, "36"), Map.entry(IDLE, "144"));
  }

  @Test
  void aJobThatRunsPastMidnightLeavesEachDayAtItsBill() {
    hours("etl", 23, 25, 100, 0);
    cli.load(in("etl", hour(23.25), 3600, 100));
    store(48);
    assertThat(cli.costs("day"))
        .containsOnly(Map.entry("2026-07-10", "6"), Map.entry("2026-07-11", "6"));
    assertThat(cli.costs("user", "--to", "2026-07-10"))
        .containsOnly(Map.entry(ADA, "4.5"), Map.entry(IDLE, "1.5"));
    try (Store store = Store.open(cli.data())) {
      List<StoredJob> jobs =
          CostData.of(
                  store,
                  Settings.load(home, null, null, Map.of("HOME", home.toString())),
                  Clock.systemUTC())
              .read(session -> new JobFinder(session).withId("job1"));
      assertThat(jobs.get(0).cost(new Pricing(PriceList.bundled(), BillingTerms.LIST)))
          .isEqualByComparingTo("6");
    }
  }

  @Test
  void theTopOfAJobListMissesNoJobThatTheBillMadeDear() {
    // Idle slots are spread, so each job bears ten times its list price: 6,000 slots for 600.
    hours("etl", 0, 1, 6000, 0);
    cli.load(
        in("etl", hour(0), 3000, 120),
        in("etl", hour(0), 3000, 240),
        in("etl", hour(0), 3000, 360));
    store(1);
    try (Store store = Store.open(cli.data())) {
      List<StoredJob> jobs =
          CostData.of(
                  store,
                  Settings.parse(cli.data(), "", "pricing: {spread-idle-capacity: true}", Map.of()),
                  Clock.systemUTC())
              .read(
                  session ->
                      new JobFinder(session)
                          .list(
                              session.resolve(
                                  new FilterRequest(null, null, 30, ZoneOffset.UTC, List.of())),
                              JobFinder.Slice.costliest(1)));
      assertThat(jobs).extracting(StoredJob::id).containsExactly("job3");
    }
  }

  @Test
  void pastTheEndOfTheBillAJobIsAnEstimateAndIsNotCountedTwice() {
    hours("etl", 0, 1, 100, 0);
    commit("THREE_YEAR", 100, hour(0));
    cli.load(in("etl", hour(0.5), 3600, 100), in("etl", hour(2), 3600, 10));
    store(1);
    JsonNode answer = cli.json("spend");
    // The billed hour is 100 x $0.036, half of it idle. The other 60 slot hours are at $0.06.
    assertThat(cost(answer.get("total")) + " " + answer.at("/total/estimated_cost").asText())
        .isEqualTo("7.2 5.4");
    assertThat(notes(answer)).contains("a lower bound");
  }

  @Test
  void whatCannotBePricedIsSaidAndNotGuessed() {
    hours("etl", 0, 1, 100, 0);
    cli.load(in("etl", hour(0), 1800, 100));
    store(1, CapacityRange.Kind.RESERVATIONS);
    assertThat(cli.total().get("estimated_cost").asText()).isEqualTo("6");
    commit("FLEX", 100, hour(0));
    store(1);
    assertThat(cost(cli.total())).isEqualTo("3");
    assertThat(notes(cli.json("spend"))).contains("no price for its FLEX commitment");
  }

  @Test
  void aRiseInIdleCapacityIsACauseOfItsOwn() {
    hours("etl", 0, 24, 50, 0);
    hours("etl", 24, 48, 100, 0);
    cli.load(in("etl", hour(1), 60, 50), in("etl", hour(25), 60, 50));
    store(48);
    JsonNode cause =
        cli.json("explain", "--from", "2026-07-11", "--to", "2026-07-11").at("/rows/0");
    assertThat(cause.get("delta").asText() + " " + cause.get("sentence").asText())
        .startsWith("72 Unused slots");
  }

  @Test
  void aServerSeesTheBillAndNewPricesWhenTheyArrive() {
    cli.load(
        in("etl", hour(1), 10, 120),
        job("earlier").at(hour(-240).toString()),
        job("later").at(hour(20).toString()));
    try (Store store = Store.open(cli.data())) {
      CostData costData =
          CostData.of(
              store,
              new SettingsHolder(Settings.parse(cli.data(), "", "zone: UTC", Map.of())),
              Clock.systemUTC());
      Supplier<BigDecimal> total =
          () ->
              costData.read(
                  session ->
                      new Spend(
                              session,
                              Filter.all(
                                  Period.endingOn(
                                      LocalDate.parse("2026-07-10"), 30, ZoneOffset.UTC)))
                          .total()
                          .cost());
      assertThat(total.get()).isEqualByComparingTo("12.52");
      hours("etl", 1, 2, 0, 9000);
      new CapacityFacts(
              periods,
              List.of(),
              List.of(),
              List.of(
                  new CapacityRange(
                      CapacityRange.Kind.RESERVATIONS, "admin", "us", hour(1), hour(2))))
          .write(store);
      assertThat(total.get()).isEqualByComparingTo("12.65");
      // The new price holds from its day on, and the earlier job keeps the old one.
      CatalogPrices.add(
          store,
          List.of(
              new CatalogPrice(
                  "us", Sku.ON_DEMAND_PER_TIB, new BigDecimal("7"), hour(-48), "AAAA")));
      assertThat(total.get()).isEqualByComparingTo("13.4");
    }
  }

  @Test
  void theCatalogPricesALocationThatWeShipNoPriceForAndTheConfigBeatsIt() {
    cli.load(job("frankfurt").with("location", "europe-west99"));
    assertThat(cli.total().get("cost").isNull()).isTrue();
    try (Store store = Store.open(cli.data())) {
      CatalogPrices.add(
          store,
          List.of(
              new CatalogPrice(
                  "europe-west99",
                  Sku.ON_DEMAND_PER_TIB,
                  new BigDecimal("8.125"),
                  hour(240),
                  "AAAA")));
    }
    assertThat(cost(cli.total())).isEqualTo("8.125");
    assertThat(
            cost(
                cli.config("pricing: {locations: {europe-west99: {on-demand-per-tib: 9}}}")
                    .total()))
        .isEqualTo("9");
  }
}
