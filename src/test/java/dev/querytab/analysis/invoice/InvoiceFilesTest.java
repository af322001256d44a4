package dev.querytab.analysis.invoice;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.app.cli.Cli;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plain exports of the bill, cut and joined as people do. */
class InvoiceFilesTest extends CliTestBase {
  private static final Instant JULY = Instant.parse("2026-07-01T07:00:00Z");

  /** Analysis in an hour counted from the first of July, Pacific time. */
  private static Fixtures.Export charge(int hour, double cost) {
    Instant start = JULY.plus(Duration.ofHours(hour));
    return new Fixtures.Export()
        .with("billing_account_id", "0A-0B-0C")
        .with("invoice_month", "202607")
        .with("usage_start_time", start.toString())
        .with("export_time", start.plus(Duration.ofDays(3)).toString())
        .with("service_description", "BigQuery")
        .with("sku_description", "Analysis")
        .with("project_id", "shop")
        .with("location_location", "US")
        .with("cost_type", "regular")
        .with("currency", "USD")
        .with("cost", cost)
        .with("credits", List.of());
  }

  /** A dollar in each hour. */
  private static Object[] hours(int from, int until) {
    return IntStream.range(from, until).mapToObj(hour -> charge(hour, 1)).toArray();
  }

  private JsonNode july() {
    return cli.json("invoice", "--month", "2026-07");
  }

  private double billed() {
    return july().at("/months/0/total/google").asDouble();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void lateUsageStaysOnTheInvoiceThatItWentOn(boolean juneFirst) {
    Object[] june = {charge(-24, 100).with("invoice_month", "202606")};
    Object[] july = {charge(-9, 50), charge(0, 200)};

    cli.load(juneFirst ? june : july);
    cli.load(juneFirst ? july : june);

    assertThat(billed()).isEqualTo(250);
    assertThat(cli.json("invoice", "--month", "2026-06").at("/months/0/total/google").asDouble())
        .isEqualTo(100);
  }

  @ParameterizedTest
  @CsvSource({"0,36,36,72", "36,72,0,36", "0,40,30,72", "30,72,0,40", "0,72,30,40", "30,40,0,72"})
  void piecesCutWithinADayMakeTheWholeInAnyOrder(int from, int until, int nextFrom, int nextUntil) {
    cli.load(hours(from, until));
    cli.load(hours(nextFrom, nextUntil));

    assertThat(billed()).isEqualTo(72);
  }

  @Test
  void aFileForEachProjectAddsUp() {
    cli.load(charge(0, 10));
    cli.load(charge(0, 5).with("project_id", "ads"));

    assertThat(billed()).isEqualTo(15);
  }

  @Test
  void hoursReplaceADaysSumOnlyIfTheyHoldAsMuch() {
    cli.load(charge(0, 20).without("usage_start_time").with("usage_date", "2026-07-01"));

    assertThat(cli.load(hours(12, 24)).toString()).contains("1 Jul 2026", "stays as it is");
    assertThat(billed()).isEqualTo(20);

    cli.load(hours(0, 24));
    assertThat(billed()).isEqualTo(24);
  }

  @Test
  void joinedExportsThatOverlapAreRefused() {
    String joined =
        cli.ndjson(Stream.of(hours(0, 40), hours(30, 72)).flatMap(Stream::of).toArray());
    cli.load(charge(100, 7));

    Cli.Result result = cli.run("import", joined);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("2026-07-02", "more than once", "separate files");
    assertThat(billed()).isEqualTo(7);
  }

  @Test
  void rowsThatAreAlikeByChanceAllCount() {
    cli.load(
        charge(0, 1),
        charge(0, 1),
        charge(0, 3),
        charge(1, 2).labels("team=a"),
        charge(1, 2).labels("team=b"));

    assertThat(billed()).isEqualTo(9);
  }

  @Test
  void aDayInWhichTheExportEndsIsNotComparedAsIfWhole() {
    // 1 TiB at 18:00 on each of two days. The export has the first, and ends at noon on the second.
    cli.load(
        Stream.of("2026-07-02T01:00:00Z", "2026-07-03T01:00:00Z")
            .map(
                end ->
                    job(end.substring(0, 10))
                        .at(end)
                        .with("exported_from", JULY.toString())
                        .with("exported_at", "2026-07-03T07:00:00Z"))
            .toArray());
    cli.load(
        IntStream.range(0, 36).mapToObj(hour -> charge(hour, hour == 18 ? 6.25 : 0)).toArray());

    assertThat(july().at("/months/0/total/still_arriving").asDouble()).isEqualTo(-6.25);
    assertThat(july().at("/months/0/total/unexplained").asText()).isEqualTo("0");
    assertThat(notes(july())).contains("1 of the month's 31 days");
  }

  @Test
  void notebooksAndSparkAreNoReservation() {
    cli.load(job("a").at("2026-07-01T18:00:00Z"));
    cli.load(
        charge(0, 6.25),
        slots(0, 30, "Standard", "BQ_STUDIO_NOTEBOOK"),
        slots(24, 10, "Standard", "BQ_STUDIO_NOTEBOOK"),
        slots(0, 5, "Enterprise", "SPARK_PROCEDURE"));

    assertThat(july().at("/months/0/total/unseen").asText()).isEqualTo("0");
    assertThat(july().at("/months/0/total/not_modelled").asDouble()).isEqualTo(45);
    assertThat(cli.run("invoice", "--month", "2026-07").out())
        .contains(
            "Notebooks: BigQuery Standard Edition for US $40.00",
            "Spark procedures: BigQuery Enterprise Edition for US $5.00");
  }

  private static Fixtures.Export slots(int hour, double cost, String edition, String feature) {
    return charge(hour, cost)
        .with("service_description", "BigQuery Reservation API")
        .with("sku_description", "BigQuery " + edition + " Edition for US")
        .with("labels", List.of(Map.of("key", "goog-bq-feature-type", "value", feature)));
  }

  @Test
  void yenHaveNoCents() {
    cli.config("pricing: {currency: JPY, currency-per-usd: 150}")
        .load(
            charge(0, 938)
                .with("currency", "JPY")
                .with("currency_conversion_rate", 150)
                .with("cost_at_list", 938));

    assertThat(cli.run("invoice", "--month", "2026-07").out())
        .contains("Google billed ¥938 for", "Google billed at list price.")
        .doesNotContain(".00");
  }

  @Test
  void storageGoesAsFarAsOnTheShowback() {
    cli.load(job("a").at("2026-07-20T18:00:00Z"));
    cli.load(Fixtures.storage("sales", "LOGICAL", 3100, 100));
    cli.load(charge(0, 6.25));

    // Sizes are of 10 July and jobs reach the 20th: 3,100 GiB x $0.02 x 20 / 31, and 1 TiB.
    assertThat(july().at("/months/0/total/ours").asDouble()).isEqualTo(46.25);
    assertThat(cli.run("showback", "--month", "2026-07").out()).contains("$46.25");
  }
}
