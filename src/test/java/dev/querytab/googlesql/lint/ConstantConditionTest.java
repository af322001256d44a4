package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConstantConditionTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT 1 FROM a JOIN b\nON a.id = a.id"))
        .isEqualTo("2: a.id is compared with itself.");
  }

  @Test
  void alwaysOrNeverTrue() {
    flagsAsWritten(
        """
        SELECT 1 FROM t WHERE a IS NULL OR a != 213 OR a <> 10
        SELECT 1 FROM t WHERE a = 'x' AND b AND a = 'y'
        SELECT 1 FROM t WHERE a BETWEEN 10 AND 9.5
        SELECT 1 FROM t WHERE d BETWEEN '2026-02-01' AND DATE '2026-01-31'
        """);
  }

  @Test
  void conditionsThatDependOnTheRow() {
    passes(
        """
        SELECT 1 FROM t WHERE a != 1 AND a != 2 AND (b = 1 OR b = 2)
        SELECT 1 FROM t, u WHERE t.a = 1 AND u.a = 2 AND t.b = u.b
        SELECT 1 FROM t WHERE a = 1 AND a = 1.0 AND b = 'x' AND b = "x"
        SELECT 1 FROM t WHERE a BETWEEN 9 AND 10 AND country = country
        UPDATE t x SET x.a = x.a WHERE TRUE
        """);
  }
}
