package dev.querytab.model.format;

import com.google.common.base.CharMatcher;

/** Names as they go into the statements that we offer for copying. */
public final class Identifiers {
  private Identifiers() {}

  /** Whatever it holds, it stays one name on one line. */
  public static String quote(String name) {
    String escaped = name.replace("\\", "\\\\").replace("`", "\\`");
    return "`" + CharMatcher.javaIsoControl().replaceFrom(escaped, ' ') + "`";
  }

  /** Likewise as a string. */
  public static String literal(String text) {
    String escaped = text.replace("\\", "\\\\").replace("'", "\\'");
    return "'" + CharMatcher.javaIsoControl().replaceFrom(escaped, ' ') + "'";
  }
}
