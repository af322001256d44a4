package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits any text into GoogleSQL tokens in one pass. An open quote or comment runs to the end. */
public final class Lexer {
  /** By unsigned byte. */
  private static final boolean[] ASCII_WORD_PARTS = new boolean[256];

  static {
    for (char c = 0; c < 128; c++) {
      ASCII_WORD_PARTS[c] = Character.isLetterOrDigit(c) || c == '_';
    }
  }

  private final String sql;
  private final byte[] bytes;
  private final int length;
  private final Tokens tokens;
  private final boolean slashComments;
  private @Nullable Problem problem;

  /** Why a text cannot be GoogleSQL, whatever its grammar. */
  public record Problem(int offset, String message) {}

  private Lexer(String sql, boolean slashComments) {
    this.slashComments = slashComments;
    this.sql = sql;
    this.length = sql.length();
    this.tokens = new Tokens(sql);
    this.bytes = tokens.bytes();
  }

  /** All tokens, including comments. White space gives none. */
  public static List<Token> split(String sql) {
    return new Lexer(sql, false).run().tokens.toList();
  }

  /** Like {@link #split}, but also accepts legacy SQL's comments, which start with //. */
  static Tokens splitEitherDialect(String sql) {
    return new Lexer(sql, true).run().tokens;
  }

  public static @Nullable Problem problem(String sql) {
    return new Lexer(sql, false).run().problem;
  }

  private Lexer run() {
    int position = 0;
    while (position < length) {
      // Nearly all of a text is spaces, plain words and this punctuation.
      byte c = bytes[position];
      if (c > '9' && ASCII_WORD_PARTS[c]) {
        position = word(position);
        // Skips a space without a branch, which the processor would often guess wrong.
        position += (((bytes[position] & 255) ^ ' ') - 1) >>> 31;
      } else if (c == ' ') {
        position++;
      } else if (c == ',' || c == '(' || c == ')') {
        tokens.addSymbol(position++);
      } else {
        position = next(position);
      }
    }
    return this;
  }

  /** False for a comment or string that runs to the end because something was left open. */
  public static boolean isClosed(String sql, Token token) {
    if (token.kind() == Kind.COMMENT) {
      return !sql.startsWith("/*", token.start()) || sql.indexOf("*/", token.start() + 2) >= 0;
    }
    if (token.kind() != Kind.STRING) {
      return true;
    }
    Lexer lexer = new Lexer(sql, false);
    int open = lexer.wordEnd(token.start());
    return isQuote(lexer.at(open))
        && (open == token.start() || lexer.isStringPrefix(token.start(), open))
        && lexer.stringEnd(open) == token.end();
  }

  /** Reads the token at an offset and, like the methods it calls, returns the offset after it. */
  private int next(int start) {
    char c = at(start);
    if (isSpace(c)) {
      if (!isPlainSpace(c)) {
        tokens.addOddSpace();
      }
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
      case '@' -> addUnquoted(Kind.PARAMETER, start, wordEnd(start + (following == '@' ? 2 : 1)));
      default -> symbolOrComment(start, c, following);
    };
  }

