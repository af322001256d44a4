package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.googlesql.lint.TableScan.Pruning;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableScanTest {
  private static String filters(TableScan scan) {
    return scan.filters().stream()
        .map(
            filter ->
                filter.column()
                    + " "
                    + filter.kind()
                    + (filter.prunes() ? " prunes" : "")
                    + (filter.literal() ? " literal" : ""))
        .collect(Collectors.joining(", "));
  }

  private static TableScan first(String sql) {
    return ShopTables.parsed(sql).scans().get(0);
  }

  @Test
  void onlyRealTablesThatAreReadHaveScans() {
    String sql =
        """
        CREATE TEMP TABLE scratch AS SELECT id FROM my-project-123.shop.orders;
        INSERT shop.archive
        WITH used AS (SELECT * FROM `shop`.`customers`), unused AS (SELECT * FROM shop.never)
        SELECT 1 FROM used AS u, u.addresses, UNNEST([1]), scratch, shop.INFORMATION_SCHEMA.TABLES
        WHERE EXISTS (SELECT 1 FROM u.phones);
        MERGE shop.stock USING shop.deliveries ON FALSE WHEN NOT MATCHED THEN INSERT ROW
        """;
    assertThat(ShopTables.parsed(sql).scans())
        .map(scan -> scan.line() + " " + scan.table())
        .containsExactly(
            "1 my-project-123.shop.orders",
            "3 shop.customers",
            "6 shop.stock",
            "6 shop.deliveries");
  }

  @Test
  void aCteHidesATableOnlyOnceItIsDefined() {
    assertThat(ShopTables.parsed("WITH t AS (SELECT a FROM t) SELECT a FROM T").scans()).hasSize(1);
    assertThat(
            ShopTables.parsed(
                    "WITH RECURSIVE t AS (SELECT 1 UNION ALL SELECT 1 FROM t) SELECT 1 FROM t")
                .scans())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          A = 'x' AND (b > @low AND 5 >= t.c); a EQUALS prunes literal, b AT_LEAST prunes, c AT_MOST prunes literal
          a IN (1, 2) OR a = 3; a EQUALS prunes literal
          a BETWEEN DATE '2026-01-01' AND CURRENT_DATE; a AT_LEAST prunes literal
          DATE_TRUNC(DATE(a), MONTH) = '?'; a EQUALS prunes literal
          a > CURRENT_DATE() - INTERVAL ? DAY; a AT_LEAST prunes literal
          a > ?; a AT_LEAST prunes
          DATE_DIFF(CURRENT_DATE(), a, DAY) < 7; a AT_LEAST prunes literal
          EXTRACT(MONTH FROM a) = 3; a EQUALS literal
          a = (SELECT MAX(a) FROM u); a EQUALS
          a = b; ""
          a.field = 1; ""
          a = 1 OR b = 2; ""
          NOT a = 1; ""
          """)
  void readsTheTermsOfWhere(String where, String expected) {
    assertThat(filters(first("SELECT x FROM t WHERE " + where))).isEqualTo(expected);
  }

  @Test
  void aVariableIsAConstantButAnotherFunctionsParameterIsNot() {
    assertThat(filters(first("DECLARE since DATE; SELECT x FROM t WHERE d >= since")))
        .isEqualTo("d AT_LEAST prunes");
    assertThat(
            filters(
                first(
                    "CREATE TEMP FUNCTION f(since DATE) AS (1); SELECT x FROM t WHERE d >= since")))
        .isEmpty();
  }

  @Test
  void aBareColumnInAJoinNeedsALayout() {
    SqlReview review =
        ShopTables.parsed(
            "SELECT 1 FROM shop.orders JOIN other USING (id) WHERE created > '2026-01-01'");
    assertThat(review.scans())
        .allMatch(scan -> scan.filters().isEmpty() && !scan.certain())
        .hasSize(2);
    assertThat(review.scans(ShopTables.LAYOUTS))
        .map(TableScanTest::filters)
        .containsExactly("created AT_LEAST prunes literal", "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PRUNED; WITH o AS (SELECT * FROM shop.orders) SELECT id FROM o WHERE created > @t
          PRUNED; SELECT n FROM (SELECT DATE(created) AS d, COUNT(*) n FROM shop.orders GROUP BY d) WHERE d = @d
          PRUNED; SELECT 1 FROM (SELECT a FROM t UNION ALL SELECT created FROM shop.orders) WHERE a > @t
          PRUNED; FROM shop.orders |> EXTEND 1 AS one |> WHERE created > @t |> SELECT id
          PRUNED; SELECT 1 FROM t LEFT JOIN shop.orders o ON o.id = t.id AND o.created > @t
          PRUNED; SELECT id FROM shop.orders WHERE created >= a_script_variable
          PRUNED; MERGE shop.orders o USING t ON o.id = t.id AND o.created > @t WHEN MATCHED THEN DELETE
          UNSURE; SELECT 1 FROM shop.orders o LEFT JOIN t ON o.id = t.id AND o.created > @t
          UNSURE; SELECT 1 FROM shop.orders o JOIN t ON o.created = t.day
          UNSURE; SELECT 1 FROM shop.orders JOIN t USING (created)
          UNSURE; SELECT 1 FROM (SELECT created FROM shop.orders LIMIT 5) WHERE created > @t
          UNSURE; SELECT 1 FROM (SELECT created, RANK() OVER (ORDER BY id) FROM shop.orders) WHERE created > @t
          UNSURE; SELECT 1 FROM (SELECT MAX(created) AS created FROM shop.orders) WHERE created > @t
          UNSURE; WITH o AS (SELECT * FROM shop.orders) SELECT 1 FROM o a, o b WHERE a.created > @t
          UNSURE; SELECT DATE(created) AS d FROM shop.orders GROUP BY d HAVING d > @d
          UNSURE; SELECT id FROM shop.orders o WHERE EXISTS (SELECT 1 FROM t WHERE t.day = o.created)
          UNSURE; SELECT id FROM shop.orders WHERE @t IS NULL OR created > @t
          UNSURE; CREATE VIEW v AS SELECT * FROM shop.orders
          UNSURE; SELECT * FROM ML.PREDICT(MODEL m, TABLE shop.orders) WHERE created > @t
          UNSURE; MERGE shop.orders o USING t ON o.id = t.id WHEN MATCHED AND o.created > @t THEN DELETE
          DEFEATED; SELECT id FROM (SELECT * FROM shop.orders) WHERE EXTRACT(HOUR FROM created) = 1
          MISSING; SELECT 1 FROM (SELECT shipped AS created FROM shop.orders) WHERE created > @t
          MISSING; SELECT 1 FROM shop.orders o JOIN t ON o.id = t.id WHERE t.created > @t
          """)
  void followsConditionsToTheTable(Pruning expected, String sql) {
    assertThat(ShopTables.parsed(sql).scans(ShopTables.LAYOUTS))
        .filteredOn(scan -> scan.table().equals("shop.orders"))
        .map(scan -> scan.pruning(ShopTables.ORDERS))
        .containsExactly(expected);
  }

  @Test
  void eitherPseudocolumnPrunesByIngestionTime() {
    assertThat(
            first("SELECT text FROM shop.logs WHERE _PARTITIONDATE = @d").pruning(ShopTables.LOGS))
        .isEqualTo(Pruning.PRUNED);
  }
}
