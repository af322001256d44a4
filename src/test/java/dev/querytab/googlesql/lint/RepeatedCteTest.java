package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RepeatedCteTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("WITH c AS (SELECT a, SUM(b) b FROM t GROUP BY a) SELECT 1 FROM c, c d"))
        .isEqualTo("1: The CTE c is read 2 times, and may be computed each time.");
  }

  @Test
  void workOnATableReadTwice() {
    flags(
        """
        WITH c AS (SELECT a, SUM(b) b FROM t GROUP BY a) SELECT b / (SELECT SUM(b) FROM c) FROM c
        WITH c AS (SELECT a, SUM(b) b FROM t GROUP BY a), d AS (SELECT a FROM c) SELECT a FROM d UNION ALL SELECT a FROM d
        """);
  }

  @Test
  void cheapOrReadOnce() {
    passes(
        """
        WITH c AS (SELECT a, SUM(b) b FROM t GROUP BY a) SELECT c.a, c.b FROM c
        WITH c AS (SELECT a, SUM(b) b FROM t GROUP BY a), unused AS (SELECT a FROM c) SELECT a FROM c
        WITH c AS (SELECT a, SUM(b) b FROM t GROUP BY a) SELECT a FROM c UNION ALL (WITH c AS (SELECT 1 a) SELECT a FROM c)
        WITH c AS (SELECT a FROM t) SELECT 1 FROM c, c d
        WITH c AS (SELECT MAX(a) FROM UNNEST([1]) a) SELECT 1 FROM c, c d
        WITH RECURSIVE c AS (SELECT MAX(a) a FROM t UNION ALL SELECT a FROM c) SELECT 1 FROM c, c d
        CREATE VIEW v AS WITH c AS (SELECT a, SUM(b) b FROM t GROUP BY a) SELECT 1 FROM c, c d
        """);
  }

  @Test
  void oneRowIsCheap() {
    passes(
        """
        WITH m AS (SELECT MAX(ts) ts FROM s.t) SELECT (SELECT ts FROM m), (SELECT ts FROM m)
        """);
  }
}
