package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SingleRowDmlTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t (a, b) VALUES (1, CURRENT_TIMESTAMP())",
        "UPDATE t SET a = a + 1 WHERE id = ?",
        "DELETE t WHERE day = '2026-01-01' AND @id = id",
        "MERGE t USING (SELECT @id AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT ROW"
      })
  void oneRow(String sql) {
    assertThat(ShopTables.parsed(sql).singleRowDml()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT t VALUES (1), (2)",
        "INSERT t SELECT * FROM u WHERE id = 1",
        "DELETE t WHERE TRUE",
        "DELETE t WHERE id = 1 OR id > 5",
        "DELETE t WHERE order_date = '?'",
        "DELETE t WHERE placed = '2026-01-01'",
        "DELETE t WHERE DATE(ts) = @d",
        "DELETE t WHERE active = FALSE",
        "UPDATE t SET a = u.a FROM u WHERE t.id = u.id AND u.kind = 1",
        "MERGE t USING u ON t.id = u.id WHEN MATCHED THEN DELETE",
        "MERGE t USING (SELECT 1 AS id) s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE",
        "DELETE t WHERE id = 1; SELECT 1"
      })
  void manyRowsOrUnknown(String sql) {
    assertThat(ShopTables.parsed(sql).singleRowDml()).isFalse();
  }
}
