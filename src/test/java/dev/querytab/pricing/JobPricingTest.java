package dev.querytab.pricing;

import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.MIB;
import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From an exported row to money. Each expected amount is worked out by hand in its comment. */
class JobPricingTest extends CliTestBase {
  @Test
  void bytesBilledArePricedPerTib() {
    cli.load(job("a").billed(268_435_456_000L));
    // 0.244140625 TiB x 6.25
    assertThat(cost(cli.total())).isEqualTo("1.52587890625");
  }

  @Test
  void aTerabyteIsLessThanATib() {
    cli.load(job("a").billed(1_000_000_000_000L));
    // 10^12 / 2^40 = 0.9094947017729282379150390625, x 6.25
    assertThat(cost(cli.total())).isEqualTo("5.684341886080801486968994140625");
  }

  @Test
  void smallJobsAreSummedBeforeRounding() {
    cli.load(
        IntStream.range(0, 100_000)
            .mapToObj(
                i ->
                    "{\"job_id\":\"j"
                        + i
                        + "\",\"end_time\":1783706400,\"total_bytes_billed\":31457280}")
            .toArray());
    // 100,000 x 30 MiB = 2.86102294921875 TiB, x 6.25
    assertThat(cost(cli.total())).isEqualTo("17.8813934326171875");
    assertThat(cli.run("spend").out()).startsWith("Compute: $17.88 for 100,000 jobs");
  }

  @Test
  void bytesProcessedPlayNoPart() {
    cli.load(
        IntStream.range(0, 1000)
            .mapToObj(i -> job("j" + i).billed(10 * MIB).with("total_bytes_processed", 2800))
            .toArray());
    // 10,000 MiB / 1,048,576 x 6.25
    assertThat(cost(cli.total())).isEqualTo("0.059604644775390625");
  }

  @Test
  void failedIsFreeCancelledIsBilledAndHiddenIsUnknown() {
    cli.load(
        job("failed").failed("invalidQuery").by("f@x"),
        job("cancelled").failed("stopped").billed(TIB / 2).by("c@x"),
        job("hidden").billed(null).by("h@x"));
    JsonNode spend = cli.json("spend");
    assertThat(cost(spend.get("total"))).isEqualTo("3.125");
    assertThat(count(spend.get("total"), "unpriced_jobs")).isEqualTo(1);
    assertThat(count(spend.get("total"), "failed_jobs")).isEqualTo(2);
    assertThat(cli.costs("user")).isEqualTo(Map.of("c@x", "3.125", "f@x", "0", "h@x", "null"));
    assertThat(notes(spend)).contains("1 job with hidden cost");
  }

  @Test
  void aTotalOfHiddenCostsAloneIsUnknown() {
    cli.load(job("hidden").billed(null), job("cancelled").failed("stopped").billed(null));
    assertThat(cli.total().get("cost").isNull()).isTrue();
    assertThat(cli.run("spend").out())
        .startsWith("Compute: unknown for 2 jobs")
        .doesNotContain("$0");
  }

  @Test
  void aCacheHitIsFreeWhateverItReports() {
    cli.load(job("a").with("cache_hit", true), job("b").hit().billed(null));
    assertThat(cost(cli.total())).isEqualTo("0");
    assertThat(count(cli.total(), "cache_hits")).isEqualTo(2);
    assertThat(count(cli.total(), "unpriced_jobs")).isZero();
  }

  @Test
  void trainingAModelOfUnknownTypeIsAnEstimateAtFiftyTimesTheRate() {
    cli.load(job("a").with("statement_type", "CREATE_MODEL").billed(100 * GIB));
    // 0.09765625 TiB x 312.50
    assertThat(cost(cli.total())).isEqualTo("30.517578125");
    assertThat(cli.total().get("estimated_cost").asText()).isEqualTo("30.517578125");
  }

