package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OrderByWithoutLimitTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT a FROM t\nORDER BY a"))
        .isEqualTo("2: ORDER BY sorts all the rows taken from t with no LIMIT.");
  }

  @Test
  void sortsOfAWholeTable() {
    flags(
        """
        WITH c AS (SELECT a FROM t) SELECT a FROM c ORDER BY 1
        CREATE TABLE u AS (SELECT a FROM t ORDER BY a)
        FROM t |> ORDER BY a
        """);
  }

  @Test
  void smallOrNeededSorts() {
    passes(
        """
        SELECT a FROM t ORDER BY a LIMIT 10
        (SELECT a FROM t ORDER BY a) LIMIT 10
        FROM t |> ORDER BY a |> LIMIT 10
        SELECT a, COUNT(*) FROM t GROUP BY a ORDER BY a
        SELECT a FROM (SELECT a FROM t LIMIT 5) ORDER BY a
        SELECT ARRAY(SELECT a FROM t ORDER BY a)
        SELECT RANK() OVER (ORDER BY a) FROM t
        SELECT a FROM UNNEST([2, 1]) a ORDER BY a
        """);
  }

  @Test
  void rowsPickedByRankAreFew() {
    passes(
        """
        SELECT d, v FROM (SELECT d, v, ROW_NUMBER() OVER (PARTITION BY d ORDER BY v DESC) r FROM s.t) WHERE r = 1 ORDER BY d
        SELECT d FROM t QUALIFY RANK() OVER (ORDER BY v) <= 3 ORDER BY d
        CREATE TEMP TABLE n AS SELECT d, COUNT(*) c FROM t GROUP BY d; SELECT d FROM n ORDER BY c
        """);
    flags(
        """
        SELECT d FROM (SELECT d, ROW_NUMBER() OVER (ORDER BY v) r FROM t) WHERE d > 1 ORDER BY r
        """);
  }
}
