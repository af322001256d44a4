package dev.querytab.sql;

import com.google.common.base.CharMatcher;
import dev.querytab.sql.Token.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Replaces what may be a customer's data with question marks, and keeps the layout. */
public final class Masker {
  /**
   * The openings of Google's messages that go on with names. Any other message may go on with a
   * value from a table, unquoted, or be the argument of ERROR(), so it is not kept.
   */
  private static final Pattern MESSAGE_ABOUT_NAMES =
      Pattern.compile(
          "Syntax error:|Unrecognized name:|Not found:|Access Denied:|Already Exists:"
              + "|Function not found:|No matching signature for|Name \\w+ not found inside"
              + "|Column name \\w+ is ambiguous|Cannot query over table|Resources exceeded"
              + "|Query exceeded (limit for bytes billed|resource limits)|Custom quota exceeded:"
              + "|Quota exceeded:|Exceeded rate limits:|Job execution was cancelled"
              + "|Could not serialize access to table|SELECT list expression references"
              + "|Operation timed out|Response too large|An internal error occurred");

  private static final Pattern MESSAGE_BEFORE_VALUES =
      Pattern.compile(
          "Bad \\w+ value|Invalid (date|datetime|time|timestamp|NUMERIC value)|division by zero"
              + "|Could not cast literal|Failed to parse input string|Array index"
              + "|Error while reading data|Scalar subquery produced more than one element"
              + "|UPDATE/MERGE must match at most one source row|\\w+ overflow");

  private static final int MAX_MESSAGE_LENGTH = 1000;

  private Masker() {}

  static String query(SqlText text) {
    String sql = text.sql();
    StringBuilder masked = new StringBuilder(sql.length());
    int copied = 0;
    for (Token token : text.tokens()) {
      Kind kind = token.kind();
      if (kind != Kind.STRING && kind != Kind.NUMBER && kind != Kind.COMMENT) {
        continue;
      }
      masked.append(sql, copied, token.start());
      if (kind == Kind.COMMENT) {
        comment(sql, token, masked);
      } else {
        masked.append(kind == Kind.STRING ? "'?'" : "?");
      }
      copied = token.end();
    }
    return masked.append(sql, copied, sql.length()).toString();
  }

  static void comment(String sql, Token comment, StringBuilder masked) {
    boolean closed =
        sql.startsWith("/*", comment.start()) && sql.startsWith("*/", comment.end() - 2);
    prose(sql, comment.start(), closed ? comment.end() - 2 : comment.end(), masked);
    masked.append(closed ? "*/" : "");
  }

  public static @Nullable String errorMessage(String message) {
    Matcher beforeValues = MESSAGE_BEFORE_VALUES.matcher(message);
    if (beforeValues.lookingAt()) {
      return beforeValues.group();
    }
    if (!MESSAGE_ABOUT_NAMES.matcher(message).lookingAt()) {
      return null;
    }
    StringBuilder masked = new StringBuilder();
    prose(message, 0, Math.min(message.length(), MAX_MESSAGE_LENGTH), masked);
    return masked.toString();
  }

  /** Masks quoted text, and each word with a digit or an at sign in it. JSON keys stay. */
  private static void prose(String text, int start, int end, StringBuilder masked) {
    int position = start;
    while (position < end) {
      char c = text.charAt(position);
      int next = position + 1;
      if (Lexer.isWordPart(c) || c == '@') {
        next = wordEnd(text, position, end);
        if (holdsDigitOrAt(text, position, next)) {
          masked.append('?');
        } else {
          masked.append(text, position, next);
        }
      } else if (c == '"' || (c == '\'' && !isApostrophe(text, position, start, end))) {
        next = quoteEnd(text, position, end);
        if (isJsonKey(text, position, next, end)) {
          masked.append(text, position, next);
        } else {
          masked.append(c).append('?').append(c);
        }
      } else {
        masked.append(c);
      }
      position = next;
    }
  }

  /** A word runs on over the punctuation inside an address, a date or an id. */
  private static int wordEnd(String text, int start, int end) {
    int position = start + 1;
    while (position < end) {
      char c = text.charAt(position);
      boolean inner =
          (c == '.' || c == '-' || c == '+')
              && position + 1 < end
              && Lexer.isWordPart(text.charAt(position + 1));
      if (!Lexer.isWordPart(c) && c != '@' && !inner) {
        break;
      }
      position++;
    }
    return position;
  }

  private static boolean holdsDigitOrAt(String text, int start, int end) {
    for (int i = start; i < end; i++) {
      if (Lexer.isDigit(text.charAt(i)) || text.charAt(i) == '@') {
        return true;
      }
    }
    return false;
  }

  /** As in "don't" and "we'll": letters before, and at most two letters and no quote after. */
  private static boolean isApostrophe(String text, int quote, int start, int end) {
    if (quote == start || !Character.isLetter(text.charAt(quote - 1))) {
      return false;
    }
    int after = quote + 1;
    while (after < end && after <= quote + 2 && Character.isLetter(text.charAt(after))) {
      after++;
    }
    boolean rawPrefix =
        "rRbB".indexOf(text.charAt(quote - 1)) >= 0
            && (quote - 1 == start || !Character.isLetter(text.charAt(quote - 2)));
    return !rawPrefix && (after == end || " \n\r.,".indexOf(text.charAt(after)) >= 0);
  }

  private static int quoteEnd(String text, int open, int end) {
    String single = text.substring(open, open + 1);
    String quote = text.startsWith(single.repeat(3), open) ? single.repeat(3) : single;
    int position = open + quote.length();
    while (position < end && !text.startsWith(quote, position)) {
      position += text.charAt(position) == '\\' ? 2 : 1;
    }
    return Math.min(end, position + quote.length());
  }

  private static boolean isJsonKey(String text, int open, int afterClose, int end) {
    if (text.charAt(open) != '"' || afterClose >= end || text.charAt(afterClose) != ':') {
      return false;
    }
    return CharMatcher.inRange('a', 'z')
        .or(CharMatcher.anyOf("_-"))
        .matchesAllOf(text.substring(open + 1, afterClose - 1));
  }
}
