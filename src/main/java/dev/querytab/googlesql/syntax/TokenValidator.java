package dev.querytab.googlesql.syntax;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.querytab.googlesql.text.Lexer;
import dev.querytab.googlesql.text.Token;
import java.util.List;
import java.util.regex.Pattern;

/** Rejects tokens that the lexer accepts and BigQuery does not, such as unknown escapes. */
final class TokenValidator {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\([abfnrtv\\\\?\"'`]|[0-3][0-7]{2}|[xX]\\p{XDigit}{2}|u\\p{XDigit}{4}|U\\p{XDigit}{8})");
  private static final Pattern RAW = Pattern.compile("(?i)b?r");

  private TokenValidator() {}

  static void check(String sql, List<Token> tokens) {
    if (!tokens.isEmpty() && !Lexer.isClosed(sql, tokens.get(tokens.size() - 1))) {
      Lexer.Problem problem = requireNonNull(Lexer.problem(sql));
      throw new SyntaxError(problem.offset(), problem.message());
    }
    for (Token token : tokens) {
      String error =
          switch (token.kind()) {
            case WORD ->
                CharMatcher.ascii().matchesAllOf(token.text(sql))
                    ? null
                    : "A name with letters that are not ASCII needs backticks.";
            case QUOTED -> token.text(sql).equals("``") ? "A name in backticks is empty." : null;
            case STRING ->
                hasUnknownEscape(token.text(sql))
                    ? "A string has an unknown escape. Double the backslash, or put r before the string."
                    : null;
            default -> null;
          };
      if (error != null) {
        throw new SyntaxError(token.start(), error);
      }
    }
  }

  private static boolean hasUnknownEscape(String string) {
    return string.contains("\\")
        && !RAW.matcher(string).lookingAt()
        && ESCAPE.matcher(string).replaceAll("").contains("\\");
  }
}
