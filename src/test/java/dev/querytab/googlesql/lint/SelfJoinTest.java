package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SelfJoinTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT 1 FROM t a\nJOIN t b USING (id)"))
        .isEqualTo("2: t is joined to itself.");
  }

  @Test
  void rowsOfOneKeyCompared() {
    flags(
        """
        SELECT 1 FROM t a LEFT JOIN t b ON a.id = b.id AND a.n = b.n + 1
        SELECT 1 FROM t a, t b WHERE b.id = a.id
        """);
  }

  @Test
  void joinsThatNoWindowReplaces() {
    passes(
        """
        SELECT 1 FROM staff a JOIN staff b ON a.manager_id = b.id
        SELECT 1 FROM d.t a JOIN e.t b USING (id)
        SELECT 1 FROM t a JOIN t b FOR SYSTEM_TIME AS OF @t USING (id)
        SELECT 1 FROM trips JOIN places a ON a.id = origin JOIN places b ON b.id = destination
        SELECT a FROM t UNION ALL SELECT a FROM t
        """);
  }
}
