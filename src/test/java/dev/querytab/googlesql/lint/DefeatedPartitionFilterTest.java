package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DefeatedPartitionFilterTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT id FROM shop.orders WHERE created > shipped"))
        .isEqualTo("1: The filter on created is in a form that skips no partition of shop.orders.");
  }

  @Test
  void formsThatDoNotPrune() {
    flags(
        """
        SELECT id FROM shop.orders WHERE EXTRACT(MONTH FROM created) = 3
        SELECT id FROM shop.orders WHERE created + INTERVAL 1 DAY > CURRENT_TIMESTAMP()
        SELECT id FROM shop.orders WHERE CAST(created AS STRING) = '2026'
        SELECT id FROM shop.orders WHERE created = (SELECT MAX(ts) FROM t)
        SELECT id FROM shop.orders WHERE created > '2026-01-01' OR id = 5
        SELECT value FROM shop.shards WHERE bucket + 1 BETWEEN 30 AND 50
        """);
  }

  @Test
  void formsThatPruneOrMight() {
    passes(
        """
        SELECT id FROM shop.orders WHERE DATE(created) = CURRENT_DATE()
        SELECT id FROM shop.orders WHERE CAST(created AS DATE) = @d
        SELECT id FROM shop.orders WHERE EXTRACT(YEAR FROM created) = 2026
        SELECT id FROM shop.orders WHERE TIMESTAMP_ADD(created, INTERVAL 1 DAY) > @t
        SELECT id FROM shop.orders WHERE TIMESTAMP_TRUNC(created, MONTH) = @t
        SELECT id FROM shop.orders WHERE FORMAT_TIMESTAMP('%F', created) = '2026-01-01'
        SELECT id FROM shop.orders WHERE DATE(created) IN UNNEST(GENERATE_DATE_ARRAY(@a, @b))
        SELECT id FROM shop.orders WHERE EXTRACT(MONTH FROM created) = 3 AND created > @t
        SELECT id FROM shop.orders WHERE (created = @a AND id = 1) OR (created = @b AND id = 2)
        SELECT id FROM shop.orders WHERE created < @a OR created > @b
        SELECT id FROM shop.orders WHERE created > @t OR (@everything AND id > 0)
        SELECT id FROM shop.orders WHERE DATETIME(created) > @t
        SELECT id FROM shop.orders WHERE created > (SELECT TIMESTAMP '2026-01-01')
        SELECT id FROM shop.orders WHERE created > some_variable
        """);
  }

  @Test
  void aMaskedFormatCannotBeJudged() {
    expect("SELECT id FROM shop.orders WHERE FORMAT_TIMESTAMP('%H', created) = '09'", 1, 0);
  }

  @Test
  void valuesFromAnotherTableDoNotPrune() {
    flags(
        """
        SELECT w.d, COUNT(*) FROM shop.orders e CROSS JOIN s.windows w WHERE e.created BETWEEN w.lo AND w.d GROUP BY 1
        SELECT 1 FROM s.windows w JOIN shop.orders e ON w.lo <= DATE(e.created) AND e.created < w.hi
        WITH m AS (SELECT MAX(ts) ts FROM t) SELECT id FROM shop.orders o, m WHERE o.created > m.ts
        """);
    passes(
        """
        SELECT 1 FROM shop.orders e, s.windows w WHERE e.created BETWEEN w.lo AND w.d AND e.created > @t
        SELECT 1 FROM shop.orders e, s.windows w WHERE e.created BETWEEN @t AND w.d
        SELECT 1 FROM shop.orders e JOIN s.windows w ON e.created = w.d
        WITH w AS (SELECT CURRENT_DATE() - 7 lo) SELECT id FROM shop.orders e, w WHERE e.created > w.lo
        """);
  }

  @Test
  void boundsThatSpanAllHistory() {
    flagsAsWritten(
        """
        SELECT id FROM shop.orders WHERE created >= '1970-01-01'
        SELECT id FROM shop.orders WHERE DATE(created) BETWEEN DATE '2000-01-01' AND CURRENT_DATE()
        SELECT id FROM (SELECT id, created AS c FROM shop.orders) WHERE c > '1900-01-01' AND c < '9999-12-31'
        """);
    flags(
        """
        SELECT id FROM shop.orders WHERE created <= CURRENT_TIMESTAMP()
        """);
    passes(
        """
        SELECT id FROM shop.orders WHERE created BETWEEN '1990-01-01' AND '1990-12-31'
        SELECT id FROM shop.orders WHERE created >= '1970-01-01' AND created < '2020-01-01'
        SELECT id FROM shop.orders WHERE created > '1970-01-01' AND created > @since
        SELECT id FROM shop.orders WHERE created > '1970-13-45'
        """);
  }
}
