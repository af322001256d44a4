package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RegexpForLikeTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT 1 FROM t WHERE REGEXP_CONTAINS(a, '.*cart.*')"))
        .isEqualTo("1: REGEXP_CONTAINS looks for plain text in a, which LIKE does faster.");
  }

  @Test
  void plainTextUnlessMasked() {
    expect(
        """
        SELECT 1 FROM t WHERE REGEXP_CONTAINS(a, r'^cart/')
        SELECT 1 FROM t WHERE REGEXP_CONTAINS(a, 'cart')
        """,
        1,
        0);
  }

  @Test
  void realPatterns() {
    passes(
        """
        SELECT 1 FROM t WHERE REGEXP_CONTAINS(a, 'a|b')
        SELECT 1 FROM t WHERE REGEXP_CONTAINS(a, '(?i)cart')
        SELECT 1 FROM t WHERE REGEXP_CONTAINS(a, r'\\d')
        SELECT 1 FROM t WHERE REGEXP_CONTAINS(a, 'a.b')
        SELECT 1 FROM t WHERE REGEXP_CONTAINS(a, @pattern)
        SELECT 1 FROM t WHERE REGEXP_CONTAINS(a, b)
        """);
  }
}
