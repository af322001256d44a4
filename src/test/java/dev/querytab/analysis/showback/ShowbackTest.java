package dev.querytab.analysis.showback;

import static dev.querytab.Bills.line;
import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.Bills;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.app.cli.Cli;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.ReservationPeriod;
import dev.querytab.store.capacity.CapacityFacts;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShowbackTest {
  private Cli cli;
  private Bills bills;

  @BeforeEach
  void plant(@TempDir Path directory) {
    cli = new Cli(directory).config("teams: [{label: team}, {team: research, project: lab}]");
    bills = new Bills(cli);
    bills.collected(
        "2026-07-01",
        "2026-07-31",
        job("a").labels("team=growth").billed(2 * TIB).writes("daily"),
        job("b").labels("team=growth").reserved("ENTERPRISE", 360_000_000L),
        job("c").labels("team==finance").writes("daily"),
        job("d").labels("team=secret").billed(null),
        job("e").at("2026-07-31T18:00:00Z").billed(4 * TIB));
    bills.used("shop.sales", 1000, "2026-07-01", "2026-07-31");
    bills.used("shop.archive", 50, "2026-07-01", "2026-07-31");
    bills.used("lab.notes", 100, "2026-07-01", "2026-07-31");
  }

  @Test
  void laterStorageDoesNotMoveTheUsualMonthPastTheJobs() {
    bills.used("shop.sales", 1000, "2026-11-01", "2026-11-10");

    assertThat(cli.run("showback").out().lines().findFirst().orElseThrow()).contains("July 2026");
  }

  @Test
  void theTeamsSumToTheMonth() {
    JsonNode july = cli.json("showback", "--month", "2026-07");
    // Growth: 2 TiB at 6.25, 100 slot-hours at 0.06, and the 1,000 GiB that it spends most on
    // writing, at 0.02.
    assertThat(july.get("teams"))
        .extracting(
            team ->
                team.get("key").asText()
                    + " "
                    + team.get("compute")
                    + " "
                    + team.get("storage")
                    + " "
                    + team.get("cost"))
        .containsExactly(
            "growth 18.5 20 38.5",
            "=finance 6.25 0 6.25",
            "research 0 2 2",
            "secret null 0 null",
            "null 25 1 26");
    assertThat(july.at("/total/cost").decimalValue()).isEqualByComparingTo("72.75");
    assertThat(july.at("/total/compute").decimalValue())
        .isEqualByComparingTo(
            cli.total("--from", "2026-07-01", "--to", "2026-07-31").get("cost").decimalValue());
    assertThat(july.get("rows"))
        .extracting(
            row ->
                row.get("kind").asText()
                    + " "
                    + row.get("quantity")
                    + " "
                    + row.get("basis").asText())
        .startsWith("storage 1000 main_writer", "analysis 2 jobs", "capacity 100 jobs")
        .contains("storage 100 project_rule");
    assertThat(july.get("notes").toString())
        .contains("Not in the total: 1 job", "Storage is from Google's daily usage history.");
    assertThat(cli.run("showback").out())
        .startsWith(
            "Compute and storage cost ≈\u00a0$72.75 in July 2026. Excludes 1 job of unknown cost.")
        .contains("(no team)");
    assertThat(cli.run("showback", "--format", "csv").out())
        .contains("2026-07,'=finance,shop,us,analysis,6.25");
  }

  @Test
  void idleCapacityIsARowOfItsOwn() {
    // 200 slots that nobody used for an hour, at 0.06.
    Instant hour = Instant.parse("2026-07-20T10:00:00Z");
    bills.write(
        store ->
            new CapacityFacts(
                    List.of(
                        new ReservationPeriod(
                            "admin:US.spare",
                            "admin",
                            "us",
                            Edition.ENTERPRISE,
                            hour,
                            60,
                            200,
                            0,
                            200)),
                    List.of(),
                    List.of(),
                    List.of(
                        new CapacityRange(
                            CapacityRange.Kind.RESERVATIONS,
                            "admin",
                            "us",
                            hour,
                            hour.plusSeconds(3600))))
                .write(store));
    JsonNode july = cli.json("showback", "--month", "2026-07");
    JsonNode last = july.get("teams").get(july.get("teams").size() - 1);
    assertThat(last.get("key").asText()).isEqualTo(JobGroup.IDLE);
    assertThat(last.get("cost").decimalValue()).isEqualByComparingTo("12");
    assertThat(july.at("/total/cost").decimalValue()).isEqualByComparingTo("84.75");
  }

  @Test
  void aMonthWithoutDataIsUnknown() {
    assertThat(cli.json("showback", "--month", "2025-01").at("/total/cost").isNull()).isTrue();
  }

  @Test
  void focusHasEveryMandatoryColumn() {
    cli.config("pricing: {discount-percent: 20}");
    bills.billed(line("2026-07-10", "Analysis", "1"));
    JsonNode rows = cli.json("showback", "--month", "2026-07", "--focus").get("rows");
    assertThat(rows)
        .isNotEmpty()
        .allSatisfy(
            row -> {
              assertThat(row.has("BillingAccountName") && row.has("ChargeClass")).isTrue();
              assertThat(
                      List.of(
                          "BilledCost",
                          "BillingAccountId",
                          "BillingCurrency",
                          "BillingPeriodEnd",
                          "BillingPeriodStart",
                          "ChargeCategory",
                          "ChargeDescription",
                          "ChargePeriodEnd",
                          "ChargePeriodStart",
                          "ContractedCost",
                          "EffectiveCost",
                          "InvoiceIssuerName",
                          "ListCost",
                          "PricingQuantity",
                          "PricingUnit",
                          "ProviderName",
                          "PublisherName",
                          "ServiceCategory",
                          "ServiceName"))
                  .allMatch(row::hasNonNull);
            });
    // Growth's storage: $20 at list, and 16 after the discount.
    assertThat(
            Stream.of(
                    "BilledCost",
                    "ListCost",
                    "BillingAccountId",
                    "ChargePeriodStart",
                    "ChargePeriodEnd",
                    "Tags")
                .map(name -> rows.get(0).get(name).asText()))
        .containsExactly(
            "16",
            "20",
            "0A-0B-0C",
            "2026-07-01T07:00:00Z",
            "2026-08-01T07:00:00Z",
            "{\"team\":\"growth\"}");
    Cli.Result csv = cli.run("showback", "--focus");
    assertThat(csv.out()).startsWith("BilledCost,BillingAccountId,");
    assertThat(csv.err()).contains("FOCUS has no unknown cost: 1 line");
  }
}
