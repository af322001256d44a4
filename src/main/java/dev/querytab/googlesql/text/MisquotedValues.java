package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds values that were typed without their quotes, or in the wrong ones, and makes strings of
 * them, so that they are masked like any other.
 */
final class MisquotedValues {
  private static final Set<String> COMPARISONS = Set.of("=", "!=", "<>", "<", "<=", ">", ">=");

  /** An email address or a URL. Legacy SQL's decorators have only digits after the at sign. */
  private static final Pattern NOT_A_NAME = Pattern.compile("[^`.]@(?![-\\d]++[`\\]]?$)|://");

  private static final Pattern PLAIN_NAME = Pattern.compile("`[A-Za-z_]\\w*`");

  private MisquotedValues() {}

  /** The end of an unquoted value cannot be told, so the rest of the text joins its string. */
  static List<Token> asStrings(Tokens text) {
    List<Token> values = new ArrayList<>();
    int lastValue = -3;
    boolean symbolsMatter = text.has("\\") || (text.has("/") && text.has("*"));
    for (int index = 0; index < text.size(); index++) {
      index = symbolsMatter ? index : text.nextRare(index);
      if (cannotBeSql(text, index)) {
        int start = text.start(startOfValue(text, index));
        values.removeIf(value -> value.start() >= start);
        values.add(new Token(Kind.STRING, start, text.sql().length()));
        break;
      }
      if (isValueInBackticks(text, index, lastValue)) {
        lastValue = index;
        values.add(new Token(Kind.STRING, text.start(index), text.end(index)));
      }
    }
    return values;
  }

  private static boolean cannotBeSql(Tokens text, int index) {
    return switch (text.kind(index)) {
      case STRING -> index == text.size() - 1 && !Lexer.isClosed(text.sql(), text.get(index));
      case QUOTED, TABLE -> isNoName(text.text(index));
      case PARAMETER -> endsEmailAddress(text, index);
      case SYMBOL ->
          text.is(index, '\\')
              || (text.is(index, '/') && text.is(index - 1, '*') && text.adjoins(index));
      case WORD, NUMBER, COMMENT -> false;
    };
  }

  private static boolean isNoName(String name) {
    return (name.contains("@") || name.contains(":")) && NOT_A_NAME.matcher(name).find();
  }

  /** Whether a parameter is really an email's domain. LIMIT@rows and hints are valid SQL. */
  private static boolean endsEmailAddress(Tokens text, int index) {
    return index > 0
        && text.adjoins(index)
        && text.text(index).startsWith("@")
        && !text.is(index + 1, '{')
        && !text.is(index - 1, Kind.SYMBOL)
        && (text.keyword(index - 1) == null || text.is(index + 1, '.'));
  }

  /** Goes back to a reserved word or a comparison that has space after it. */
  private static int startOfValue(Tokens text, int index) {
    int first = index;
    while (first > 0 && (text.adjoins(first) || !precedesValue(text, first - 1))) {
      first--;
    }
    return first;
  }

  private static boolean precedesValue(Tokens text, int index) {
    Keyword keyword = text.keyword(index);
    return keyword == null ? COMPARISONS.contains(text.text(index)) : keyword.reserved();
  }

  /** Such as `Ann Lee` where a value is expected, and such a column would seldom stand. */
  private static boolean isValueInBackticks(Tokens text, int index, int lastValue) {
    if (!text.is(index, Kind.QUOTED) || text.is(index + 1, '.') || text.is(index + 1, '(')) {
      return false;
    }
    boolean compared =
        (COMPARISONS.contains(text.text(index - 1)) || text.keyword(index - 1) == Keyword.LIKE)
            && !text.is(index - 2, Kind.QUOTED)
            && !text.isWord(index - 2, "STRUCT");
    boolean listed =
        (text.is(index - 1, '(') && text.keyword(index - 2) == Keyword.IN)
            || (text.is(index - 1, ',') && lastValue == index - 2);
    return (compared || listed) && !PLAIN_NAME.matcher(text.text(index)).matches();
  }
}
