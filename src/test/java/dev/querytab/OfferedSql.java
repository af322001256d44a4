package dev.querytab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.googlesql.lint.SqlReview;

/** Asserts that a statement which a finding offers for copying can run as it stands. */
public final class OfferedSql {
  private OfferedSql() {}

  public static void assertRunnable(String statement) {
    assertThat(SqlReview.of(statement).problem()).as(statement).isNull();
    assertThat(statement)
        .as("a masked literal or a placeholder")
        .doesNotContainPattern("\\?|YYYY|\\b(PROJECT\\.|DATASET|BUCKET|KEY|\\w*COLUMN\\b)");
  }
}
