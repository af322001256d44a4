package dev.querytab.sql;

import com.google.common.base.CharMatcher;
import dev.querytab.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits any text into GoogleSQL tokens in one pass. An unclosed quote or comment runs to the end.
 */
public final class Lexer {
  private static final CharMatcher NOT_IN_NAMES = CharMatcher.anyOf("\"\n,(");

  private final String sql;
  private final int length;
  private final List<Token> tokens;

  private Lexer(String sql) {
    this.sql = sql;
    this.length = sql.length();
    this.tokens = new ArrayList<>(length / 3 + 4);
  }

  /** Everything but white space. */
  public static List<Token> split(String sql) {
    Lexer lexer = new Lexer(sql);
    int position = 0;
    while (position < lexer.length) {
      position = lexer.next(position);
    }
    return lexer.tokens;
  }

  /** False for a comment or string that runs to the end because something was left open. */
  public static boolean isClosed(String sql, Token token) {
    if (token.kind() == Kind.COMMENT) {
      return !sql.startsWith("/*", token.start()) || sql.indexOf("*/", token.start() + 2) >= 0;
    }
    if (token.kind() != Kind.STRING) {
      return true;
    }
    Lexer lexer = new Lexer(sql);
    int open = lexer.wordEnd(token.start());
    return sql.charAt(open) != '`' && lexer.stringEnd(open) == token.end();
  }

  private int next(int start) {
    char c = sql.charAt(start);
    if (isSpace(c)) {
      return start + 1;
    }
    char following = at(start + 1);
    if (isDigit(c) || (c == '.' && isDigit(following) && !continuesName(start))) {
      return number(start);
    }
    if (isWordPart(c)) {
      return word(start);
    }
    return switch (c) {
      case '\'', '"' -> string(start, start);
      case '`' -> quotedName(start);
      case '#' -> add(Kind.COMMENT, start, lineEnd(start));
      case '?' -> add(Kind.PARAMETER, start, start + 1);
      case '@' -> add(Kind.PARAMETER, start, wordEnd(start + (following == '@' ? 2 : 1)));
      default -> symbolOrComment(start, c, following);
    };
  }

  private int symbolOrComment(int start, char c, char following) {
    if (c == '-' && following == '-') {
      return add(Kind.COMMENT, start, lineEnd(start));
    }
    if (c == '/' && following == '*') {
      int close = sql.indexOf("*/", start + 2);
      return add(Kind.COMMENT, start, close < 0 ? length : close + 2);
    }
    // ">>" stays two tokens, because it also closes ARRAY<STRUCT<...>>.
    boolean pair =
        switch (c) {
          case '<' -> following == '=' || following == '>';
          case '>', '!' -> following == '=';
          case '|' -> following == '|' || following == '>';
          case '=' -> following == '>';
          default -> false;
        };
    return add(Kind.SYMBOL, start, start + (pair ? 2 : 1));
  }

  private int word(int start) {
    int end = wordEnd(start);
    char after = at(end);
    if ((after == '\'' || after == '"') && isStringPrefix(start, end)) {
      return string(start, end);
    }
    return add(Kind.WORD, start, end);
  }

  private boolean isStringPrefix(int start, int end) {
    return end - start <= 2 && "rRbB".indexOf(at(start)) >= 0 && "rRbB".indexOf(at(end - 1)) >= 0;
  }

  /** Leaves the dot of "project-123.dataset" alone, and takes "dataset.2024_sales" as a name. */
  private int number(int start) {
    if (isDigit(at(start))
        && start > 0
        && sql.charAt(start - 1) == '.'
        && continuesName(start - 1)) {
      return add(Kind.WORD, start, wordEnd(start));
    }
    int end = digitsEnd(start);
    if (at(end) == '.') {
      int fractionEnd = exponentEnd(digitsEnd(end + 1));
      boolean nameFollows = isWordPart(at(fractionEnd)) || at(end + 1) == '`';
      if (!nameFollows || end == start) {
        end = fractionEnd;
      }
    } else {
      end = exponentEnd(end);
    }
    // Letters run on in hexadecimal numbers.
    return add(Kind.NUMBER, start, wordEnd(end));
  }

  private boolean continuesName(int dot) {
    char before = dot == 0 ? ' ' : sql.charAt(dot - 1);
    return isWordPart(before) || before == '`' || before == ')' || before == ']';
  }

  private int exponentEnd(int position) {
    if (at(position) != 'e' && at(position) != 'E') {
      return position;
    }
    int digits = at(position + 1) == '+' || at(position + 1) == '-' ? position + 2 : position + 1;
    return isDigit(at(digits)) ? digitsEnd(digits) : position;
  }

  private int string(int start, int open) {
    int end = stringEnd(open);
    return end < 0 || runsIntoName(end) ? unreadable(start) : add(Kind.STRING, start, end);
  }

  /** As in 'O'Brien'. */
  private boolean runsIntoName(int end) {
    return isWordPart(at(end)) && Keyword.at(sql, end, wordEnd(end)) == null;
  }

  private int quotedName(int start) {
    int end = closingQuote(start + 1, "`");
    String name = end < 0 ? "" : sql.substring(start, end);
    boolean broken =
        end < 0 || NOT_IN_NAMES.matchesAnyOf(name) || name.indexOf('\'') != name.lastIndexOf('\'');
    return broken ? unreadable(start) : add(Kind.QUOTED, start, end);
  }

  /**
   * After a stray quote, strings read as code and code as strings, and the stray one may be any
   * quote so far. So that no literal escapes masking, all from the first string on becomes one.
   */
  private int unreadable(int start) {
    for (int index = 0; index < tokens.size(); index++) {
      Token token = tokens.get(index);
      if (token.kind() == Kind.STRING) {
        tokens.subList(index, tokens.size()).clear();
        return add(Kind.STRING, token.start(), length);
      }
    }
    return add(Kind.STRING, start, length);
  }

  private int stringEnd(int open) {
    char quote = sql.charAt(open);
    if (at(open + 1) == quote && at(open + 2) == quote) {
      return closingQuote(open + 3, quote == '"' ? "\"\"\"" : "'''");
    }
    return closingQuote(open + 1, quote == '"' ? "\"" : "'");
  }

  /** Negative if there is none. A backslash protects the next character even in a raw string. */
  private int closingQuote(int from, String quote) {
    char first = quote.charAt(0);
    int position = from;
    while (position < length) {
      char c = sql.charAt(position);
      if (c == first && sql.startsWith(quote, position)) {
        return position + quote.length();
      }
      position += c == '\\' ? 2 : 1;
    }
    return -1;
  }

  private int lineEnd(int from) {
    int end = from;
    while (end < length && sql.charAt(end) != '\n' && sql.charAt(end) != '\r') {
      end++;
    }
    return end;
  }

  private int wordEnd(int from) {
    int end = from;
    while (isWordPart(at(end))) {
      end++;
    }
    return end;
  }

  private int digitsEnd(int from) {
    int end = from;
    while (isDigit(at(end))) {
      end++;
    }
    return end;
  }

  private char at(int position) {
    return position < length ? sql.charAt(position) : '\0';
  }

  private int add(Kind kind, int start, int end) {
    tokens.add(new Token(kind, start, end));
    return end;
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isWordPart(char c) {
    if (c < 128) {
      return (c >= 'a' && c <= 'z') || c == '_' || (c >= 'A' && c <= 'Z') || isDigit(c);
    }
    return !isSpace(c);
  }

  private static boolean isSpace(char c) {
    return c <= ' ' || (c > 127 && (Character.isSpaceChar(c) || c == '\uFEFF'));
  }
}
