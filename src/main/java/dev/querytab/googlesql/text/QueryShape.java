package dev.querytab.googlesql.text;

import org.jspecify.annotations.Nullable;

/** What holds for every run of one query. */
public record QueryShape(
    Fingerprint fingerprint, String normalized, String name, @Nullable CacheBlocker cacheBlocker) {
  public static QueryShape of(String sql) {
    return of(SqlText.of(sql));
  }

  static QueryShape of(SqlText text) {
    String normalized = Normalizer.normalize(text);
    return new QueryShape(
        Fingerprint.of(normalized), normalized, QueryName.of(text), CacheBlocker.find(text));
  }
}
