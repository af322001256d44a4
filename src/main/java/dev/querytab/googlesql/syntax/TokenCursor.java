package dev.querytab.googlesql.syntax;

import com.google.common.base.Ascii;
import dev.querytab.googlesql.text.Keyword;
import dev.querytab.googlesql.text.Token;
import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The parsers' position in the tokens. It only moves forward, which keeps parsing linear. Methods
 * named at and is look ahead, take consumes if it matches, and expect consumes or throws.
 */
final class TokenCursor {
  private static final Set<String> SET_OPERATORS = Set.of("UNION", "INTERSECT", "EXCEPT");
  private static final Set<String> SET_MODES = Set.of("INNER", "LEFT", "FULL", "OUTER");
  private static final Set<String> AFTER_QUERY = Set.of(")", "ORDER", "LIMIT", "|>");

  private final String sql;
  private final List<Token> tokens = new ArrayList<>();

  /** Words in upper case and symbols; empty for any other token. */
  private final String[] words;

  private final BitSet queryBrackets = new BitSet();
  private int position;
  private int nesting;

  TokenCursor(String sql, List<Token> all) {
    this.sql = sql;
    TokenValidator.check(sql, all);
    for (Token token : all) {
      if (token.kind() != Kind.COMMENT) {
        tokens.add(token);
      }
    }
    words = new String[tokens.size()];
    for (int i = 0; i < words.length; i++) {
      Token token = tokens.get(i);
      boolean plain = token.kind() == Kind.WORD || token.kind() == Kind.SYMBOL;
      words[i] = plain ? Ascii.toUpperCase(token.text(sql)) : "";
    }
    findQueryBrackets();
  }

  /** Tells ((SELECT 1) + 1) from ((SELECT 1) LIMIT 1) in one pass, so that nothing backtracks. */
  private void findQueryBrackets() {
    Deque<Integer> closers = new ArrayDeque<>();
    int innerClose = -1;
    for (int i = words.length - 1; i >= 0; i--) {
      if (words[i].equals(")")) {
        closers.push(i);
      } else if (words[i].equals("(")) {
        boolean continued =
            queryBrackets.get(i + 1)
                && (AFTER_QUERY.contains(word(innerClose + 1)) || atSetOperator(innerClose + 1));
        queryBrackets.set(i, continued || startsQuery(i + 1));
        innerClose = closers.isEmpty() ? words.length : closers.pop();
      }
    }
  }

  private boolean startsQuery(int ahead) {
    String word = word(ahead);
    return word.equals("SELECT")
        || word.equals("FROM")
        || (word.equals("WITH") && !word(ahead + 1).equals("("));
  }

  boolean atQuery() {
    return startsQuery(0) || atBracketedQuery();
  }

  boolean atBracketedQuery() {
    return queryBrackets.get(position);
  }

  boolean atSetOperator(int ahead) {
    int operator = ahead;
    while (operator < ahead + 2 && SET_MODES.contains(word(operator))) {
      operator++;
    }
    return SET_OPERATORS.contains(word(operator));
  }

  String word(int ahead) {
    return position + ahead < words.length ? words[position + ahead] : "";
  }

  boolean is(int ahead, Kind kind) {
    return position + ahead < words.length && tokens.get(position + ahead).kind() == kind;
  }

  boolean atEnd() {
    return position >= words.length;
  }

  boolean at(String word) {
    return word(0).equals(word);
  }

  boolean at(String first, String second) {
    return at(first) && word(1).equals(second);
  }

  /** Whether that token follows the one before it with no space between. */
  boolean adjoins(int ahead) {
    int index = position + ahead;
    return index < words.length && tokens.get(index - 1).end() == tokens.get(index).start();
  }

  boolean take(String word) {
    boolean found = at(word);
    position += found ? 1 : 0;
    return found;
  }

  /** Takes all of the words, or none. */
  boolean take(String... phrase) {
    for (int i = 0; i < phrase.length; i++) {
      if (!word(i).equals(phrase[i])) {
        return false;
      }
    }
    position += phrase.length;
    return true;
  }

