package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.MIB;
import static dev.querytab.Fixtures.TIB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Google's client against a stand-in for the catalog, which gives one entry to a page. */
class PriceCollectorTest extends CollectorTestBase {
  private final List<String> skus = new CopyOnWriteArrayList<>();
  private final List<URI> requests = new CopyOnWriteArrayList<>();
  private volatile boolean apiOff;
  private HttpServer catalog;
  private StoredBill bill;

  @BeforeEach
  void startCatalog() throws IOException {
    catalog = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    catalog.createContext("/", this::answer);
    catalog.start();
    config =
        "projects: [shop], backfill-days: 1, catalog-endpoint: 'http://127.0.0.1:"
            + catalog.getAddress().getPort()
            + "'";
    bill = new StoredBill(cli.data());
    bigQuery.warehouse.addJobs(jobAgo("a", Duration.ofHours(1)));
  }

  @AfterEach
  void stopCatalog() {
    catalog.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    requests.add(uri);
    boolean services = uri.getPath().equals("/v1/services");
    List<String> entries =
        services
            ? List.of(
                "{'name': 'services/VM', 'displayName': 'Compute Engine'}",
                "{'name': 'services/BQ', 'displayName': 'BigQuery'}")
            : skus;
    Matcher token = Pattern.compile("pageToken=(\\d+)").matcher(uri.toString());
    int index = token.find() ? Integer.parseInt(token.group(1)) : 0;
    String reply =
        apiOff
            ? "{'error': {'code': 403, 'status': 'PERMISSION_DENIED', 'message': 'Cloud Billing API has not been used in project 1'}}"
            : "{'%s': [%s], 'nextPageToken': '%s'}"
                .formatted(
                    services ? "services" : "skus",
                    entries.get(index),
                    index + 1 < entries.size() ? index + 1 : "");
    byte[] body = reply.replace('\'', '"').getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(apiOff ? 403 : 200, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  private void sku(String description, String regions, String unit, String... tiers) {
    String rates =
        IntStream.range(0, tiers.length)
            .mapToObj(
                tier -> {
                  BigDecimal usd = new BigDecimal(tiers[tier]);
                  return "{'startUsageAmount': %d, 'unitPrice': {'currencyCode': 'USD', 'units': '%d', 'nanos': %d}}"
                      .formatted(
                          tier,
                          usd.longValue(),
                          usd.remainder(BigDecimal.ONE).movePointRight(9).intValue());
                })
            .collect(Collectors.joining(","));
    long factor = Map.of("TiBy", TIB, "MiBy", MIB, "h", 3600L).getOrDefault(unit, 1L);
    skus.add(
        "{'skuId': 'K%d', 'description': '%s', 'serviceRegions': ['%s'], 'category': {'usageType': '%s'}, 'pricingInfo': [{'effectiveTime': '%s', 'pricingExpression': {'usageUnit': '%s', 'baseUnitConversionFactor': %d, 'tieredRates': [%s]}}]}"
            .formatted(
                skus.size(),
                description,
                regions.replace(" ", "','"),
                description.contains("1 Year") ? "Commit1Yr" : "OnDemand",
                bigQuery.now,
                unit,
                factor,
                rates));
  }

  @Test
  void whatIsCertainIsStoredAndTheRestIsCounted() {
    sku("Analysis", "us europe", "TiBy", "0", "6.25");
    sku("Analysis (europe-west3)", "europe-west3", "TiBy", "0", "8.125");
    sku("Long-Term Physical Storage (europe-west3)", "europe-west3", "GiBy.mo", "0.026000004");
    sku("Streaming Insert", "us", "MiBy", "0.00005");
    sku("BigQuery Enterprise Edition for US (multi-region)", "us", "h", "0.06");
    sku(
        "BigQuery Enterprise Plus Edition 1 Year for Iowa (us-central1)",
        "us-central1",
        "h",
        "0.08");
    // In doubt: two paid tiers, another unit, another region, no paid tier, and two that disagree.
    sku("Analysis (asia-east1)", "asia-east1", "TiBy", "7", "5");
    sku("Active Logical Storage (asia-east1)", "asia-east1", "GiBy.d", "0.001");
    sku("Analysis (asia-east2)", "us-east1", "TiBy", "7");
    sku("Analysis (us-west1)", "us-west1", "TiBy", "0");
    sku("Active Physical Storage", "europe", "GiBy.mo", "0.04");
    sku("Active Physical Storage (EU)", "eu", "GiBy.mo", "0.044");
    sku("Analysis Slots Attribution", "us", "h", "0");

    List<ViewStatus> statuses = collect();

    assertThat(bill.prices())
        .containsExactly(
            "eu ON_DEMAND_PER_TIB 6.25 2026-07-10",
            "europe-west3 LONG_TERM_PHYSICAL_PER_GIB_MONTH 0.026 2026-07-10",
            "europe-west3 ON_DEMAND_PER_TIB 8.125 2026-07-10",
            "us ENTERPRISE_PER_SLOT_HOUR 0.06 2026-07-10",
            "us ON_DEMAND_PER_TIB 6.25 2026-07-10",
            "us STREAMING_PER_200_MIB 0.01 2026-07-10",
            "us-central1 ENTERPRISE_PLUS_ONE_YEAR_PER_SLOT_HOUR 0.08 2026-07-10");
    assertThat(statuses).noneMatch(ViewStatus::failed);
    assertThat(onlyProblem(statuses).summary())
        .contains("7 prices matched", "6 SKUs in doubt", "1 with other names");
    assertThat(requests).noneMatch(uri -> uri.getPath().contains("VM"));
  }

  @Test
  void aChangeIsFoundWeeklyAndKeptBesideTheOldPrice() {
    sku("Analysis", "us", "TiBy", "6.25");
    collect();
    requests.clear();
    collectAfter(Duration.ofDays(6));
    assertThat(requests).isEmpty();
    skus.clear();
    sku("Analysis", "us", "TiBy", "7");

    collectAfter(Duration.ofDays(1));

    assertThat(bill.prices())
        .containsExactly(
            "us ON_DEMAND_PER_TIB 6.25 2026-07-10", "us ON_DEMAND_PER_TIB 7 2026-07-16");
  }

  @Test
  void anApiThatIsOffHasItsRemedy() {
    apiOff = true;

    CollectionProblem problem = onlyProblem(collect());

    assertThat(problem.fix())
        .startsWith("gcloud services enable cloudbilling.googleapis.com --project=shop");
    assertThat(problem.detail()).contains("has not been used");
    assertThat(cost(total())).isEqualTo("6.25");
  }

  @Test
  void theSettingTurnsItOff() {
    config += ", catalog-prices: false";

    assertThat(collect()).hasSize(3);
    assertThat(requests).isEmpty();
  }

  @Test
  void aStandInForBigQueryAloneKeepsItOff() {
    config = "projects: [shop]";

    assertThat(settings().collect().readsCatalog()).isFalse();
  }
}
