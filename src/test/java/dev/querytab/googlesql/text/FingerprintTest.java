package dev.querytab.googlesql.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintTest {
  private static String normal(String sql) {
    return QueryShape.of(sql.replace("\\n", "\n")).normalized();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          SELECT a FROM d.t ~ /* x */ select  A -- y\\n # z\\n from d.t;
          SELECT a, b FROM d.t ~ SELECT a,b, FROM d.t
          SELECT f(x), sum (y) FROM d.t ~ SELECT F(x), SUM(y) FROM d.t
          SELECT 1, 'a', TRUE ~ SELECT -2.5e-3, r\"""b'c\""", false
          SELECT 0x1F, b'x', .5 ~ SELECT 7, "it\\"s", 1.
          SELECT 'a' 'b' ~ SELECT 'c'
          SELECT a FROM d.t WHERE x = 1 LIMIT 5 ~ SELECT a FROM d.t WHERE x=-1 LIMIT 50
          SELECT a FROM d.t WHERE x <> 1 ~ SELECT a FROM d.t WHERE x != 2
          SELECT a FROM d.t WHERE x IN (1) ~ SELECT a FROM d.t WHERE x IN (1, -2, NULL, 4)
          SELECT a FROM d.t WHERE x IN (@p1) ~ SELECT a FROM d.t WHERE x IN (@p1, @p2)
          SELECT 1 WHERE d IN (DATE '2026-01-01') ~ SELECT 1 WHERE d IN (DATE '2026-01-02', date '2026-01-03')
          SELECT 1 WHERE (a, b) IN ((1, 2)) ~ SELECT 1 WHERE (a, b) IN ((1, 2), (3, 4), (5, 6))
          SELECT [1] ~ SELECT []
          SELECT * FROM UNNEST([STRUCT(1 AS a)]) ~ SELECT * FROM UNNEST([STRUCT(1 AS a), STRUCT(2 AS a)])
          INSERT d.t (a, b) VALUES (1, 'x') ~ insert d.t (a, b) values (2, NULL), (3, 'z'), (-4, 'w');
          SELECT a FROM `p-1.d.t` ~ SELECT `a` FROM `p-1`.`d`.`t`
          SELECT a FROM `my-project-123.d.t` ~ SELECT a FROM my-project-123.d.t
          SELECT a FROM `p-1.e2e.2024_t` ~ SELECT a FROM p-1 . e2e . 2024_t
          SELECT a FROM `p-1.e2e.t` ~ SELECT a FROM p-1.e2e.t
          SELECT `p.d.f`(t.`a`) FROM t ~ SELECT p.d.f(t.a) FROM `t`
          SELECT a FROM d.events_20260101 ~ SELECT a FROM `d.events_20251231`
          SELECT events_20260101.a FROM d.events_20260101 ~ SELECT events_20260102.a FROM d.events_20260102
          SELECT a FROM `d.events_202601*` ~ SELECT a FROM d.events_2025*
          SELECT a FROM `d.t$20260101` ~ SELECT a FROM `d.t$20260202`
          SELECT a FROM [p:d.t@1700000000000-1700000001000] ~ SELECT a FROM [p:d.t@1700000002000-1700000003000]
          SELECT a FROM d.o__dbt_tmp ~ SELECT a FROM d.o__dbt_tmp101530123456
          SELECT a FROM `p._script0a1b2c3d4e5f.t` ~ SELECT a FROM `p._scriptffeeddccbb99.t`
          SELECT a FROM d.tmp_1783706400 ~ SELECT a FROM d.tmp_1783709999
          DROP TABLE IF EXISTS d.temp_9f8e7d6c_1a2b_4c3d_8e7f_0a1b2c3d4e5f ~ DROP TABLE IF EXISTS d.temp_00000000_1111_4222_8333_444455556666
          WITH Recent AS (SELECT 1) SELECT * FROM Recent ~ with recent as (select 2) select * from RECENT
          SELECT EXTRACT(DAY FROM Placed) FROM d.t ~ SELECT extract(day from placed) FROM d.t
          SELECT a IS DISTINCT FROM B FROM d.t ~ SELECT a IS DISTINCT FROM b FROM d.t
          SELECT CAST(a AS ARRAY<STRUCT<b INT64>>) ~ SELECT cast(a as array < struct < b int64 > >)
          SELECT a FROM d.t ORDER BY 1 LIMIT 2 ~ SELECT a FROM d.t ORDER BY 1 LIMIT 3
          EXECUTE IMMEDIATE 'SELECT 1 FROM d.t' ~ EXECUTE IMMEDIATE "select 2 from d.t"
          EXECUTE IMMEDIATE CONCAT("SELECT a FROM d.t WHERE e = '", 'ann', "'") ~ EXECUTE IMMEDIATE CONCAT("select a from d.t where e = '", 'bo', "'")
          EXECUTE IMMEDIATE 'SELECT a FROM d.t WHERE e = ?' USING 'ann' || x ~ EXECUTE IMMEDIATE 'SELECT a FROM d.t WHERE e = ?' USING 'bo' || x
          DECLARE x DEFAULT 'ann'; EXECUTE IMMEDIATE 'SELECT ' || x ~ DECLARE x DEFAULT 'bo'; EXECUTE IMMEDIATE 'SELECT ' || x
          SELECT a FROM `p-1.dbt_cloud_pr_7_311.orders` ~ SELECT a FROM `p-1.dbt_cloud_pr_7_312.orders`
          SELECT a FROM ci_88_marts.orders ~ SELECT a FROM ci_1024_marts.orders
          SELECT a FROM backup_20261201.orders ~ SELECT a FROM backup_20261202.orders
          SELECT a FROM `tmp.9f8e7d6c-1a2b-4c3d-8e7f-0a1b2c3d4e5f` ~ SELECT a FROM `tmp.00000000-1111-4222-8333-444455556666`
          SELECT a FROM d.load_9f8e7d6c1a2b ~ SELECT a FROM d.load_0a1b2c3d4e5f
          SELECT a FROM looker.LC_6UOKF1588093562367_orders ~ SELECT a FROM looker.LC_Z1XBA1588099999999_orders
          SELECT a AS events_20261201 FROM d.t ORDER BY events_20261201 ~ SELECT a AS events_20261202 FROM d.t ORDER BY events_20261202
          SELECT events_20261201.a FROM d.t AS events_20261201 ~ SELECT events_20261202.a FROM d.t AS events_20261202
          WITH d_20261201 AS (SELECT 1) SELECT * FROM d_20261201 ~ WITH d_20261202 AS (SELECT 1) SELECT * FROM d_20261202
          DROP TABLE staging_table_temp_k9p34y6n3wd ~ DROP TABLE staging_table_temp_43dvyrkttnj
          DROP TABLE d.load_k9p34y6n3wd ~ DROP TABLE d.load_8iq9y7jzb6c
          DROP TABLE d.tmp_orders_48213 ~ DROP TABLE d.tmp_orders_90177
          DROP TABLE d.t_1796000000 ~ DROP TABLE d.t_1796000999123456
          DROP TABLE d.t_20261201123045123 ~ DROP TABLE d.t_20261202T010203Z
          DROP TABLE d.t_2026_12_01_12_30_45_123456 ~ DROP TABLE d.t_2026_12_02_01_02_03_000001
          DROP TABLE d.stg_20261201_123045 ~ DROP TABLE d.stg_20261202_010203
          SELECT a FROM [p:d.t] // for Ann ~ SELECT a FROM [p:d.t]
          """)
  void runsOfOneQueryShareAForm(String first, String second) {
    assertThat(normal(second)).isEqualTo(normal(first));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          SELECT a FROM d.t ~ SELECT b FROM d.t
          SELECT a FROM d.t ~ SELECT a FROM d.T
          SELECT a FROM t ~ SELECT a FROM T
          SELECT a FROM d.t, D.u ~ SELECT a FROM d.t, d.u
          SELECT a FROM (d.t JOIN d.u ON x), d.V ~ SELECT a FROM (d.t JOIN d.u ON x), d.v
          SELECT a FROM (D.t JOIN d.u ON x) ~ SELECT a FROM (d.t JOIN d.u ON x)
          UPDATE d.T SET a = 1 ~ UPDATE d.t SET a = 1
          DELETE d.T WHERE true ~ DELETE d.t WHERE true
          MERGE d.t USING d.S ON x ~ MERGE d.t USING d.s ON x
          CREATE TABLE IF NOT EXISTS d.T (a INT64) ~ CREATE TABLE IF NOT EXISTS d.t (a INT64)
          SELECT a FROM shop-1.d.t ~ SELECT a FROM shop-2.d.t
          SELECT a FROM [shop:d.t] ~ SELECT a FROM [shop:d.T]
          SELECT a FROM d.orders_v1 ~ SELECT a FROM d.orders_v2
          SELECT a FROM tmp.orders_v2 ~ SELECT a FROM tmp.orders_v3
          SELECT a FROM tmp.mytable1 ~ SELECT a FROM tmp.mytable2
          SELECT a FROM tmp.ordersv2 ~ SELECT a FROM tmp.ordersv3
          SELECT a FROM tmp.step_1 ~ SELECT a FROM tmp.step_2
          SELECT a FROM tmp.last30days ~ SELECT a FROM tmp.last90days
          SELECT a FROM d.plan_fy2026q1 ~ SELECT a FROM d.plan_fy2026q2
          SELECT a FROM analytics_123456789.t ~ SELECT a FROM analytics_123456780.t
          SELECT a FROM d.tenant_9f8e7d6c1a2b ~ SELECT a FROM d.tenant_0a1b2c3d4e5f
          SELECT a FROM `shop-9f8e7d6c.d.t` ~ SELECT a FROM `shop-0a1b2c3d.d.t`
          SELECT sales_202601 FROM d.t ~ SELECT sales_202602 FROM d.t
          SELECT a FROM d.t WHERE `a b` = `c d` ~ SELECT a FROM d.t WHERE `a b` = `e f`
          EXECUTE IMMEDIATE CONCAT('SELECT a FROM s.small WHERE d = ', x) ~ EXECUTE IMMEDIATE CONCAT('DELETE FROM s.huge WHERE d < ', x)
          EXECUTE IMMEDIATE 'SELECT ' || x || ' FROM s.small' ~ EXECUTE IMMEDIATE 'SELECT ' || x || ' FROM s.huge'
          EXECUTE IMMEDIATE (SELECT FORMAT('SELECT %s FROM s.small', x)) ~ EXECUTE IMMEDIATE (SELECT FORMAT('SELECT %s FROM s.huge', x))
          DECLARE q DEFAULT 'SELECT a FROM s.small'; EXECUTE IMMEDIATE q ~ DECLARE q DEFAULT 'SELECT a FROM s.huge'; EXECUTE IMMEDIATE q
          SET q = 'SELECT a '; SET q = q || 'FROM s.small'; EXECUTE IMMEDIATE q ~ SET q = 'SELECT a '; SET q = q || 'FROM s.huge'; EXECUTE IMMEDIATE q
          SELECT a FROM d.sales_2025 ~ SELECT a FROM d.sales_2026
          SELECT a FROM d.customer_12345678 ~ SELECT a FROM d.customer_12345679
          SELECT a FROM tenant_9f8e7d6c1a2b.t ~ SELECT a FROM tenant_0a1b2c3d4e5f.t
          SELECT a FROM d.a__dbt_tmp ~ SELECT a FROM d.b__dbt_tmp
          SELECT a FROM d.events_20260101 ~ SELECT a FROM `d.events_*`
          SELECT col1 FROM d.t ~ SELECT col2 FROM d.t
          SELECT a - 1 FROM d.t ~ SELECT a + 1 FROM d.t
          SELECT a, b FROM d.t GROUP BY 1 ~ SELECT a, b FROM d.t GROUP BY 2
          SELECT a, b FROM d.t ORDER BY 1, 2 DESC ~ SELECT a, b FROM d.t ORDER BY 2, 1 DESC
          SELECT 1 WHERE a IS TRUE ~ SELECT 1 WHERE a IS FALSE
          SELECT 1 WHERE a IS NULL ~ SELECT 1 WHERE a IS NOT NULL
          SELECT 1 WHERE a IN (1, 2) ~ SELECT 1 WHERE a IN (1, b)
          SELECT 1 WHERE a IN (SELECT 1, 1) ~ SELECT 1 WHERE a IN (SELECT 1)
          SELECT f(1) ~ SELECT f(1, 2)
          SELECT * FROM EXTERNAL_QUERY('us.prod', 'SELECT 1') ~ SELECT * FROM EXTERNAL_QUERY('us.stage', 'SELECT 1')
          SELECT * FROM EXTERNAL_QUERY('c', 'SELECT 1 FROM "orders"') ~ SELECT * FROM EXTERNAL_QUERY('c', 'SELECT 1 FROM "users"')
          SELECT 1 ~ SELECT 1, 2
          SELECT `a b` FROM d.t ~ SELECT a b FROM d.t
          SELECT a FROM d.t WHERE x = '--' AND y = 1 ~ SELECT a FROM d.t WHERE x = '--' AND z = 1
          SELECT * FROM EXTERNAL_QUERY('c', 'SELECT a FROM t') ~ SELECT * FROM EXTERNAL_QUERY('c', 'SELECT b FROM u')
          """)
  void differentQueriesDoNot(String first, String second) {
    assertThat(normal(second)).isNotEqualTo(normal(first));
    QueryReader reader = new QueryReader(false);
    assertThat(reader.read(second).fingerprint()).isNotEqualTo(reader.read(first).fingerprint());
  }

  /** Dataform's suffix: eleven characters of base 36. A few happen to read like a word. */
  @Test
  void nearlyEveryRandomSuffixIsRecognized() {
    Random random = new Random(1);
    long missed =
        Stream.generate(() -> Long.toString(random.nextLong(1L << 52, 1L << 56), 36))
            .limit(2000)
            .filter(suffix -> !normal("DROP TABLE d.t_temp_" + suffix).endsWith("_{id}`"))
            .count();
    assertThat(missed).isLessThan(40);
  }

  /** Stores hold fingerprints, so a change here needs a migration. */
  @Test
  void theFormAndItsHashAreFixed() {
    QueryShape shape =
        QueryShape.of(
            "select Count(*), o.Id from shop-1.sales.Orders_20260101 o where k in (1,2) group by 2");
    assertThat(shape.normalized())
        .isEqualTo(
            "SELECT COUNT(*), o.id FROM `shop-1.sales.Orders_{date}` o WHERE k IN (?) GROUP BY 2");
    // The first eight bytes of that text's SHA-256, last byte first.
    assertThat(shape.fingerprint()).hasToString("575f1bdb6e218301");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select * from `p.marts.orders` limit 5                       | SELECT * FROM marts.orders
          WITH r AS (SELECT 1 FROM p.raw.events_20260101) SELECT * FROM r | SELECT * FROM raw.events_{date}
          SELECT o.Day, SUM(f(a, b)) AS total, 3 FROM marts.orders o    | SELECT day, total, … FROM marts.orders
          merge into marts.orders t using raw.orders s on true         | MERGE marts.orders
          CREATE OR REPLACE TABLE marts.daily AS SELECT 1 FROM raw.x   | CREATE marts.daily
          DECLARE x INT64; DELETE FROM marts.orders WHERE true         | Script marts.orders
          SELECT 'secret';                                             | SELECT …
          """)
  void aQueryIsNamedByItsVerbAndMainTable(String sql, String name) {
    assertThat(QueryShape.of(sql).name()).isEqualTo(name);
  }

  @Provide
  Arbitrary<String> sqlLikeText() {
    Arbitrary<String> pieces =
        Arbitraries.of(
            "SELECT",
            "FROM",
            "IN",
            "VALUES",
            "JOIN",
            "BY",
            "ORDER",
            "AS",
            "WITH",
            "IMMEDIATE",
            "TABLE",
            "WHEN",
            "MATCHED",
            "(",
            ")",
            "[",
            "]",
            ",",
            ";",
            ".",
            "`",
            "``",
            "'",
            "\"",
            "'''",
            "\\",
            "--",
            "/*",
            "*/",
            "#",
            "\n",
            " ",
            " ",
            "-",
            "*",
            "$",
            ":",
            "@",
            "?",
            "1",
            "1e",
            "20260101",
            "r",
            "t",
            "é",
            "‘",
            "//",
            "=",
            "CONCAT",
            "\uD83D",
            "\0");
    return pieces.list().ofMaxSize(30).map(list -> String.join("", list));
  }

  @Property(tries = 20_000, seed = "1")
  void anyTextHasAFingerprintThatACommentDoesNotChange(@ForAll("sqlLikeText") String text) {
    assertThat(QueryShape.of("/* run 7 */\n " + text)).isEqualTo(QueryShape.of(text));
  }

  @Property(tries = 20_000, seed = "2")
  void rememberingOneTextNeverChangesTheFactsOfAnother(@ForAll("sqlLikeText") String text) {
    QueryReader reader = new QueryReader(false);
    String start = "SELECT 1 FROM t";
    reader.read(start + text);
    String other = start + text.replace('1', '2').replace('é', 'e');
    QueryFacts facts = reader.read(other);
    assertThat(facts.fingerprint()).isEqualTo(QueryShape.of(other).fingerprint());
    assertThat(facts.keptTextHash()).isEqualTo(Fingerprint.hash(facts.keptText().get()));
  }

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.of(
            "orders",
            "tmp",
            "stg",
            "_",
            "_",
            ".",
            "t",
            "0",
            "7",
            "$",
            "anon",
            "bqdf",
            "LR",
            "script",
            "dbt",
            "qzx",
            "kj",
            "abab",
            "abababab",
            "p12.")
        .list()
        .ofMaxSize(8)
        .map(pieces -> String.join("", pieces));
  }

  @Property(tries = 10_000, seed = "3")
  void aNameThatIsSparedThePatternsWouldMatchNone(@ForAll("names") String name) {
    assertThat(TableNames.generalize(name))
        .isEqualTo(GeneratedNames.generalize(TableNames.withoutKnownParts(name)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"(", "[1,", "IN (", "a.", "FROM a-", "'a' ", "/*", "`", "VALUES (1),", "-- 'a\n"})
  void deepOrLongTextNeedsNoStack(String piece) {
    assertThat(new QueryReader(false).read(piece.repeat(200_000)).fingerprint().toString())
        .hasSize(16);
  }
}