  @ParameterizedTest
  @ValueSource(strings = {"LOAD", "EXTRACT", "COPY"})
  void theseJobTypesAreFree(String type) {
    cli.load(
        job("a").with("job_type", type).with("statement_type", null),
        job("b").with("job_type", type).with("statement_type", null).billed(null));
    assertThat(cost(cli.total())).isEqualTo("0");
    assertThat(count(cli.total(), "jobs")).isEqualTo(2);
    assertThat(count(cli.total(), "unpriced_jobs")).isZero();
  }

  @Test
  void aBackgroundJobPaysForAnyBytesItBills() {
    cli.load(
        job("merge").with("job_type", null).with("statement_type", null),
        job("index").with("job_type", null).with("statement_type", null).billed(null));
    assertThat(cost(cli.total())).isEqualTo("6.25");
    assertThat(count(cli.total(), "unpriced_jobs")).isZero();
  }

  @Test
  void eachJobIsPricedByHowItRan() {
    cli.load(
        job("a").by("on-demand"),
        job("b").by("reserved").reserved("ENTERPRISE", 3_600_000L),
        job("c")
            .by("pool")
            .with("reservation_id", "default-pipeline")
            .with("total_slot_ms", 3_600_000),
        job("d").by("load").with("job_type", "LOAD").with("statement_type", null),
        job("e")
            .by("paid-load")
            .with("job_type", "LOAD")
            .with("statement_type", null)
            .reserved("STANDARD", 3_600_000L),
        job("f").by("failed").failed("resourcesExceeded").reserved("ENTERPRISE_PLUS", 7_200_000L));
    assertThat(cli.costs("user"))
        .isEqualTo(
            Map.of(
                "on-demand",
                "6.25",
                "reserved",
                "0.06",
                "pool",
                "0",
                "load",
                "0",
                "paid-load",
                "0.04",
                "failed",
                "0.2"));
    // 0.06 + 0.04 + 0.2
    assertThat(cli.total().get("estimated_cost").asText()).isEqualTo("0.3");
  }

  @Test
  void slotTimeIsPricedAsUsedNotAsScaled() {
    cli.load(job("a").reserved("ENTERPRISE", 120 * 10_000L));
    // 120 slots x 10 s / 3,600 x 0.06
    assertThat(cost(cli.total())).isEqualTo("0.02");
    assertThat(notes(cli.json("spend"))).contains("$0.02 is an estimate", "lower bound");
  }

  @Test
  void aReservationJobNeverFallsBackOnBytes() {
    cli.load(
        job("no-slots").by("a").reserved("ENTERPRISE", null),
        job("no-edition").by("b").reserved(null, 3_600_000L),
        job("hit").by("c").hit().reserved("ENTERPRISE", null));
    assertThat(cli.costs("user")).isEqualTo(Map.of("a", "null", "b", "0.06", "c", "0"));
    assertThat(cli.config("pricing: {assumed-edition: standard}").costs("user"))
        .containsEntry("b", "0.04");
  }

  @Test
  void eachLocationHasItsOwnPriceOrNone() {
    cli.load(
        job("a"),
        job("a").with("location", "europe-west2"),
        job("a").with("location", "region-asia-southeast1"),
        job("a").with("location", "us-west99"));
    assertThat(cli.costs("location"))
        .isEqualTo(
            Map.of(
                "us",
                "6.25",
                "europe-west2",
                "7.8125",
                "asia-southeast1",
                "8.4375",
                "us-west99",
                "null"));
    assertThat(notes(cli.json("spend")))
        .contains("Set pricing.locations.us-west99.on-demand-per-tib");
  }

  @Test
  void newSettingsRepriceHistory() {
    cli.load(job("a"), job("b").with("location", "us-west99"));
    cli.config(
        """
        pricing:
          discount-percent: 20
          currency: EUR
          currency-per-usd: 0.9
          locations:
            us-west99: {on-demand-per-tib: 7.5}
        """);
    // 6.25 and 7.50, x 0.8 x 0.9
    assertThat(cli.costs("location")).isEqualTo(Map.of("us", "4.5", "us-west99", "5.4"));
    assertThat(cli.run("spend").out()).startsWith("Compute: €9.90");
  }

