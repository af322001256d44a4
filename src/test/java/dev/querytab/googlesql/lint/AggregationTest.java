package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregationTest {
  @Test
  void filtersBecomeKeysAndEveryColumnIsNamed() {
    String sql =
        """
        SELECT o.country, ROUND(SUM(total) /* gross */ / COUNT(1), 2) AS mean, MAX(total) top
        FROM `acme.shop.orders` o
        WHERE DATE(created) >= CURRENT_DATE() - 7 AND status IN ('paid', 'sent') AND country != 'X'
        GROUP BY 1 HAVING AVG(weight) > 2 ORDER BY MIN(total) LIMIT 10
        """;
    assertThat(ShopTables.parsed(ShopTables.masked(sql)).aggregation())
        .isEqualTo(
            new Aggregation(
                "acme.shop.orders",
                List.of("country", "DATE(created)", "status"),
                """
                SELECT
                  o.country AS country,
                  DATE(created) AS date_created,
                  status,
                  MAX(total) AS top,
                  SUM(total) AS sum_total,
                  COUNT(*) AS count_rows,
                  AVG(weight) AS avg_weight,
                  MIN(total) AS min_total
                FROM `acme.shop.orders` AS o
                GROUP BY 1, 2, 3"""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT SUM(a) FROM t",
        "SELECT SUM(a) FROM t GROUP BY b",
        "SELECT t.b AS `order`, APPROX_COUNT_DISTINCT(a) FROM d.t GROUP BY ALL",
        "SELECT SUM(a) AS a FROM t WHERE a > 0 AND _PARTITIONDATE = @d AND payload IS NOT NULL",
        "FROM t |> WHERE c = 1 |> AGGREGATE SUM(a) GROUP BY b |> ORDER BY b"
      })
  void theDefinitionIsItselfSuchAnAggregation(String sql) {
    Aggregation view = requireNonNull(ShopTables.parsed(sql).aggregation());
    assertThat(ShopTables.parsed(view.definition()).aggregation()).isEqualTo(view);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a FROM t",
        "SELECT COUNT(*) FROM t",
        "SELECT COUNT(DISTINCT a) FROM t",
        "SELECT STDDEV(a), SUM(a) FROM t",
        "SELECT SUM(SUM(a)) OVER () FROM t GROUP BY b",
        "SELECT SUM(a) FROM t JOIN u USING (id)",
        "SELECT SUM(a) FROM `d.t_*`",
        "SELECT SUM(a) FROM t TABLESAMPLE SYSTEM (1 PERCENT)",
        "SELECT SUM(a) FROM t FOR SYSTEM_TIME AS OF @t",
        "SELECT SUM(a) FROM t GROUP BY ROLLUP (b)",
        "SELECT COUNTIF(a = '?') FROM t",
        "SELECT SUM(a * @rate) FROM t",
        "SELECT COUNTIF(a > CURRENT_DATE()) FROM t",
        "SELECT SUM(tools.clean(a)) FROM t",
        "SELECT SUM(a) FROM t WHERE RAND() < 0.1",
        "SELECT SUM(a) FROM t WHERE 'x' IN UNNEST(tags)",
        "SELECT SUM(a) FROM t WHERE JSON_VALUE(payload, '?') = '?'",
        "SELECT SUM(a) FROM t WHERE b > maybe_a_variable",
        "SELECT SUM(a) FROM t WHERE b IN (SELECT b FROM u)",
        "INSERT u SELECT SUM(a) FROM t"
      })
  void noViewCouldServe(String sql) {
    assertThat(ShopTables.parsed(sql).aggregation()).isNull();
  }
}
