package dev.querytab.googlesql.text;

/** A piece of SQL text, from start up to but not including end. */
public record Token(Kind kind, int start, int end) {
  public enum Kind {
    COMMENT,
    STRING,
    NUMBER,
    WORD,
    /** An identifier in backticks. */
    QUOTED,
    PARAMETER,
    SYMBOL,
    /** The whole dotted name of a table, view, model or routine. */
    TABLE
  }

  public String text(String sql) {
    return sql.substring(start, end);
  }

  public boolean is(String sql, char symbol) {
    return kind == Kind.SYMBOL && end - start == 1 && sql.charAt(start) == symbol;
  }

  public boolean isWord(String sql, String word) {
    return end - start == word.length() && sql.regionMatches(true, start, word, 0, word.length());
  }
}
