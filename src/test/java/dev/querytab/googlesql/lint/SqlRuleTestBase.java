package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** Checks the rule that the test class is named after. */
abstract class SqlRuleTestBase {
  List<Remark> remarks(SqlReview review) {
    return review.remarks(ShopTables.LAYOUTS).stream()
        .filter(
            remark ->
                getClass()
                    .getSimpleName()
                    .equals(remark.rule().getClass().getSimpleName() + "Test"))
        .toList();
  }

  /** The one remark, as "line: message". */
  String said(String sql) {
    List<Remark> remarks = remarks(SqlReview.of(sql));
    assertThat(remarks).as(sql).hasSize(1);
    return remarks.get(0).line() + ": " + remarks.get(0).message();
  }

  /** Each line is a query with one remark, as written and masked. */
  void flags(String queries) {
    expect(queries, 1, 1);
  }

  /** Each line is a query with no remark, as written or masked. */
  void passes(String queries) {
    expect(queries, 0, 0);
  }

  void expect(String queries, int asWritten, int masked) {
    for (String sql : queries.lines().toList()) {
      assertThat(remarks(ShopTables.parsed(sql))).as(sql).hasSize(asWritten);
      assertThat(remarks(ShopTables.parsed(ShopTables.masked(sql))))
          .as("masked: " + sql)
          .hasSize(masked);
    }
  }

  /** Each line is a query with one remark, which needs its literals. */
  void flagsAsWritten(String queries) {
    expect(queries, 1, 0);
  }

  /** Each line is a query with one remark of this worth. */
  void weighs(Remark.Worth worth, String queries) {
    for (String sql : queries.lines().toList()) {
      assertThat(remarks(ShopTables.parsed(sql))).as(sql).map(Remark::worth).containsExactly(worth);
    }
  }
}
