package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class OrWithoutBracketsTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT 1 FROM t WHERE day = @d AND c = 'FR'\nOR c = 'DE'"))
        .isEqualTo(
            "2: Rows that pass this test of c skip the test of day, since the OR has no parentheses.");
  }

  @Test
  void onEitherSide() {
    flags(
        """
        SELECT 1 FROM t WHERE a > 5 OR a < -5 AND b = 1
        SELECT IF(b AND a = 1 OR a = 2 OR a = 3, 1, 0) FROM t
        """);
  }

  @Test
  void aSplitAtOneValueIsMeant() {
    for (String test :
        List.of("a > 5 OR a <= 5 AND b", "b AND a < @n OR a >= @n", "a > 5 OR a = 5 AND b > 1")) {
      assertThat(remarks(ShopTables.parsed("SELECT 1 FROM t WHERE " + test))).as(test).isEmpty();
    }
  }

  @Test
  void bracketedOrUnrelated() {
    passes(
        """
        SELECT 1 FROM t WHERE b AND (a = 1 OR a = 2)
        SELECT 1 FROM t WHERE (b AND a = 1) OR a = 2
        SELECT 1 FROM t WHERE a = 2 OR (a = 1 AND b)
        SELECT 1 FROM t WHERE c AND (a = 2 OR a = 1 AND b)
        SELECT 1 FROM t WHERE b AND a = 1 OR a = 2 AND c
        SELECT 1 FROM t WHERE a > 1 AND a < 5 OR a = 9
        SELECT 1 FROM t WHERE b AND a = 1 OR c
        """);
  }
}
