package dev.querytab.app.web;

import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import io.quarkus.test.junit.QuarkusTest;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;

/** The download against the column rules of FOCUS 1.0, for rows whose category is Usage. */
@QuarkusTest
class FocusDownloadTest extends ServerTestBase {
  private static final String DECIMAL = "-?\\d+(\\.\\d+)?(E-?\\d+)?";
  private static final String TIME = "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ";
  private static final String TEXT = "\\S(.*\\S)?";
  private static final String UNIT = "([KMGTP]i?B|[A-Z][a-z]+)(-(Hours|Days|Months))?";

  /** An empty cell is null, so a pattern that matches one allows nulls. */
  private static final Map<String, String> MANDATORY =
      Map.ofEntries(
          Map.entry("BilledCost", DECIMAL),
          Map.entry("BillingAccountId", TEXT),
          Map.entry("BillingAccountName", "|" + TEXT),
          Map.entry("BillingCurrency", "[A-Z]{3}"),
          Map.entry("BillingPeriodEnd", TIME),
          Map.entry("BillingPeriodStart", TIME),
          Map.entry("ChargeCategory", "Usage|Purchase|Tax|Credit|Adjustment"),
          Map.entry("ChargeClass", "|Correction"),
          Map.entry("ChargeDescription", "|" + TEXT),
          Map.entry("ChargePeriodEnd", TIME),
          Map.entry("ChargePeriodStart", TIME),
          Map.entry("ContractedCost", DECIMAL),
          Map.entry("EffectiveCost", DECIMAL),
          Map.entry("InvoiceIssuerName", TEXT),
          Map.entry("ListCost", DECIMAL),
          Map.entry("PricingQuantity", DECIMAL),
          Map.entry("PricingUnit", UNIT),
          Map.entry("ProviderName", TEXT),
          Map.entry("PublisherName", TEXT),
          Map.entry("ServiceCategory", "Analytics|Databases|Storage"),
          Map.entry("ServiceName", TEXT));

  private static final Map<String, String> OTHERS =
      Map.of(
          "ChargeFrequency",
          "One-Time|Recurring|Usage-Based",
          "ConsumedQuantity",
          DECIMAL,
          "ConsumedUnit",
          UNIT,
          "RegionId",
          "|" + TEXT,
          "RegionName",
          "|" + TEXT,
          "SubAccountId",
          "|" + TEXT,
          "SubAccountName",
          "|" + TEXT,
          "Tags",
          "|\\{.*}");

  @Test
  void everyColumnHasItsTypeAndAnAllowedValue() throws Exception {
    String team = "r&d, \"east\";=1";
    cli.load(job("a").labels("team=" + team), job("b").reserved("ENTERPRISE", 36_000_000L));
    cli.load(storage("sales", "LOGICAL", 1000, 100).with("exported_at", "2026-08-01 12:00:00 UTC"));
    TestServer server = serve("pricing: {discount-percent: 20}");
    try (CSVParser csv =
        CSVParser.parse(
            server.get("/showback?month=2026-07&csv=focus").body().replace("\uFEFF", ""),
            CSVFormat.DEFAULT.builder().setHeader().get())) {
      List<CSVRecord> rows = csv.getRecords();

      assertThat(csv.getHeaderNames())
          .containsAll(MANDATORY.keySet())
          .allMatch(
              name ->
                  MANDATORY.containsKey(name) || OTHERS.containsKey(name) || name.startsWith("x_"));
      for (CSVRecord row : rows) {
        MANDATORY.forEach((name, form) -> assertThat(row.get(name)).as(name).matches(form));
        OTHERS.forEach((name, form) -> assertThat(row.get(name)).as(name).matches(form));
        assertThat(row.get("ChargePeriodStart")).isLessThan(row.get("ChargePeriodEnd"));
        assertThat(row.get("BillingPeriodStart")).isEqualTo("2026-07-01T07:00:00Z");
        assertThat(row.get("BillingPeriodEnd")).isEqualTo("2026-08-01T07:00:00Z");
      }
      // 1 TiB x 6.25, 10 slot hours x 0.06 and 1,000 GiB x 0.02; then less 20%.
      assertThat(sum(rows, "ListCost")).isEqualByComparingTo("26.85");
      assertThat(sum(rows, "BilledCost")).isEqualByComparingTo("21.48");
      assertThat(rows.stream().map(row -> row.get("Tags")).filter(tags -> !tags.isEmpty()))
          .map(tags -> Fixtures.json(tags).get("team").asText())
          .containsExactly(team);
    }
  }

  private static BigDecimal sum(List<CSVRecord> rows, String column) {
    return rows.stream()
        .map(row -> new BigDecimal(row.get(column)))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