  private int symbolOrComment(int start, char c, char following) {
    boolean slashes = slashComments && c == '/' && following == '/' && at(start + 2) != '*';
    if (slashes || (c == '-' && following == '-')) {
      return add(Kind.COMMENT, start, lineEnd(start));
    }
    if (c == '/' && following == '*') {
      int close = sql.indexOf("*/", start + 2);
      if (close < 0) {
        problem = new Problem(start, "A comment is not closed.");
      }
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
    if (pair) {
      return add(Kind.SYMBOL, start, start + 2);
    }
    tokens.addSymbol(start);
    return start + 1;
  }

  private int word(int start) {
    int end = start;
    while (ASCII_WORD_PARTS[bytes[end] & 255]) {
      end++;
    }
    if (bytes[end] < 0) {
      return addUnquoted(Kind.WORD, start, wordEnd(end));
    }
    if (isQuote(at(end)) && isStringPrefix(start, end)) {
      return string(start, end);
    }
    tokens.addWord(start, end);
    return end;
  }

  private boolean isStringPrefix(int start, int end) {
    return end - start <= 2 && "rRbB".indexOf(at(start)) >= 0 && "rRbB".indexOf(at(end - 1)) >= 0;
  }

  /** Leaves the dot of "project-123.dataset" alone, and takes "dataset.2024_sales" as a name. */
  private int number(int start) {
    if (isDigit(at(start)) && start > 0 && at(start - 1) == '.' && continuesName(start - 1)) {
      return addUnquoted(Kind.WORD, start, wordEnd(start));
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
    // Takes any letters that follow, as in a hexadecimal number.
    return addUnquoted(Kind.NUMBER, start, wordEnd(end));
  }

  private boolean continuesName(int dot) {
    char before = dot == 0 ? ' ' : at(dot - 1);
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
    if (end < 0 || runsIntoName(end)) {
      return restAsOneString(start, new Problem(start, "A quote here or earlier is not closed."));
    }
    if (isQuote(at(end))) {
      return restAsOneString(
          start, new Problem(end - 1, "A quote within a string is written \\', not doubled."));
    }
    return add(Kind.STRING, start, end);
  }

  /** Whether a name follows a closing quote directly, as in 'O'Brien'. */
  private boolean runsIntoName(int end) {
    return isWordPart(at(end)) && Keyword.numberAt(bytes, end, wordEnd(end)) == 0;
  }

  private int quotedName(int start) {
    int end = closingQuote(start + 1, "`");
    boolean broken = end < 0;
    int apostrophes = 0;
    for (int position = start; position < end; position++) {
      char c = at(position);
      broken |= c == '"' || c == '\n' || c == ',' || c == '(' || (c == '\'' && ++apostrophes > 1);
    }
    return broken
        ? restAsOneString(start, new Problem(start, "A backtick here or earlier is not closed."))
        : add(Kind.QUOTED, start, end);
  }

  /** Adds a token, unless it has a character such as a word processor's curly quote. */
  private int addUnquoted(Kind kind, int start, int end) {
    for (int position = start; position < end; position++) {
      char c = at(position);
      if (c > 127 && !mayBeInName(c)) {
        String message = "GoogleSQL has no %c (U+%04X). Quotes must be straight: ' or \".";
        return restAsOneString(start, new Problem(position, message.formatted(c, (int) c)));
      }
    }
    return add(kind, start, end);
  }

  /** Unicode counts some apostrophes as letters. */
  private static boolean mayBeInName(char c) {
    return Character.isSurrogate(c)
        || (Character.isUnicodeIdentifierPart(c)
            && !Character.isIdentifierIgnorable(c)
            && !Character.UnicodeBlock.SPACING_MODIFIER_LETTERS.equals(
                Character.UnicodeBlock.of(c)));
  }

  /**
   * After a stray quote, strings read as code and code as strings, and the stray one may be any
   * quote so far. So that no literal escapes masking, everything from the first string to the end
   * of the text becomes one string token.
   */
  private int restAsOneString(int start, Problem cause) {
    problem = cause;
    int first = tokens.next(Kind.STRING, 0);
    int from = first < tokens.size() ? tokens.start(first) : start;
    tokens.truncate(first);
    return add(Kind.STRING, from, length);
  }

  private int stringEnd(int open) {
    char quote = at(open);
    if (at(open + 1) == quote && at(open + 2) == quote) {
      return closingQuote(open + 3, quote == '"' ? "\"\"\"" : "'''");
    }
    return closingQuote(open + 1, quote == '"' ? "\"" : "'");
  }

  /**
   * The offset after the closing quote, or -1. Only triple quotes span lines. A backslash escapes
   * the next character even in a raw string.
   */
  private int closingQuote(int from, String quote) {
    char first = quote.charAt(0);
    int position = from;
    while (position < length) {
      char c = at(position);
      if (c == first && sql.startsWith(quote, position)) {
        return position + quote.length();
      }
      if (c == '\n' && quote.length() == 1) {
        return -1;
      }
      position += c == '\\' ? 2 : 1;
    }
    return -1;
  }

  private int lineEnd(int from) {
    int end = from;
    while (end < length && at(end) != '\n' && at(end) != '\r') {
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
    return bytes[position] < 0 ? sql.charAt(position) : (char) bytes[position];
  }

  private int add(Kind kind, int start, int end) {
    if (kind == Kind.WORD) {
      tokens.addWord(start, end);
    } else {
      tokens.add(kind, start, end);
    }
    return end;
  }

  private static boolean isQuote(char c) {
    return c == '\'' || c == '"';
  }

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  static boolean isWordPart(char c) {
    return c < 128 ? ASCII_WORD_PARTS[c] : !isSpace(c);
  }

  static boolean isPlainSpace(int c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
  }

  private static boolean isSpace(char c) {
    return c <= ' ' || (c > 127 && (Character.isSpaceChar(c) || c == '\uFEFF'));
  }
}
