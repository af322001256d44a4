package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SelectStarTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT\n* FROM shop.orders"))
        .isEqualTo("2: Every column of shop.orders is read.");
  }

  @Test
  void starsThatReachTheResult() {
    flags(
        """
        SELECT o.* FROM shop.orders o JOIN t USING (id)
        WITH o AS (SELECT * FROM shop.orders) SELECT * FROM o WHERE 1 = 1 AND id = 2
        FROM shop.orders |> WHERE id = 1
        CREATE TABLE wide AS SELECT o.*, t.a FROM shop.orders o JOIN t USING (id)
        """);
  }

  @Test
  void starsThatReadNothingExtra() {
    passes(
        """
        SELECT COUNT(*) FROM shop.orders
        SELECT a FROM t WHERE EXISTS (SELECT * FROM shop.orders)
        WITH o AS (SELECT * FROM shop.orders) SELECT id FROM o
        WITH unused AS (SELECT * FROM shop.orders) SELECT 1
        SELECT * FROM (SELECT id FROM shop.orders)
        FROM shop.orders |> EXTEND 1 AS one |> SELECT id
        SELECT * EXCEPT (total) FROM shop.orders
        SELECT address.* FROM shop.customers
        SELECT * FROM shop.words
        SELECT * FROM shop.orders WHERE 1 = 0
        SELECT * FROM t EXCEPT DISTINCT SELECT * FROM u
        SELECT * FROM shop.INFORMATION_SCHEMA.TABLES
        CREATE TABLE backup AS SELECT * FROM shop.orders WHERE id > 5
        INSERT backup SELECT * FROM shop.orders
        CREATE VIEW v AS SELECT * FROM shop.orders
        EXPORT DATA OPTIONS (uri = 'x') AS SELECT * FROM shop.orders
        """);
  }

  @Test
  void aPeekIsLeftToTheRemarkOnItsLimit() {
    weighs(Remark.Worth.UNLIKELY, "SELECT * FROM web.raw_events LIMIT 10");
    // Clustered, so there is no such remark.
    weighs(Remark.Worth.LIKELY, "SELECT * FROM shop.customers LIMIT 10");
  }

  @Test
  void onlyAPreviewOfALargeTableIsWorthARemark() {
    weighs(
        Remark.Worth.LIKELY,
        """
        SELECT * FROM shop.orders WHERE id = 1 LIMIT 10
        SELECT * FROM web.raw_events WHERE id = 1 LIMIT 10
        SELECT * FROM `bigquery-public-data.crypto_ethereum.traces` WHERE day >= '2026-01-01'
        """);
    weighs(
        Remark.Worth.IF_MEASURED,
        """
        SELECT * FROM shop.orders WHERE id = 1
        SELECT * FROM web.raw_events
        SELECT * FROM `bigquery-public-data.crypto_ethereum.traces` WHERE day = '2026-01-01'
        """);
    weighs(
        Remark.Worth.IF_COSTLY,
        """
        SELECT * FROM shop.products
        SELECT * FROM web.events_summary
        SELECT * FROM `bigquery-public-data.austin_311.311_service_requests` WHERE id = 1 LIMIT 10
        SELECT * FROM shop.orders WHERE created = @day
        SELECT o.*, t.a FROM shop.orders o JOIN t USING (id)
        """);
  }
}
