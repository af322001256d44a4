package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MissingPartitionFilterTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT text\nFROM shop.logs"))
        .isEqualTo("2: shop.logs is read without a filter on its partition column _PARTITIONTIME.");
  }

  @Test
  void noConditionReachesThePartitionColumn() {
    flags(
        """
        SELECT id FROM shop.orders WHERE 1 = 1 AND shipped > '2026-01-01'
        SELECT 1 FROM shop.orders JOIN shop.customers USING (customer_id) WHERE country = 'NZ'
        UPDATE shop.orders SET total = 0 WHERE id = 1
        """);
  }

  @Test
  void filteredFreeOrUnknown() {
    passes(
        """
        SELECT id FROM shop.orders WHERE created > '2026-01-01'
        WITH o AS (SELECT * FROM shop.orders) SELECT id FROM o WHERE DATE(created) = @d
        SELECT id FROM shop.orders WHERE EXTRACT(HOUR FROM created) = 1
        SELECT 1 FROM shop.orders o JOIN t ON o.created = t.day
        SELECT COUNT(*) FROM shop.orders
        SELECT COUNT(*) FROM (SELECT * FROM shop.orders)
        SELECT id FROM shop.orders WHERE 1 = 0
        SELECT MIN(created), MAX(created) FROM shop.orders
        SELECT sku FROM shop.products
        SELECT a FROM unknown
        INSERT shop.orders (id) VALUES (1)
        DELETE shop.orders WHERE TRUE
        CREATE VIEW v AS SELECT id, created FROM shop.orders
        """);
  }

  @Test
  void theWholeHistoryIsOftenMeant() {
    weighs(
        Remark.Worth.LIKELY,
        """
        SELECT SUM(total) FROM shop.orders
        SELECT a FROM `shop.audit_*`
        SELECT text FROM shop.logs WHERE level IS NOT NULL
        MERGE shop.orders o USING t ON o.id = t.id WHEN MATCHED THEN DELETE
        """);
    weighs(
        Remark.Worth.IF_COSTLY,
        """
        SELECT o.total FROM t LEFT JOIN shop.orders o USING (id)
        """);
    weighs(
        Remark.Worth.UNLIKELY,
        """
        CREATE TABLE totals AS SELECT SUM(total) s FROM shop.orders
        """);
  }

  @Test
  void notNullNarrowsNothing() {
    flags(
        """
        SELECT id FROM shop.orders WHERE created IS NOT NULL
        """);
    passes(
        """
        SELECT id FROM shop.orders WHERE created IS NULL
        SELECT a FROM `shop.audit_*` WHERE ts > @since
        SELECT a FROM `shop.audit_*` WHERE _TABLE_SUFFIX = 'eu'
        """);
  }
}
