package dev.querytab.pricing;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PriceListTest {
  private static final LocalDate BEFORE = LocalDate.parse("2026-03-01");

  @ParameterizedTest
  @CsvSource({"europe-west3, 8.125", "europe-west6, 8.75", "asia-south1, 7.5", "us-east4, 6.25"})
  void regionsShipWithAnOnDemandPrice(String location, BigDecimal usd) {
    assertThat(PriceList.bundled().find(location, Sku.ON_DEMAND_PER_TIB).orElseThrow().usd())
        .isEqualByComparingTo(usd);
  }

  private static PriceList withCatalog(String location, String usd) {
    Instant seen = Instant.parse("2026-07-10T18:00:00Z");
    return PriceList.bundled()
        .with(
            List.of(
                new CatalogPrice(location, Sku.ON_DEMAND_PER_TIB, new BigDecimal(usd), seen, "K")));
  }

  @Test
  void theCatalogsFirstPriceCorrectsAnUnconfirmedOneForAllHistory() {
    PriceList prices = withCatalog("eu", "6.875");

    PriceList.Price then = prices.on(BEFORE).find("eu", Sku.ON_DEMAND_PER_TIB).orElseThrow();

    assertThat(then.usd()).isEqualByComparingTo("6.875");
    assertThat(then.source()).contains("first seen on 10 Jul 2026");
    assertThat(prices.changes()).isEmpty();
  }

  @Test
  void aConfirmedPriceStandsUntilTheCatalogsIsFirstSeen() {
    PriceList prices = withCatalog("us", "7");

    assertThat(prices.on(BEFORE).find("us", Sku.ON_DEMAND_PER_TIB).orElseThrow().usd())
        .isEqualByComparingTo("6.25");
    assertThat(prices.changes()).containsExactly(LocalDate.parse("2026-07-10"));
  }
}
