package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No text makes a review throw, overflow the stack or hang. */
class AnyTextTest {
  private static final List<String> SEEDS =
      List.of(
          "WITH c AS ( SELECT * , DATE ( created ) d FROM shop.orders o , o.items ) SELECT c . * FROM c"
              + " LEFT JOIN ( c x CROSS JOIN `e_*` ) ON x . id = c . id WHERE d IN ( SELECT 1 ) OR d = NULL",
          "SELECT a , COUNT ( DISTINCT b ) , SUM ( c ) FROM t WHERE FORMAT_TIMESTAMP ( '%F' , a ) = ?"
              + " GROUP BY 1 UNION ALL ( SELECT NTILE ( 2 ) OVER ( ) FROM u ) ORDER BY 1 LIMIT 5",
          "SELECT a , SUM ( c ) FROM t WHERE STARTS_WITH ( a , 'x' ) AND NOT b BETWEEN 1 AND 2 GROUP BY a",
          "FROM t |> WHERE a > 1 |> JOIN u USING ( a ) |> AGGREGATE SUM ( b ) GROUP BY a |> LIMIT 1",
          "BEGIN MERGE t USING u ON t . a = u . a WHEN MATCHED THEN UPDATE SET a = [ 1 ] ; END",
          "CREATE TEMP TABLE t ( a ARRAY < INT64 > ) AS SELECT CASE a WHEN 1 THEN - 2 END FROM u");

  private static SqlReview reviewed(String sql) {
    SqlReview review = SqlReview.of(sql);
    int lines = CharMatcher.is('\n').countIn(sql) + 1;
    assertThat(review.remarks(ShopTables.LAYOUTS)).allMatch(remark -> remark.line() <= lines);
    assertThat(review.scans()).allMatch(scan -> scan.line() <= lines);
    Aggregation view = review.aggregation();
    if (view != null) {
      assertThat(SqlReview.of(view.definition()).problem()).as(view.definition()).isNull();
    }
    if (review.singleRowDml()) {
      assertThat(review.problem()).isNull();
    }
    return review;
  }

  /** A few edits leave much of the text valid, so they reach the rules as well as the parser. */
  @Property(tries = 20_000, seed = "5")
  void damagedQueries(@ForAll Random random) {
    List<String> words = new ArrayList<>(words(random));
    for (int edits = random.nextInt(4); edits >= 0 && words.size() > 4; edits--) {
      int at = random.nextInt(words.size() - 3);
      words.subList(at, at + random.nextInt(4)).clear();
      List<String> donor = words(random);
      int from = random.nextInt(donor.size() - 3);
      words.addAll(at, donor.subList(from, from + random.nextInt(4)));
    }
    reviewed(String.join(random.nextBoolean() ? " " : "\n", words));
  }

  private static List<String> words(Random random) {
    return Splitter.on(' ').splitToList(SEEDS.get(random.nextInt(SEEDS.size())));
  }

  @Property(tries = 1000, seed = "6")
  void anyCharacters(@ForAll String text) {
    reviewed(text);
    reviewed("SELECT " + text);
  }

  @Timeout(20)
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a FROM shop.orders WHERE a = 1# AND created = 1",
        "SELECT a FROM shop.orders WHERE a = 1# OR created = 1",
        "SELECT a# + a",
        "SELECT a#, SUM(b)",
        "SELECT * FROM t# UNION ALL SELECT * FROM t",
        "SELECT 1#; SELECT * FROM t",
        "SELECT 1#; CREATE TEMP FUNCTION f() LANGUAGE js AS 'x'; SELECT g(a)"
      })
  void longChainsParse(String startAndLink) {
    List<String> parts = Splitter.on('#').splitToList(startAndLink);
    assertThat(reviewed(parts.get(0) + parts.get(1).repeat(20_000)).problem()).isNull();
  }

  @Timeout(20)
  @Test
  void aFilterIsFollowedThroughCtesThatEachReadTheLastTwice() {
    StringBuilder sql = new StringBuilder("WITH c0 AS (SELECT created FROM shop.orders)");
    for (int i = 0; i < 5000; i++) {
      sql.append(
          ", c%d AS (SELECT created FROM c%d UNION ALL SELECT created FROM c%2$d)"
              .formatted(i + 1, i));
    }
    assertThat(reviewed(sql + " SELECT 1 FROM c5000 WHERE created > @t").scans())
        .map(scan -> scan.pruning(ShopTables.ORDERS))
        .containsExactly(TableScan.Pruning.PRUNED);
  }

  @Timeout(20)
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT #(#1#)",
        "SELECT #(SELECT #1#)",
        "SELECT #f(#1#)",
        "SELECT #NOT #a#",
        "SELECT #- #a#",
        "SELECT ##a#[0]",
        "SELECT 1 FROM #(#t#)",
        "SELECT 1 FROM #(SELECT * FROM #t#)",
        "SELECT 1 FROM ##t# TABLESAMPLE SYSTEM (1 PERCENT)",
        "FROM ##t# |> SELECT a",
        "DECLARE a #ARRAY<#INT64#>",
        "#BEGIN #SELECT 1#; END",
        "#CREATE PROCEDURE p() BEGIN #SELECT 1#; END"
      })
  void nestingHasALimit(String startOpenMiddleClose) {
    List<String> parts = Splitter.on('#').splitToList(startOpenMiddleClose);
    IntFunction<String> nested =
        depth ->
            parts.get(0) + parts.get(1).repeat(depth) + parts.get(2) + parts.get(3).repeat(depth);
    assertThat(reviewed(nested.apply(40)).problem()).isNull();
    assertThat(reviewed(nested.apply(20_000)).problem())
        .isEqualTo(new SqlReview.Problem(1, "Nested more than 100 levels deep."));
  }
}
