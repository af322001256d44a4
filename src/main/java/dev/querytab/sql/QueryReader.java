package dev.querytab.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/** Works out the facts of query texts, remembering recent shapes since most jobs repeat one. */
public final class QueryReader {
  private static final long REMEMBERED_CHARACTERS = 24_000_000;

  private final Cache<String, QueryShape> shapes =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(REMEMBERED_CHARACTERS)
          .<String, QueryShape>weigher((key, shape) -> 200 + shape.normalized().length())
          .build();

  private final boolean keepLiterals;

  public QueryReader(boolean keepLiterals) {
    this.keepLiterals = keepLiterals;
  }

  public QueryFacts read(String sql) {
    SqlText text = SqlText.of(sql);
    String normalized = Normalizer.normalize(text);
    QueryShape shape = shapes.get(normalized, key -> QueryShape.of(text, key));
    long exactHash = Fingerprint.hash(sql);
    String kept = keepLiterals ? sql : Masker.query(text);
    return new QueryFacts(
        shape,
        exactHash,
        codeHash(text),
        kept,
        keepLiterals ? exactHash : Fingerprint.hash(kept),
        text.comments());
  }

  private static long codeHash(SqlText text) {
    StringBuilder code = new StringBuilder(text.sql().length());
    for (int index = 0; index < text.size(); index++) {
      Token token = text.get(index);
      code.append(text.sql(), token.start(), token.end()).append('\0');
    }
    return Fingerprint.hash(code.toString());
  }
}
