package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EqualsNullTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT 1 FROM t\nWHERE a = NULL"))
        .isEqualTo("2: The test of a with = NULL is never true.");
  }

  @Test
  void comparisonsWithNull() {
    flags(
        """
        SELECT IF(NULL <> a, 1, 0) FROM t
        SELECT 1 FROM t WHERE a NOT IN (1, NULL)
        SELECT CASE a WHEN NULL THEN 1 END FROM t
        """);
  }

  @Test
  void assignmentsAndProperTests() {
    passes(
        """
        SELECT 1 FROM t WHERE a IS NULL OR a IS NOT DISTINCT FROM NULL OR a = 'NULL'
        UPDATE t SET a = NULL WHERE TRUE
        SET a = NULL
        ALTER TABLE t SET OPTIONS (description = NULL)
        SELECT CASE a WHEN 1 THEN NULL ELSE NULL END FROM t
        """);
  }

  @Test
  void nullForNullChangesNothing() {
    passes(
        """
        SELECT CASE a WHEN NULL THEN NULL ELSE a + 1 END FROM t
        """);
  }
}
