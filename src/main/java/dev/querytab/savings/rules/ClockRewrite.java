package dev.querytab.savings.rules;

import dev.querytab.googlesql.text.Lexer;
import dev.querytab.googlesql.text.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a query to take the current time from a parameter, so that it can be cached. A literal
 * would work too, but pasted unchanged it would silently freeze the time.
 */
final class ClockRewrite {
  static final String PARAMETER = "@this_hour";

  /** Each converts from a TIMESTAMP, and takes a time zone as its CURRENT_ function does. */
  private static final List<String> TYPES = List.of("TIMESTAMP", "DATE", "DATETIME", "TIME");

  private ClockRewrite() {}

  /** Whether literals were replaced by question marks, so that the text cannot be run. */
  static boolean isMasked(String sql) {
    return Lexer.split(sql).stream()
        .anyMatch(
            token ->
                switch (token.kind()) {
                  case COMMENT -> false;
                  case STRING -> token.text(sql).equals("'?'");
                  default -> token.text(sql).contains("?");
                });
  }

  /** Null if the query calls no CURRENT_ function. */
  static @Nullable String of(String sql) {
    List<Token> tokens =
        Lexer.split(sql).stream().filter(token -> token.kind() != Token.Kind.COMMENT).toList();
    StringBuilder rewritten = new StringBuilder();
    int copied = 0;
    for (int index = 0; index < tokens.size(); index++) {
      String type = clockType(sql, tokens, index);
      if (type == null) {
        continue;
      }
      boolean called = index + 2 < tokens.size() && tokens.get(index + 1).is(sql, '(');
      boolean zoned = called && !tokens.get(index + 2).is(sql, ')');
      rewritten
          .append(sql, copied, tokens.get(index).start())
          .append(
              type.equals("TIMESTAMP") ? PARAMETER : type + "(" + PARAMETER + (zoned ? ", " : ")"));
      copied = tokens.get(index + (zoned ? 1 : called ? 2 : 0)).end();
    }
    return copied == 0
        ? null
        : "-- The client sets "
            + PARAMETER
            + ", a TIMESTAMP, to the present, rounded down to the hour.\n"
            + rewritten.append(sql, copied, sql.length()).toString().strip();
  }

  /** The type whose CURRENT_ function is at this token; null for a field or alias of that name. */
  private static @Nullable String clockType(String sql, List<Token> tokens, int index) {
    if (index > 0
        && (tokens.get(index - 1).is(sql, '.') || tokens.get(index - 1).isWord(sql, "AS"))) {
      return null;
    }
    return TYPES.stream()
        .filter(type -> tokens.get(index).isWord(sql, "CURRENT_" + type))
        .findFirst()
        .orElse(null);
  }
}
