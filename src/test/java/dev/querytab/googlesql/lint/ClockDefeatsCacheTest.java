package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClockDefeatsCacheTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT a FROM t\nWHERE ts > CURRENT_TIMESTAMP()"))
        .isEqualTo(
            "2: CURRENT_TIMESTAMP() keeps the result out of the cache, so every run is billed.");
  }

  @Test
  void whatWouldNotBeCachedAnyway() {
    passes(
        """
        SELECT CURRENT_DATE()
        INSERT u SELECT a, CURRENT_DATE FROM t
        SELECT a FROM `d.events_*` WHERE day = CURRENT_DATE()
        SELECT a FROM t WHERE day = CURRENT_DATE() AND RAND() < 0.1
        """);
  }
}