  boolean takeAny(String... choices) {
    for (String choice : choices) {
      if (take(choice)) {
        return true;
      }
    }
    return false;
  }

  void expect(String... phrase) {
    for (String word : phrase) {
      if (!take(word)) {
        throw expected(Character.isLetter(word.charAt(0)) ? word : '"' + word + '"');
      }
    }
  }

  void expectAny(String... choices) {
    if (!takeAny(choices)) {
      throw expected(String.join(" or ", choices));
    }
  }

  /** Takes the next token, which must exist, and returns it as written. */
  String next() {
    return tokens.get(position++).text(sql);
  }

  boolean isName(int ahead) {
    if (!is(ahead, Kind.WORD)) {
      return is(ahead, Kind.QUOTED);
    }
    String word = word(ahead);
    Keyword keyword = Keyword.at(word, 0, word.length());
    return keyword == null || !keyword.reserved();
  }

  /** Takes a name, in lower case since GoogleSQL ignores the case of columns and aliases. */
  String name() {
    if (!isName(0)) {
      throw expected("a name");
    }
    return field();
  }

  /** Takes a field's name, which unlike other names may be a reserved word. */
  String field() {
    if (!is(0, Kind.WORD) && !is(0, Kind.QUOTED)) {
      throw expected("a name");
    }
    return Ascii.toLowerCase(next().replace("`", ""));
  }

  /** The name of a table or routine as written, without backticks. Projects may have dashes. */
  String path() {
    if (!isName(0) && !(is(0, Kind.WORD) && word(1).equals("-") && adjoins(1))) {
      throw expected("a name");
    }
    StringBuilder path = new StringBuilder(next());
    boolean dotted = false;
    while (true) {
      boolean part = is(1, Kind.WORD) || is(1, Kind.QUOTED);
      boolean glued = adjoins(0) && adjoins(1) && (at("-") || (dotted && at(":")));
      if ((at(".") && part) || (glued && (part || is(1, Kind.NUMBER) || is(1, Kind.PARAMETER)))) {
        dotted |= at(".");
        path.append(next()).append(next());
      } else {
        return path.append(adjoins(0) && take("*") ? "*" : "").toString().replace("`", "");
      }
    }
  }

  /** Parses one or more elements separated by commas. */
  <T> List<T> list(Supplier<T> element) {
    List<T> elements = new ArrayList<>();
    do {
      elements.add(element.get());
    } while (take(","));
    return elements;
  }

  void each(Runnable element) {
    do {
      element.run();
    } while (take(","));
  }

  /** Parses one or more elements in parentheses. */
  <T> List<T> bracketed(Supplier<T> element) {
    expect("(");
    List<T> elements = list(element);
    expect(")");
    return elements;
  }

  /** Limits the depth of recursion. Every cycle of the grammar passes through here. */
  <T> T nested(Supplier<T> inner) {
    if (++nesting > Script.MAX_NESTING) {
      throw tooDeep(offset());
    }
    T result = inner.get();
    nesting--;
    return result;
  }

  int offset() {
    return atEnd() ? previousEnd() : tokens.get(position).start();
  }

  TextSpan since(int start) {
    return new TextSpan(start, previousEnd());
  }

  private int previousEnd() {
    return position == 0 ? 0 : tokens.get(position - 1).end();
  }

  SyntaxError expected(String what) {
    return new SyntaxError(offset(), "Expected " + what + " but found " + found() + ".");
  }

  static SyntaxError tooDeep(int offset) {
    return new SyntaxError(offset, "Nested more than " + Script.MAX_NESTING + " levels deep.");
  }

  /** Even a name may be a value that lost its quotes, so only keywords and symbols are shown. */
  private String found() {
    if (atEnd()) {
      return "the end of the text";
    }
    return switch (tokens.get(position).kind()) {
      case STRING -> "a string";
      case NUMBER -> "a number";
      case PARAMETER -> "a parameter";
      case SYMBOL -> at("{") ? "a template's \"{\"" : '"' + word(0) + '"';
      default -> isName(0) ? "a name" : word(0);
    };
  }
}
