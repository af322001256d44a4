package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LimitSavesNothingTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT a FROM t\nLIMIT 5"))
        .isEqualTo("2: LIMIT does not lower the bytes billed for t, unless it is clustered.");
  }

  @Test
  void aPeekAtAnUnclusteredTable() {
    flags(
        """
        SELECT * FROM shop.products LIMIT 1000
        FROM shop.products |> LIMIT 10
        """);
  }

  @Test
  void limitsWithAnotherPurposeOrAnEffect() {
    passes(
        """
        SELECT * FROM shop.customers LIMIT 10
        SELECT sku FROM shop.products ORDER BY price LIMIT 10
        FROM shop.products |> ORDER BY price |> LIMIT 10
        SELECT sku FROM shop.products WHERE price > 5 LIMIT 1
        SELECT sku, COUNT(*) FROM shop.products GROUP BY 1 LIMIT 500
        SELECT sku FROM shop.products TABLESAMPLE SYSTEM (1 PERCENT) LIMIT 10
        SELECT 1 FROM shop.products LIMIT 1
        SELECT (SELECT sku FROM shop.products LIMIT 1)
        """);
  }

  @Test
  void limitZeroIsFree() {
    assertThat(remarks(ShopTables.parsed("SELECT * FROM shop.products LIMIT 0"))).isEmpty();
  }

  @Test
  void aLimitBoundsWhatAModelCharges() {
    passes(
        """
        SELECT AI.GENERATE(body).result FROM s.reviews LIMIT 10
        SELECT remote.translate(body) FROM s.reviews LIMIT 10
        """);
    flags(
        """
        SELECT UPPER(body) FROM s.reviews LIMIT 10
        """);
  }

  @Test
  void onlyAPreviewOfALargeTableIsWorthARemark() {
    weighs(
        Remark.Worth.LIKELY,
        """
        SELECT body FROM s.reviews LIMIT 10
        SELECT 1; SELECT * FROM `bigquery-public-data.chicago_taxi_trips.taxi_trips` LIMIT 10
        """);
    weighs(
        Remark.Worth.IF_COSTLY,
        """
        SELECT a FROM s.dim_country LIMIT 10
        SELECT * FROM `bigquery-public-data.austin_311.311_service_requests` LIMIT 10
        SELECT * FROM `bigquery-public-data.new_york_taxi_trips.taxi_zone_geom` LIMIT 10
        SELECT a FROM `bigquery-public-data.bikes.trips` LIMIT 10
        SELECT 1; SELECT * FROM s.events LIMIT 10
        CREATE TABLE s.n AS SELECT 1 a; SELECT a FROM s.n LIMIT 10
        """);
  }
}
