package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RepeatedProbeTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(
            said(
                "SET a = (SELECT MIN(day) FROM `p-1.s.ev`);\nSET b = (SELECT MAX(day) FROM `p-1.s.ev`)"))
        .isEqualTo(
            "2: An earlier statement read day of p-1.s.ev, and this one is billed for it again.");
  }

  @Test
  void theSameColumnOfTheSameRows() {
    flags(
        """
        DECLARE a DEFAULT (SELECT MIN(d) FROM t); DECLARE n INT64; DECLARE b DEFAULT (SELECT MAX(d) + 1 FROM t)
        CREATE PROCEDURE p() BEGIN SET a = (SELECT MIN(d) FROM t WHERE ok); SET b = (SELECT MAX(d) FROM t WHERE OK); END
        """);
    flagsAsWritten(
        """
        SET a = (SELECT MIN(d) FROM t WHERE k = 1); SET b = (SELECT MAX(d) FROM t WHERE k = 1)
        """);
  }

  @Test
  void otherRowsColumnsOrMoments() {
    passes(
        """
        SET a = (SELECT MIN(d) FROM t); SET b = (SELECT MAX(e) FROM t)
        SET a = (SELECT MIN(d) FROM t WHERE k = 1); SET b = (SELECT MAX(d) FROM t WHERE k = 2)
        SET a = (SELECT MAX(d) FROM t); DELETE t WHERE k = 1; SET b = (SELECT MAX(d) FROM t)
        SET a = (SELECT MIN(d) FROM t) - (SELECT MAX(d) FROM t)
        SET a = (SELECT COUNT(*) FROM t); SET b = (SELECT COUNT(*) FROM t)
        DECLARE a DEFAULT (SELECT AVG(d) FROM t); SET b = (SELECT MAX(d - a) FROM t)
        IF c THEN SET a = (SELECT MIN(d) FROM t); ELSE SET a = (SELECT MAX(d) FROM t); END IF
        """);
  }
}