  @Test
  void aJobBelongsToThePacificDayOnWhichItEnded() {
    cli.load(job("june").at("2026-07-01T06:59:59Z"), job("july").at("2026-07-01T07:00:00Z"));
    assertThat(cli.costs("day"))
        .containsExactly(Map.entry("2026-06-30", "6.25"), Map.entry("2026-07-01", "6.25"));
    assertThat(cost(cli.total("--from", "2026-06-01", "--to", "2026-06-30"))).isEqualTo("6.25");
    assertThat(cli.costs("day", "--zone", "UTC")).isEqualTo(Map.of("2026-07-01", "12.5"));
  }

  @Test
  void daysFollowClockChangesAndQuarterHourZones() {
    // 1 November has 25 hours in Los Angeles; midnight in Kathmandu is 18:15 UTC.
    cli.load(
        job("a").at("2026-11-01T07:00:00Z"),
        job("b").at("2026-11-02T07:59:59Z"),
        job("c").at("2026-11-02T18:14:59Z"),
        job("d").at("2026-11-02T18:15:00Z"));
    assertThat(cli.costs("day")).isEqualTo(Map.of("2026-11-01", "12.5", "2026-11-02", "12.5"));
    assertThat(cli.costs("day", "--zone", "Asia/Kathmandu"))
        .isEqualTo(Map.of("2026-11-01", "6.25", "2026-11-02", "12.5", "2026-11-03", "6.25"));
  }

  @Test
  void theFreeTierIsALineOfItsOwn() {
    cli.load(
        job("a").billed(TIB * 3 / 4).at("2026-07-02T12:00:00Z"),
        job("b").with("project_id", "other").billed(TIB * 9 / 4));
    JsonNode spend = cli.json("spend", "--by", "project");
    assertThat(cost(spend.get("total"))).isEqualTo("18.75");
    assertThat(spend.get("free_tier_credit").asText()).isEqualTo("6.25");
    // The first job used three quarters of July's free TiB before this period began.
    assertThat(cli.json("spend", "--from", "2026-07-05").get("free_tier_credit").asText())
        .isEqualTo("1.5625");
    assertThat(cli.json("spend", "--where", "project=other").get("free_tier_credit").isNull())
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "BOOSTED_TREE_CLASSIFIER, 6.25, 0",
    "dnn_regressor, 6.25, 0",
    "linear_reg, 312.5, 0",
    "ARIMA_PLUS, 312.5, 0",
    "ONNX, 6.25, 6.25",
    "NEW_KIND, 312.5, 312.5"
  })
  void aTibOfTrainingIsPricedByTheModelsType(String type, String cost, String estimated) {
    Fixtures.Export training = job("a").with("statement_type", "CREATE_MODEL");
    cli.load(
        training.sql(
            "CREATE OR REPLACE MODEL ml.churn OPTIONS (model_type = '"
                + type
                + "') AS SELECT x FROM s.t"));
    // A thinner export of the same job erases nothing.
    cli.load(training.without("query"));

    assertThat(cost(cli.total())).isEqualTo(cost);
    assertThat(cli.total().get("estimated_cost").asText()).isEqualTo(estimated);
  }

  @Test
  void aJobThatAnotherServiceBillsTooSaysSo() {
    String sql = "SELECT AI.GENERATE(body, endpoint => 'gemini').result FROM s.reviews";
    cli.load(job("a").sql(sql), job("b").sql(sql).hit(), job("c").by("bob@example.com"));

    assertThat(cost(cli.total())).isEqualTo("12.5");
    assertThat(notes(cli.json("spend"))).contains("1 job called AI or ML functions", "not counted");
    assertThat(notes(cli.json("spend", "--where", "user=bob@example.com")))
        .doesNotContain("AI or ML");
  }

  @Test
  void anEditionShowsAReservationWhereItsColumnIsMissing() {
    cli.load(job("a").reserved("ENTERPRISE", 36_000_000L).without("reservation_id"));
    // 10 slot hours x 0.06, and nothing for its TiB
    assertThat(cost(cli.total())).isEqualTo("0.6");
  }
}
