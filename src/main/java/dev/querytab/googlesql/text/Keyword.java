package dev.querytab.googlesql.text;

import org.jspecify.annotations.Nullable;

/** GoogleSQL's reserved words, and the unreserved ones that shape a statement. */
@SuppressWarnings("EnumOrdinal")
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

  private static final Keyword[] ALL_KEYWORDS = values();

  /** Clearing this bit of a letter makes it upper case, and makes no letter of anything else. */
  private static final long LOWER_CASE = 0x2020202020202020L;

  private static final int SLOT_BITS = 10;

  /** A hash table by a word's first eight bytes: those bytes, and the keyword's number. */
  private static final long[] BEGINNINGS = new long[2 << SLOT_BITS];

  private static final int[] NUMBERS = new int[2 << SLOT_BITS];

  static {
    for (Keyword keyword : ALL_KEYWORDS) {
      long beginning = beginning(Characters.of(keyword.name()).bytes(), 0, keyword.name().length());
      int slot = slot(beginning);
      while (NUMBERS[slot] != 0) {
        slot++;
      }
      BEGINNINGS[slot] = beginning;
      NUMBERS[slot] = keyword.ordinal() + 1;
    }
  }

  public boolean reserved() {
    return ordinal() < ALTER.ordinal();
  }

  public static @Nullable Keyword at(String text, int start, int end) {
    byte[] word = Characters.of(text.substring(start, end)).bytes();
    return numbered(numberAt(word, 0, end - start));
  }

  /** The keyword's place in the list, counted from 1, in {@link Characters#bytes}; 0 for none. */
  static int numberAt(byte[] text, int start, int end) {
    long beginning = beginning(text, start, end);
    for (int slot = slot(beginning); NUMBERS[slot] != 0; slot++) {
      if (BEGINNINGS[slot] == beginning && ALL_KEYWORDS[NUMBERS[slot] - 1].ends(text, start, end)) {
        return NUMBERS[slot];
      }
    }
    return 0;
  }

  static @Nullable Keyword numbered(int number) {
    return number == 0 ? null : ALL_KEYWORDS[number - 1];
  }

  /** Whether a word that begins like this keyword also ends like it. */
  private boolean ends(byte[] text, int start, int end) {
    boolean same = name().length() == end - start;
    for (int i = Long.BYTES; same && i < end - start; i++) {
      same = name().charAt(i) == upper(text[start + i]);
    }
    return same;
  }

  static int upper(int c) {
    return c >= 'a' && c <= 'z' ? c - 32 : c;
  }

  private static long beginning(byte[] text, int start, int end) {
    int beyond = Math.max(0, Long.BYTES - (end - start));
    return (Characters.eight(text, start) & ~LOWER_CASE) << (Byte.SIZE * beyond);
  }

  private static int slot(long beginning) {
    return (int)
        (((beginning ^ (beginning >>> 32)) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
  }
}
