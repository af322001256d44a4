package dev.querytab.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class UnreachableWhenTest extends RuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT CASE WHEN a THEN b\nWHEN A THEN c END FROM t"))
        .isEqualTo(
            "2: An earlier WHEN has the same test and another result, so this one never applies.");
  }

  @Test
  void aRepeatedTest() {
    flagsAsWritten(
        """
        SELECT CASE a WHEN 1 THEN 'x' WHEN 2 THEN 'y' WHEN 1 THEN 'z' END FROM t
        SELECT CASE WHEN a>1 THEN 'x' WHEN a > /* again */ 1 THEN 'y' ELSE 'z' END FROM t
        """);
  }

  @Test
  void otherTestsOrTheSameResult() {
    passes(
        """
        SELECT CASE a WHEN 'x' THEN 1 WHEN 'X' THEN 2 WHEN 'x ' THEN 3 END FROM t
        SELECT CASE a WHEN 1 THEN 'x' WHEN 1 THEN 'x' END FROM t
        SELECT CASE WHEN RAND() < 0.5 THEN 'x' WHEN RAND() < 0.5 THEN 'y' END FROM t
        SELECT CASE WHEN a THEN b ELSE a END FROM t
        """);
  }
}
