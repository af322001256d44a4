package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ExactDistinctTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT\nCOUNT(DISTINCT a) FROM t"))
        .isEqualTo("2: COUNT(DISTINCT) over t is exact, which is slower than an estimate.");
  }

  @Test
  void oneRemarkForEachSelect() {
    flags(
        """
        SELECT c, COUNT(DISTINCT a), COUNT(DISTINCT b) FROM t GROUP BY 1
        WITH c AS (SELECT a FROM t) SELECT COUNT(DISTINCT a) FROM c
        """);
  }

  @Test
  void countsThatAreSmallOrMustBeExact() {
    passes(
        """
        SELECT APPROX_COUNT_DISTINCT(a), SUM(DISTINCT a) FROM t
        SELECT (SELECT COUNT(DISTINCT x) FROM UNNEST(items) x) FROM t
        SELECT COUNT(DISTINCT a) = COUNT(*) FROM t
        SELECT b, COUNT(DISTINCT a) FROM t GROUP BY b HAVING COUNT(DISTINCT a) > 1
        SELECT b FROM (SELECT b, COUNT(DISTINCT a) AS n FROM t GROUP BY b) WHERE n = 1
        ASSERT (SELECT COUNT(DISTINCT a) FROM t) = 5
        """);
  }

  @Test
  void groupsOfOneIdAreSmall() {
    passes(
        """
        SELECT session_id, COUNT(DISTINCT order_id) FROM s.t GROUP BY 1
        """);
  }
}
