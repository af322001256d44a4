package dev.querytab.googlesql.text;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** GoogleSQL's reserved words, and the unreserved ones that shape a statement. */
public enum Keyword {
  ALL,
  AND,
  ANY,
  ARRAY,
  AS,
  ASC,
  ASSERT_ROWS_MODIFIED,
  AT,
  BETWEEN,
  BY,
  CASE,
  CAST,
  COLLATE,
  CONTAINS,
  CREATE,
  CROSS,
  CUBE,
  CURRENT,
  DEFAULT,
  DEFINE,
  DESC,
  DISTINCT,
  ELSE,
  END,
  ENUM,
  ESCAPE,
  EXCEPT,
  EXCLUDE,
  EXISTS,
  EXTRACT,
  FALSE,
  FETCH,
  FOLLOWING,
  FOR,
  FROM,
  FULL,
  GRAPH_TABLE,
  GROUP,
  GROUPING,
  GROUPS,
  HASH,
  HAVING,
  IF,
  IGNORE,
  IN,
  INNER,
  INTERSECT,
  INTERVAL,
  INTO,
  IS,
  JOIN,
  LATERAL,
  LEFT,
  LIKE,
  LIMIT,
  LOOKUP,
  MERGE,
  NATURAL,
  NEW,
  NO,
  NOT,
  NULL,
  NULLS,
  OF,
  ON,
  OR,
  ORDER,
  OUTER,
  OVER,
  PARTITION,
  PRECEDING,
  PROTO,
  QUALIFY,
  RANGE,
  RECURSIVE,
  RESPECT,
  RIGHT,
  ROLLUP,
  ROWS,
  SELECT,
  SET,
  SOME,
  STRUCT,
  TABLESAMPLE,
  THEN,
  TO,
  TREAT,
  TRUE,
  UNBOUNDED,
  UNION,
  UNNEST,
  USING,
  WHEN,
  WHERE,
  WINDOW,
  WITH,
  WITHIN,
  // From here on the words are not reserved, so each may also be a name.
  ALTER,
  BEGIN,
  CALL,
  CLONE,
  COPY,
  DECLARE,
  DELETE,
  DO,
  DROP,
  EXECUTE,
  EXPORT,
  FUNCTION,
  IMMEDIATE,
  INSERT,
  LOOP,
  MATCHED,
  MATERIALIZED,
  MODEL,
  OPTIONS,
  PROCEDURE,
  REPLACE,
  SCHEMA,
  TABLE,
  TEMP,
  TEMPORARY,
  TRUNCATE,
  UPDATE,
  VALUES,
  VIEW,
  CURRENT_DATE,
  CURRENT_DATETIME,
  CURRENT_TIME,
  CURRENT_TIMESTAMP;

  /** By length and first letter, so that looking a word up allocates nothing. */
  private static final Keyword[][] CANDIDATES = candidates();

  public boolean reserved() {
    return compareTo(ALTER) < 0;
  }

  public static @Nullable Keyword at(String text, int start, int end) {
    for (Keyword keyword : CANDIDATES[bucket(end - start, text.charAt(start))]) {
      if (keyword.spells(text, start, end)) {
        return keyword;
      }
    }
    return null;
  }

  private boolean spells(String text, int start, int end) {
    String name = name();
    if (name.length() != end - start) {
      return false;
    }
    for (int i = 0; i < name.length(); i++) {
      char c = text.charAt(start + i);
      if (name.charAt(i) != (c >= 'a' && c <= 'z' ? c - 32 : c)) {
        return false;
      }
    }
    return true;
  }

  private static int bucket(int length, char first) {
    return (length & 31) * 32 + (first & 31);
  }

  private static Keyword[][] candidates() {
    Keyword[][] buckets = new Keyword[32 * 32][0];
    for (Keyword keyword : values()) {
      int bucket = bucket(keyword.name().length(), keyword.name().charAt(0));
      buckets[bucket] = Arrays.copyOf(buckets[bucket], buckets[bucket].length + 1);
      buckets[bucket][buckets[bucket].length - 1] = keyword;
    }
    return buckets;
  }
}
