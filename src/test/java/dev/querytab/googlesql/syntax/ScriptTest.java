package dev.querytab.googlesql.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.googlesql.text.Lexer;
import dev.querytab.googlesql.text.QueryReader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  private static Script parse(String sql) {
    return Script.parse(sql, Lexer.split(sql));
  }

  private static QueryBody.Select select(String sql) {
    return (QueryBody.Select) ((Statement.Read) parse(sql).statements().get(0)).query().body();
  }

  private static String shape(Expr expr, String sql) {
    return expr instanceof Expr.Operation operation
        ? operation.operator()
            + operation.operands().stream().map(operand -> shape(operand, sql)).toList().toString()
        : sql.substring(expr.span().start(), expr.span().end());
  }

  static Stream<String> valid() {
    return """
        SELECT a, t.* EXCEPT (b) REPLACE (1 AS c), (s).*, FROM my-project-123.d.2026_t t;
        SELECT AS STRUCT x[SAFE_OFFSET(0)].y, ARRAY<STRUCT<a INT64, ARRAY<STRING>>>[], 1 << 2 >> 1
        SELECT DATE '2026-01-01', r'a' 'b', CAST(a AS NUMERIC(10, 2)), INTERVAL 1 + 1 DAY, @p, @@time_zone
        SELECT EXTRACT(WEEK(MONDAY) FROM ts AT TIME ZONE 'UTC'), WITH(a AS 1, a + 1), (name).UPPER()
        SELECT ARRAY_AGG(DISTINCT a IGNORE NULLS ORDER BY a DESC NULLS LAST LIMIT 1), ANY_VALUE(a HAVING MAX b) FROM t
        SELECT SUM(a) OVER (w ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM t QUALIFY a WINDOW w AS (ORDER BY a)
        SELECT a NOT LIKE ANY ('x', 'y'), a IS NOT DISTINCT FROM b, (a, b) IN ((1, 2)), ((SELECT 1) + 1)
        ((SELECT 1) UNION ALL (SELECT 2) ORDER BY 1) FULL OUTER UNION ALL BY NAME SELECT 3 LIMIT 1 OFFSET 2
        SELECT a FROM t GROUP BY GROUPING SETS ((a, b), ROLLUP (c), ()) HAVING GROUPING(a) = 0
        SELECT 1 FROM a JOIN b JOIN c ON TRUE ON TRUE, UNNEST(x) y WITH OFFSET, a.b[0].c
        SELECT 1 FROM t FOR SYSTEM_TIME AS OF @t PIVOT (SUM(a) s FOR q IN ('x' AS x, 'y')) p
        SELECT 1 FROM t UNPIVOT INCLUDE NULLS ((a, b) FOR q IN ((c, d) AS 'x', (e, f) 2))
        SELECT 1 FROM t MATCH_RECOGNIZE (ORDER BY a MEASURES MAX(a) AS m PATTERN (x+ (y | z){2}) DEFINE x AS a > 1)
        SELECT 1 FROM ML.PREDICT(MODEL `d.m`, TABLE d.t, STRUCT(1 AS k), top => 3)
        SELECT a FROM s.f(TABLE s.g(TABLE s.t))
        SELECT '\\\\d\\n\\x41\\101\\u00e9\\'', r'\\d', '‘ada’', `größe`, (a < b) = c, (a = b) IS TRUE -- it’s
        SELECT 1 FROM t LEFT JOIN t.items JOIN UNNEST(x) LEFT JOIN (SELECT AS STRUCT t.a)
        FROM t |> SET a = 1 |> DROP b |> RENAME c AS d |> AS u |> LEFT JOIN v USING (a) |> DISTINCT |> CALL f(1)
        (SELECT 1 a) AS s |> AGGREGATE SUM(a) DESC GROUP AND ORDER BY a AS b |> UNION ALL (SELECT 1), (FROM t)
        INSERT t (a) VALUES (DEFAULT), (1); INSERT INTO t (SELECT 1); UPDATE t x SET x.a = 1 FROM u WHERE TRUE
        MERGE t USING u ON a WHEN NOT MATCHED BY TARGET THEN INSERT (a) VALUES (1) WHEN MATCHED AND b THEN DELETE
        CREATE OR REPLACE TABLE t (a INT64 NOT NULL OPTIONS (description = 'x'), PRIMARY KEY (a) NOT ENFORCED) CLUSTER BY a
        CREATE MATERIALIZED VIEW IF NOT EXISTS v PARTITION BY d OPTIONS () AS (SELECT 1)
        CREATE TABLE FUNCTION f(t TABLE<a INT64>, b ANY TYPE) RETURNS TABLE<a INT64> AS SELECT a FROM t
        CREATE PROCEDURE p(INOUT a INT64) BEGIN SET (a, b) = (1, 2); EXCEPTION WHEN ERROR THEN RAISE; END
        DECLARE a, b INT64 DEFAULT 0; IF a THEN RETURN; ELSEIF b THEN CALL p(); ELSE ASSERT a AS 'x'; END IF
        again: LOOP WHILE a DO BREAK again; END WHILE; REPEAT SELECT 1; UNTIL a END REPEAT; END LOOP again
        FOR r IN (SELECT 1) DO CASE r.a WHEN 1 THEN EXECUTE IMMEDIATE 'x' INTO a USING 1 AS b; END CASE; END FOR
        BEGIN TRANSACTION; TRUNCATE TABLE t; COMMIT; DROP TABLE IF EXISTS t; GRANT `r` ON SCHEMA d TO 'user:a'
        ALTER TABLE t ADD COLUMN IF NOT EXISTS a STRING, ALTER COLUMN b DROP NOT NULL, SET OPTIONS (a = 1)
        EXPORT DATA OPTIONS (uri = 'x') AS SELECT 1; LOAD DATA INTO t FROM FILES (uris = ['x'])
        """
        .lines();
  }

  @ParameterizedTest
  @MethodSource("valid")
  void parsesAsWrittenAndMasked(String sql) {
    assertThat(parse(sql).failure()).isNull();
    assertThat(parse(new QueryReader(false).read(sql).keptText().get()).failure()).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-- nothing",
        "hello world",
        "SELECT",
        "SELECT FROM t",
        "SELECT a b c",
        "SELECT a,, b",
        "SELECT (1",
        "SELECT 1)",
        "SELECT 1x",
        "SELECT a FROM t WHERE",
        "SELECT 1 UNION SELECT 2",
        "SELECT 1 SELECT 2",
        "SELECT a::INT",
        "SELECT TOP 5 a FROM t",
        "SELECT 'a', 'b",
        "SELECT `a",
        "SELECT 1 /* open",
        "SELECT a FROM {{ ref('t') }}",
        "FROM t |> JUMP",
        "DELETE FROM t",
        "DROP the whole thing",
        "ALTER TABLE t somehow",
        "CREATE TABLE t what ever",
        "CREATE VIEW v",
        "CREATE FUNCTION f()",
        "SET 1 = 2",
        "IF a THEN SELECT 1;",
        "BEGIN SELECT 1; END IF",
        "END",
        "SELECT id FROM shop.orders WHERE name = ‘ada’",
        "SELECT id FROM shop.orders WHERE name = “ada”",
        "SELECT id FROM shop.orders WHERE name = 'it''s'",
        "SELECT größe FROM t",
        "SELECT a – 1 FROM t",
        "SELECT 'two\nlines'",
        "SELECT REGEXP_CONTAINS(a, '\\d+') FROM t",
        "SELECT `` FROM t",
        "SELECT *",
        "SELECT a WHERE b",
        "SELECT a FROM t WHERE 1 < a < 5",
        "SELECT a = b IS TRUE",
        "SELECT a FROM t JOIN u",
        "SELECT a FROM t LEFT JOIN `d.u` WHERE b",
        "SELECT a FROM t INNER OUTER JOIN u ON b",
        "SELECT 1 UNION ALL SELECT 2 UNION DISTINCT SELECT 3",
        "SELECT 1 EXCEPT ALL SELECT 2",
        "SELECT d - INTERVAL 7 DAYS FROM t",
        "SELECT CAST(a AS VARCHAR) FROM t"
      })
  void refusesWhatIsNotGoogleSql(String sql) {
    Script script = parse(sql);
    assertThat(script.failure()).isNotNull();
    assertThat(script.statements()).isEmpty();
  }

  @Test
  void aFailureSaysWhereAndWhyWithoutTheLiteral() {
    assertThat(parse("SELECT a FROM 'secret'").failure())
        .isEqualTo(new Script.Failure(14, "Expected a name but found a string."));
  }

  @Test
  void operatorsBindByPrecedenceAndChainsAreFlat() {
    String sql = "SELECT a OR NOT b = 1 + 2 * 3 - 4 AND c NOT BETWEEN 5 AND 6 AND d";
    assertThat(shape(select(sql).items().get(0).value(), sql))
        .isEqualTo(
            "OR[a, AND[NOT[EQUAL[b, ARITHMETIC[1, ARITHMETIC[2, 3], 4]]], NOT[BETWEEN[c, 5, 6]], d]]");
  }

  @Test
  void pipesFoldIntoOneSelectWhereTheyCan() {
    QueryBody.Select select =
        select("FROM t |> JOIN u ON a |> WHERE b |> AGGREGATE SUM(c) AS s GROUP BY d");
    assertThat(select.from()).map(Join::type).containsExactly(Join.Type.CROSS, Join.Type.INNER);
    assertThat(select.items()).map(Query.Item::name).containsExactly("d", "s");
    assertThat(select("FROM t |> LIMIT 1 |> WHERE b").from().get(0).source())
        .isInstanceOf(FromItem.Derived.class);
  }
}
