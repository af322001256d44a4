package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class UnpartitionedNtileTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT NTILE(4) OVER (ORDER BY a) FROM t"))
        .isEqualTo("1: NTILE sorts all the rows taken from t on one worker.");
  }

  @Test
  void throughACte() {
    flags(
        """
        WITH c AS (SELECT a FROM t) SELECT NTILE(4) OVER (ORDER BY a) FROM c
        """);
  }

  @Test
  void partitionedOrAggregated() {
    passes(
        """
        SELECT NTILE(4) OVER (PARTITION BY b ORDER BY a) FROM t
        SELECT NTILE(4) OVER w FROM t WINDOW w AS (PARTITION BY b ORDER BY a)
        SELECT NTILE(4) OVER (ORDER BY SUM(a)) FROM t GROUP BY b
        """);
  }
}
