package dev.querytab.sql;

import org.jspecify.annotations.Nullable;

/** What holds for every run of one query. */
public record QueryShape(
    Fingerprint fingerprint, String normalized, String name, @Nullable CacheBlocker cacheBlocker) {
  public static QueryShape of(String sql) {
    SqlText text = SqlText.of(sql);
    return of(text, Normalizer.normalize(text));
  }

  static QueryShape of(SqlText text, String normalized) {
    return new QueryShape(
        Fingerprint.of(normalized), normalized, QueryName.of(text), CacheBlocker.find(text));
  }
}
