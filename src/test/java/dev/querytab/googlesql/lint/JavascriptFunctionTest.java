package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JavascriptFunctionTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(
            said(
                "CREATE TEMP FUNCTION f(a STRING) RETURNS STRING LANGUAGE js AS 'return a'; SELECT F(a) FROM t"))
        .isEqualTo("1: The function f runs in JavaScript, which is slower than SQL.");
  }

  @Test
  void aStoredFunction() {
    flags(
        """
        CREATE FUNCTION d.f() RETURNS INT64 DETERMINISTIC LANGUAGE JS OPTIONS (library = ['x']) AS 'return 1'
        """);
  }

  @Test
  void unusedOrInSql() {
    passes(
        """
        CREATE TEMP FUNCTION f(a STRING) RETURNS STRING LANGUAGE js AS 'return a'; SELECT a FROM t
        CREATE TEMP FUNCTION f(js STRING) AS (js); SELECT f('LANGUAGE js')
        """);
  }
}
