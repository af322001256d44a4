package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LegacySqlTest extends SqlRuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT a\nFROM [acme-1:shop.orders]"))
        .isEqualTo("2: The query is legacy SQL: it uses a table name in square brackets.");
  }

  @Test
  void everySignEvenMasked() {
    assertThat(
            List.of(
                "SELECT a FROM [acme-1:shop.orders_20260101]",
                "SELECT a FROM TABLE_DATE_RANGE([d.t_], TIMESTAMP('2026-01-01'), CURRENT_TIMESTAMP())",
                "SELECT a FROM d.t GROUP EACH BY a"))
        .allSatisfy(
            sql -> {
              assertThat(remarks(SqlReview.of(ShopTables.masked(sql)))).hasSize(1);
              assertThat(SqlReview.of(sql).problem()).isNotNull();
            });
  }

  @Test
  void thePrefixIsACommentAndSoIsSeenOnlyAsWritten() {
    assertThat(said("#legacySQL\nSELECT 1"))
        .isEqualTo("1: The query is legacy SQL: it uses the #legacySQL prefix.");
  }

  @Test
  void googleSqlThatLooksLikeIt() {
    passes(
        """
        SELECT [t.a] FROM t
        SELECT 'FROM [acme:shop.orders]' -- JOIN EACH
        SELECT 1 #legacySQL
        SELECT table_query FROM t
        """);
  }
}
