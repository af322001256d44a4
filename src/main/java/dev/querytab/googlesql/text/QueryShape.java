package dev.querytab.googlesql.text;

import org.jspecify.annotations.Nullable;

/** What all runs of one query share: its fingerprint, normal form, name and cache blocker. */
public record QueryShape(
    Fingerprint fingerprint, String normalized, String name, @Nullable CacheBlocker cacheBlocker) {
  public static QueryShape of(String sql) {
    Tokens text = SqlText.of(sql).code();
    TextBuilder normalized = Normalizer.normalize(text);
    return new QueryShape(
        Fingerprint.of(normalized),
        normalized.toString(),
        QueryName.of(text),
        CacheBlocker.find(text));
  }
}
