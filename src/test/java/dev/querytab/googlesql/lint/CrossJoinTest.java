package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CrossJoinTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT 1 FROM t\nCROSS JOIN u"))
        .isEqualTo("2: Every row of t is paired with every row of u.");
  }

  @Test
  void twoTablesWithNoCondition() {
    flags(
        """
        SELECT 1 FROM t, u WHERE t.a > 5
        SELECT 1 FROM (t CROSS JOIN u)
        SELECT 1 FROM t JOIN (SELECT a FROM u) ON TRUE
        """);
  }

  @Test
  void arraysSmallSidesAndConditions() {
    passes(
        """
        SELECT 1 FROM t CROSS JOIN UNNEST(t.items)
        SELECT 1 FROM t, t.items
        SELECT 1 FROM t, u WHERE t.id = u.id
        SELECT 1 FROM t CROSS JOIN u WHERE ST_DWITHIN(here, there, 5)
        SELECT 1 FROM t, (SELECT MAX(a) FROM u)
        SELECT 1 FROM t, (SELECT a FROM u LIMIT 1)
        SELECT 1 FROM t, (SELECT rate FROM u WHERE currency = 'EUR')
        SELECT 1 FROM t, u WHERE u.currency = 'EUR'
        WITH settings AS (SELECT 1 AS a) SELECT 1 FROM settings, t
        SELECT 1 FROM t, u JOIN v ON v.a = t.a AND v.b = u.b
        SELECT 1 FROM (SELECT a, b FROM t, u) WHERE a = b
        UPDATE t SET a = 1 FROM u WHERE t.id = u.id
        """);
  }

  @Test
  void aTableThatTheScriptMadeIsAsLargeAsItsQuery() {
    passes(
        """
        CREATE TEMP TABLE n AS SELECT COUNT(*) c FROM s.users; SELECT o.id, n.c FROM s.orders o CROSS JOIN n
        CREATE TABLE s.n AS SELECT MAX(a) a FROM t; SELECT 1 FROM s.orders, s.n
        CREATE TEMP TABLE n AS SELECT rate FROM t WHERE currency = 'EUR'; SELECT 1 FROM s.orders, n
        CREATE TEMP TABLE n (a INT64); INSERT n VALUES (1); SELECT 1 FROM s.orders, n
        """);
    flags(
        """
        CREATE TEMP TABLE n AS SELECT a FROM t; SELECT 1 FROM s.orders, n
        CREATE TEMP TABLE n (a INT64); INSERT n SELECT a FROM t; SELECT 1 FROM s.orders, n
        """);
  }

  @Test
  void onlyTwoLargeTablesAreWorthARemark() {
    weighs(
        Remark.Worth.LIKELY,
        """
        SELECT 1 FROM shop.orders, web.page_views
        """);
    weighs(
        Remark.Worth.IF_COSTLY,
        """
        SELECT 1 FROM shop.orders, shop.settings
        """);
  }
}
