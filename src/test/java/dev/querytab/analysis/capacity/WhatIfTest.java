package dev.querytab.analysis.capacity;

import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.app.pages.Page;
import dev.querytab.app.pages.TestPages;
import dev.querytab.app.pages.WhatIfPage;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.SlotMinute;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WhatIfTest extends Estate {
  private Map<String, String> costs(String... options) {
    Map<String, String> costs = new LinkedHashMap<>();
    cli.json(Stream.concat(Stream.of("capacity"), Stream.of(options)).toArray(String[]::new))
        .get("rows")
        .forEach(row -> costs.put(row.get("option").asText(), row.get("monthly_cost").asText()));
    return costs;
  }

  /** One day, so a month is 30 times it. */
  @Test
  void shortBurstsCostFarMoreThanTheirSlotHours() {
    cli.load(
        IntStream.range(0, 288)
            .mapToObj(run -> running(START.plusSeconds(run * 300L), 2, 40).billed(GIB))
            .toArray());
    // 8,640 runs: 1 GiB each on demand; 50 slots for 60 s, or with fluid scaling for 2 s.
    assertThat(costs())
        .containsAllEntriesOf(
            Map.of(
                "As you pay now",
                "52.734375",
                "On demand",
                "52.734375",
                "Enterprise",
                "432",
                "Standard",
                "288",
                "Enterprise Plus",
                "720",
                "Enterprise, fluid scaling",
                "14.4"));
    assertThat(notes(cli.json("capacity"))).contains("spread evenly");
    // 50 slots x 720 h x $0.048.
    assertThat(costs("--max-slots", "100", "--baseline", "50", "--commit", "1"))
        .containsEntry("Your setup: Enterprise, 1-year commitment", "1728");
    assertThat(cli.run("capacity", "--max-slots", "120").err()).contains("steps of 50");
  }

  @Test
  void steadyWorkIsCheapestCommittedAndAProjectWithFewBytesStaysOnDemand() {
    cli.load(
        running(START, 86_399, 100).billed(100 * TIB),
        running(START, 86_399, 300).with("project_id", "crunch").billed(TIB));
    Map<String, String> costs = costs();
    // 400 slots x 720 h x $0.036; and 100 slots x 86,399 s x 30 x $0.06 an hour, with 30 TiB on
    // demand.
    assertThat(costs)
        .containsEntry("Enterprise, 3-year commitment", "10368")
        .containsEntry("Enterprise for shop (the rest on demand)", "4507.45")
        .containsEntry("On demand", "18937.5");
  }

  @Test
  void theTimelineShowsABurstThatTheJobsRunHides() {
    cli.load(running(hour(1), 60, 10));
    assertThat(costs("--max-slots", "600")).containsEntry("Your setup: Enterprise", "1.5");
    minutes.add(
        new SlotMinute(
            "shop",
            "us",
            null,
            hour(1),
            IntStream.range(0, 60).mapToObj(second -> second == 0 ? 600_000L : 0L).toList()));
    store(24, CapacityRange.Kind.TIMELINE);
    // 600 slots x 60 s x $0.06 an hour x 30.
    assertThat(costs("--max-slots", "600")).containsEntry("Your setup: Enterprise", "18");
    assertThat(notes(cli.json("capacity"))).contains("JOBS_TIMELINE, second by second");
  }

  @Test
  void aPresentReservationsReplayStandsBesideItsBill() {
    cli.load(in("etl", hour(1), 10, 120));
    hours("etl", 0, 1, 0, 0);
    hours("etl", 1, 2, 0, 12_000);
    store(24);
    JsonNode reservation = cli.json("capacity").at("/reservations/0");
    assertThat(List.of("billed", "replayed", "replayed_fluid"))
        .map(field -> reservation.get(field).asText())
        .containsExactly("0.2", "0.15", "0.025");
  }

  @Test
  void withoutSlotTimeAnEditionIsUnknownAndNotFree() {
    cli.load(job("a").without("total_slot_ms"));
    assertThat(costs()).containsEntry("Enterprise", "null").containsEntry("On demand", "187.5");
  }

  @Test
  void standardIsRuledOutByWhatItLacks() {
    cli.load(
        running(hour(1), 60, 50), running(hour(2), 60, 50).with("statement_type", "CREATE_MODEL"));
    assertThat(cli.json("capacity").get("rows"))
        .filteredOn(row -> row.get("option").asText().equals("Standard"))
        .singleElement()
        .satisfies(row -> assertThat(row.get("objection").asText()).contains("BigQuery ML"));
    assertThat(cli.run("capacity").out()).startsWith("Enterprise");
  }

  @Test
  void aRunningCommitmentIsInEveryRowAndOnlyDaysWithJobsAreReplayed() {
    commit("THREE_YEAR", 100, hour(0));
    hours("etl", 0, 48, 100, 0);
    cli.load(in("etl", hour(25), 600, 150), in("etl", hour(47), 600, 50));
    store(48);
    // 100 x 720 x $0.036 is $2,592. The one day with jobs has 2 TiB, and 50 slots more for 600 s.
    assertThat(costs()).containsEntry("As you pay now", "2592").containsEntry("On demand", "2967");
    assertThat(costs("--baseline", "100", "--max-slots", "150"))
        .containsEntry("Your setup: Enterprise", "2607");
    assertThat(notes(cli.json("spend"))).contains("No jobs are collected for 1 day");
  }

  @Test
  void aReservationThatNoJobUsesIsStillShown() {
    hours("forgotten", 0, 24, 100, 0);
    store(24);
    assertThat(cli.run("capacity").out())
        .startsWith("Slots cost $4,320.00 a month, and no collected job");
  }

  @Test
  void onDemandIsNoChoiceForWorkFarBeyondItsSlots() {
    cli.load(in("etl", hour(1), 3600, 8000));
    assertThat(cli.json("capacity").get("rows"))
        .filteredOn(row -> row.get("option").asText().equals("On demand"))
        .singleElement()
        .satisfies(row -> assertThat(row.get("objection").asText()).contains("2,000 slots"));
  }

  @Test
  void workThatDoesNotFitHasNoPriceWaitOrStatements() {
    // 4,800 slots for 12 of 24 hours are 2,400 on average, and Standard ends at 1,600.
    cli.load(running(START, 43_200, 4800));
    assertThat(cli.json("capacity", "--max-slots", "50").get("rows"))
        .filteredOn(row -> row.get("option").asText().matches("Your setup.*|Standard"))
        .hasSize(2)
        .allSatisfy(
            row -> {
              assertThat(
                      List.of(
                          "monthly_cost",
                          "monthly_cost_once_fixed",
                          "mean_wait_seconds",
                          "longest_wait_seconds",
                          "statements"))
                  .allMatch(field -> row.get(field).isNull());
              assertThat(row.get("objection").asText()).contains("does not fit", "2,400 slots");
            });
    Page page = TestPages.open(cli, "zone: UTC", WhatIfPage::of, "");
    assertThat(page.table("maxima").orElseThrow().json())
        .isNotEmpty()
        .allSatisfy(
            row ->
                assertThat(List.of(row.get("monthly_cost").isNull(), row.get("slowdown").isNull()))
                    .containsOnly(row.get("max_slots").asInt() < 2400));
    // 2,400 slots x 720 h x $0.06.
    assertThat(costs("--max-slots", "2400")).containsEntry("Your setup: Enterprise", "103680");
  }

  @Test
  void noMonthCostsMoreThanItsMaximum() {
    // A trickle holds 50 slots all day, and the last burst runs on for hours after it.
    cli.load(running(START, 86_399, 1), running(hour(23), 1800, 1000));
    // 50 slots x 720 h x $0.06.
    assertThat(costs("--max-slots", "50")).containsEntry("Your setup: Enterprise", "2160");
  }
}
