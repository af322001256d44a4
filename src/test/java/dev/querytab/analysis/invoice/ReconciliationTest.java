package dev.querytab.analysis.invoice;

import static dev.querytab.Bills.line;
import static dev.querytab.Fixtures.MIB;
import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.querytab.Bills;
import dev.querytab.Fixtures;
import dev.querytab.app.cli.Cli;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.store.catalog.CatalogWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReconciliationTest {
  private Cli cli;
  private Bills bills;

  @BeforeEach
  void start(@TempDir Path directory) {
    cli = new Cli(directory);
    bills = new Bills(cli);
  }

  private static Fixtures.Export tib(int day, long count) {
    return job("on_" + day).at("2026-07-%02dT18:00:00Z".formatted(day)).billed(count * TIB);
  }

  private JsonNode july() {
    return cli.json("invoice", "--month", "2026-07");
  }

  /** Google's figure, ours and every cause that is not zero, having checked that they add up. */
  private Map<String, String> row(String kind) {
    JsonNode row =
        Lists.newArrayList(july().get("rows")).stream()
            .filter(each -> each.get("kind").asText().equals(kind))
            .findFirst()
            .orElseThrow();
    Map<String, String> figures =
        new HashMap<>(
            Map.of("google", row.get("google").asText(), "ours", row.get("ours").asText()));
    BigDecimal sum = row.get("ours").decimalValue();
    for (DifferenceReason reason : DifferenceReason.values()) {
      BigDecimal amount = row.get(reason.word()).decimalValue();
      sum = sum.add(amount);
      if (amount.signum() != 0) {
        figures.put(reason.word(), amount.toPlainString());
      }
    }
    if (!row.get("google").isNull()) {
      assertThat(sum).isEqualByComparingTo(row.get("google").decimalValue());
    }
    return figures;
  }

  @Test
  void eachCauseTakesItsPartOfTheDifference() {
    // Ours: 3 + 8 + 2 TiB at 6.25 = 81.25.
    bills.collected("2026-07-01", "2026-07-20", tib(10, 3), tib(11, 8), tib(12, 2));
    bills.billed(
        // One of the 3 TiB is free, and the rest is 10% off: -6.25 and -1.25.
        line("2026-07-10", "Analysis", "11.25").list("12.5").tib(3),
        // Google saw 9 TiB where we saw 8: +6.25 unexplained, and -5.625 of discount.
        line("2026-07-11", "Analysis", "50.625").list("56.25").tib(9).credit("PROMOTION", "-4"),
        line("2026-07-11", "Analysis", "30").project("lab"),
        line("2026-07-25", "Analysis", "7"),
        line("2026-06-30", "Analysis", "2").invoice("2026-07"),
        line("2026-07-31", "Analysis", "1.5").type("tax"));

    assertThat(row("analysis"))
        .isEqualTo(
            Map.ofEntries(
                Map.entry("google", "98.375"),
                Map.entry("ours", "81.25"),
                Map.entry("free_tier", "-6.25"),
                Map.entry("discount", "-6.875"),
                Map.entry("credits", "-4"),
                Map.entry("unseen", "30"),
                Map.entry("not_collected", "7"),
                Map.entry("still_arriving", "-12.5"),
                Map.entry("other_month", "2"),
                Map.entry("taxes_and_adjustments", "1.5"),
                Map.entry("unexplained", "6.25")));
    assertThat(july().at("/months/0/unseen/0/place").asText()).isEqualTo("lab in US");
    assertThat(cli.run("invoice", "--month", "2026-07").out())
        .startsWith(
            "Google billed $98.38 for BigQuery in July 2026; we count $81.25, and $6.25 is unexplained.");
  }

  @Test
  void daysArePacificWhateverTheZone() {
    cli.config("zone: Asia/Tokyo");
    bills.collected(
        "2026-07-01",
        "2026-08-05",
        job("last").at("2026-08-01T06:59:59Z"),
        job("next").at("2026-08-01T07:00:00Z"));
    bills.billed(line("2026-07-31", "Analysis", "6.25").tib(1));
    assertThat(row("analysis")).isEqualTo(Map.of("google", "6.25", "ours", "6.25"));
  }

  @Test
  void theFreeTierExplainsNoMoreThanItsAllowance() {
    bills.collected("2026-07-01", "2026-07-31", tib(10, 8));
    bills.billed(line("2026-07-10", "Analysis", "30").credit("FREE_TIER", "-2"));
    assertThat(row("analysis"))
        .isEqualTo(
            Map.of("google", "28", "ours", "50", "free_tier", "-6.25", "unexplained", "-15.75"));
    assertThat(july().get("notes").toString()).contains("free tier for analysis is inferred");
  }

  @Test
  void usageBilledNextMonthAndADayStillBeingExportedAreNotUnexplained() {
    bills.collected("2026-07-01", "2026-07-31", tib(10, 8), tib(31, 4));
    bills.billed(
        line("2026-07-10", "Analysis", "50")
            .tib(8)
            .invoice("2026-08")
            .exported("2026-08-01T09:00:00Z"),
        line("2026-07-31", "Analysis", "6.25").tib(1).exported("2026-08-01T09:00:00Z"));
    assertThat(row("analysis"))
        .isEqualTo(
            Map.of(
                "google", "6.25", "ours", "75", "other_month", "-50", "still_arriving", "-18.75"));
  }

  @Test
  void aProjectOnAnotherAccountIsNamedAsSuch() {
    bills.collected("2026-07-01", "2026-07-31", tib(10, 8));
    bills.billed(line("2026-07-10", "Analysis", "3").project("lab"));
    assertThat(row("analysis"))
        .isEqualTo(Map.of("google", "3", "ours", "50", "unseen", "3", "not_on_invoice", "-50"));
  }

  @Test
  void unpricedJobsCouldBeOnlyWhatIsMissingOnTheirDays() {
    bills.collected("2026-07-01", "2026-07-31", tib(10, 1), job("hidden").billed(null), tib(11, 1));
    bills.billed(
        line("2026-07-10", "Analysis", "25").tib(4), line("2026-07-11", "Analysis", "12.5").tib(2));
    assertThat(row("analysis"))
        .isEqualTo(Map.of("google", "37.5", "ours", "12.5", "unexplained", "25"));
    assertThat(july().get("notes").toString())
        .contains("1 job that could not be priced. That could be up to $18.75, or 75.0%");
  }

  @Test
  void whatWeHaveNoFigureForIsUnknownAndListed() {
    bills.collected("2026-07-01", "2026-07-31");
    bills.billed(
        line("2026-07-10", "Streaming Insert", "4"),
        line("2026-07-10", "Long Term Logical Storage", "5"),
        line("2026-07-10", "=BI Engine", "6"),
        line("2026-07-11", "=BI Engine", "1"));
    assertThat(row("streaming")).isEqualTo(Map.of("google", "4", "ours", "null", "unseen", "4"));
    assertThat(row("storage")).containsEntry("ours", "null");
    assertThat(row("other")).isEqualTo(Map.of("google", "7", "ours", "null", "not_modelled", "7"));
    assertThat(july().at("/months/0/not_modelled/0/cost").asText()).isEqualTo("7");
    assertThat(july().at("/months/0/total/difference").isNull()).isTrue();
  }

  @Test
  void storageStreamingAndCapacityAreComparedToo() {
    // 1,000 slot-hours of Enterprise at 0.06; 3,100 GiB for a day of 31 at 0.02; 200,000 MiB at
    // 0.01 for each 200.
    bills.collected("2026-07-01", "2026-07-31", job("etl").reserved("ENTERPRISE", 3_600_000_000L));
    bills.used("shop.sales", 3100, "2026-07-01", "2026-07-01");
    bills.write(
        store ->
            CatalogWriter.write(
                store,
                writer ->
                    writer.streamed(
                        List.of(
                            new StreamedDay(
                                "shop.sales.events",
                                "us",
                                LocalDate.parse("2026-07-10"),
                                StreamedDay.Api.INSERT_ALL,
                                1,
                                200_000 * MIB)))));
    bills.billed(
        line("2026-07-10", "BigQuery Enterprise Edition for US (multi-region)", "90")
            .project("admin"),
        line("2026-07-10", "BigQuery Enterprise Edition for US (multi-region)", "8")
            .project("elsewhere"),
        line("2026-07-01", "Active Logical Storage", "2"),
        line("2026-07-10", "Active Logical Storage", "2"),
        line("2026-07-10", "Streaming Insert", "10"));
    assertThat(row("capacity"))
        .isEqualTo(Map.of("google", "98", "ours", "60", "unseen", "8", "unexplained", "30"));
    // 3,100 GiB x $0.02 is $2 on each of 31 days, of which the export has two.
    assertThat(row("storage"))
        .isEqualTo(Map.of("google", "4", "ours", "62", "still_arriving", "-58"));
    assertThat(row("streaming")).isEqualTo(Map.of("google", "10", "ours", "10"));
    assertThat(july().get("notes").toString())
        .contains("lower bound, so idle and autoscaled slots");
  }

  @Test
  void theImpliedTermsCloseTheGap() {
    // 8 TiB is $50, which is 40 euros at 0.8, and 36 after 10% off.
    bills.collected("2026-07-01", "2026-07-31", tib(10, 8));
    bills.billed(line("2026-07-10", "Analysis", "36").list("40").tib(8).in("EUR", "0.8"));
    assertThat(row("analysis")).isEqualTo(Map.of("google", "45", "ours", "50", "discount", "-5"));
    assertThat(july().get("notes").toString()).contains("Google billed in EUR");
    String config = july().at("/months/0/implied/config").asText();
    assertThat(config)
        .isEqualTo("pricing:\n  discount-percent: 10\n  currency: EUR\n  currency-per-usd: 0.8");

    cli.config("pricing: {currency: EUR, currency-per-usd: 0.9}");
    assertThat(row("analysis"))
        .isEqualTo(Map.of("google", "36", "ours", "45", "discount", "-4", "currency_rate", "-5"));
    cli.config(config);
    assertThat(row("analysis")).isEqualTo(Map.of("google", "36", "ours", "36"));
    assertThat(july().at("/months/0/implied/config").isNull()).isTrue();
  }

  @Test
  void withoutARateNothingIsCompared() {
    bills.collected("2026-07-01", "2026-07-31", tib(10, 8));
    bills.billed(line("2026-07-10", "Analysis", "36").in("EUR", null));
    assertThat(row("analysis")).isEqualTo(Map.of("google", "null", "ours", "50"));
    assertThat(cli.run("invoice").out())
        .startsWith(
            "Google billed 36.00 EUR for BigQuery in July 2026, which cannot be put in USD.");
  }

  @Test
  void saysHowToGetAnExportAndRefusesABadMonth() {
    assertThat(cli.run("invoice").out())
        .contains("There is no billing export", "Turn on the Cloud Billing export");
    assertThat(cli.run("invoice", "--month", "2026-13").status()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "BigQuery, Analysis (europe-west3), ANALYSIS",
    "BigQuery, Long-Term Physical Storage (europe-west2), STORAGE",
    "BigQuery Storage API, BigQuery Storage API - Write, STREAMING",
    "BigQuery Storage API, BigQuery Storage API - Read, OTHER",
    "BigQuery Reservation API, BigQuery Enterprise Plus Edition 1 Year for EU (multi-region), CAPACITY",
    "BigQuery, BigQuery ML Analysis, OTHER"
  })
  void knowsASkuOnlyByItsName(String service, String sku, ChargeKind kind) {
    assertThat(BilledLine.kindOf(service, sku)).isEqualTo(kind);
  }
}
