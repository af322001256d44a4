package dev.querytab.googlesql.text;

import com.google.common.base.Splitter;
import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Writes a query in the normal form that all its runs share. Its hash is the stored fingerprint, so
 * any change to the output changes the store's format.
 */
final class Normalizer {
  /** An open bracket, or the statement itself. */
  private static final class Scope {
    /** In an IN list, an array or VALUES, an item that repeats the one before it is dropped. */
    boolean collapsesRepeats;

    /** Within such a list, at any depth, NULL and parameters are values like any other. */
    boolean holdsValues;

    /** In GROUP BY and ORDER BY, a bare number names a column. */
    boolean takesOrdinals;

    /** Where the previous and the current list item start in the output. */
    int previousItem = -1;

    int item = -1;
  }

  private final Tokens text;
  private final Map<Integer, StringBuilder> embedded;
  private final boolean findsGeneratedNames;

  /** Only the aliases that may have generated parts. */
  private final Set<String> aliases = new HashSet<>();

  private final Set<String> localNames = new HashSet<>();
  private final Pieces out;
  private final Deque<Scope> outerScopes = new ArrayDeque<>();
  private Scope scope = new Scope();

  private Normalizer(
      Tokens text, Map<Integer, StringBuilder> embedded, boolean findsGeneratedNames) {
    this.text = text;
    this.embedded = embedded;
    this.findsGeneratedNames = findsGeneratedNames;
    this.out = new Pieces(text);
  }

  static TextBuilder normalize(Tokens text) {
    return new Normalizer(text, EmbeddedSql.in(text), true).run();
  }

  /** The normal form without the work of {@link GeneratedNames}, as release 0.2.0 wrote it. */
  static TextBuilder withGeneratedNames(Tokens text) {
    return new Normalizer(text, EmbeddedSql.in(text), false).run();
  }

  private TextBuilder run() {
    findLocalNames();
    for (int index = 0; index < text.size(); index++) {
      if (text.is(index, Kind.WORD)) {
        word(index);
      } else if (text.is(index, Kind.SYMBOL)) {
        symbol(index);
      } else {
        rare(index);
      }
    }
    endList();
    while (out.endsWith(';')) {
      out.truncate(out.size() - 1);
    }
    return out.text();
  }

  private void rare(int index) {
    switch (text.kind(index)) {
      case STRING -> string(index);
      case NUMBER -> number(index);
      case PARAMETER -> out.add(scope.holdsValues ? "?" : lower(text.text(index)));
      case TABLE -> out.add(table(index));
      case QUOTED -> quoted(index);
      case WORD, SYMBOL, COMMENT -> {}
    }
  }

  /** WITH names and aliases stand where tables do, but are not case-sensitive. */
  private void findLocalNames() {
    for (int index = 0; index < text.size() - 1; index++) {
      boolean as = text.isWord(index, "AS");
      if (as && index > 0 && text.is(index + 1, '(') && !text.is(index - 1, Kind.TABLE)) {
        localNames.add(lower(text.text(index - 1).replace("`", "")));
      }
      boolean beforeAlias =
          as
              || text.isWord(index, "DECLARE")
              || text.is(index, Kind.TABLE)
              || (text.is(index, ')') && text.keyword(index + 1) == null);
      if (beforeAlias && !text.is(index + 1, Kind.SYMBOL) && !isOrdinary(index + 1)) {
        aliases.add(lower(text.text(index + 1).replace("`", "")));
      }
    }
    aliases.addAll(localNames);
  }

  private boolean isOrdinary(int index) {
    return TableNames.isOrdinary(text.bytes(), text.start(index), text.end(index));
  }

  private String generalize(String name) {
    return findsGeneratedNames ? TableNames.generalize(name) : TableNames.withoutKnownParts(name);
  }

  private String table(int index) {
    String bare = TableNames.bare(text.text(index));
    String name = generalize(bare);
    return localNames.contains(lower(bare))
        ? identifier(lower(name))
        : name.indexOf('.') < 0 ? identifier(name) : "`" + name + "`";
  }

  private void quoted(int index) {
    String name = text.text(index).replace("`", "");
    List<String> parts = Splitter.on('.').splitToList(name);
    for (int part = 0; part < parts.size(); part++) {
      boolean last = part == parts.size() - 1;
      boolean afterDot = part > 0 || text.is(index - 1, '.');
      String folded =
          foldCase(
              parts.get(part), !last || text.is(index + 1, '.'), last && text.is(index + 1, '('));
      out.add(afterDot && isPlain(folded) ? folded : identifier(folded));
      if (!last) {
        out.add('.');
      }
    }
  }

  private void word(int index) {
    Keyword keyword = text.keyword(index);
    if (keyword == null) {
      boolean qualifies = text.is(index + 1, '.');
      boolean called = text.is(index + 1, '(');
      if (called || (!qualifies && aliases.isEmpty()) || isOrdinary(index)) {
        out.addWord(index, called);
      } else {
        out.add(foldCase(text.text(index), qualifies, false));
      }
      return;
    }
    switch (keyword) {
      case TRUE, FALSE -> out.add(followsIs(index) ? keyword.name() : "?");
      case NULL -> out.add(scope.holdsValues && !followsIs(index) ? "?" : "NULL");
      case VALUES -> {
        out.addWord(index, true);
        if (text.is(index + 1, '(') && !scope.collapsesRepeats) {
          startList();
        }
      }
      case BY -> {
        scope.takesOrdinals = text.isWord(index - 1, "GROUP") || text.isWord(index - 1, "ORDER");
        out.addWord(index, true);
      }
      case SELECT, LIMIT, HAVING, QUALIFY, WINDOW, WHEN -> {
        if (keyword != Keyword.WHEN || isMergeClause(index)) {
          endList();
          scope.takesOrdinals = false;
        }
        out.addWord(index, true);
      }
      default -> out.addWord(index, true);
    }
  }

  private boolean isMergeClause(int when) {
    return text.isWord(when + 1, "MATCHED") || text.isWord(when + 2, "MATCHED");
  }

  private boolean followsIs(int index) {
    return text.isWord(index - 1, "IS")
        || (text.isWord(index - 1, "NOT") && text.isWord(index - 2, "IS"));
  }

  /** Functions go in upper case and columns in lower, since BigQuery ignores the case of both. */
  private String foldCase(String name, boolean qualifies, boolean called) {
    if (called) {
      return name.toUpperCase(Locale.ROOT);
    }
    // An alias may be generated anew for each run, whereas a column's name is fixed by its table.
    boolean isAlias = findsGeneratedNames && aliases.contains(lower(name));
    return lower(isAlias || qualifies ? generalize(name) : name);
  }

  /** Backticks stay only where the name would read differently without them. */
  private static String identifier(String name) {
    if (!isPlain(name)) {
      return "`" + name + "`";
    }
    Keyword keyword = Keyword.at(name, 0, name.length());
    if (keyword == null) {
      return name;
    }
    return keyword.reserved() ? "`" + name + "`" : keyword.name();
  }

  private static boolean isPlain(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (!Lexer.isWordPart(c) && c != '{' && c != '}') {
        return false;
      }
    }
    return !name.isEmpty();
  }

  /**
   * A string becomes a question mark. If it holds SQL or a connection it becomes a hash, which
   * tells two queries apart without showing the string.
   */
  private void string(int index) {
    StringBuilder sql = embedded.isEmpty() ? null : embedded.get(index);
    if (sql != null) {
      TextBuilder normalized =
          new Normalizer(SqlText.of(sql.toString()).code(), Map.of(), findsGeneratedNames).run();
      out.add("{sql " + Fingerprint.of(normalized) + "}");
    } else if (!text.is(index - 1, Kind.STRING)) {
      out.add('?');
    }
  }

  private void number(int index) {
    boolean startsItem = text.is(index - 1, ',') || text.isWord(index - 1, "BY");
    boolean endsItem =
        !text.is(index + 1, Kind.SYMBOL)
            || text.is(index + 1, ',')
            || text.is(index + 1, ')')
            || text.is(index + 1, ';');
    out.add(scope.takesOrdinals && startsItem && endsItem ? text.text(index) : "?");
  }

  private void symbol(int index) {
    char symbol = text.symbol(index);
    switch (symbol) {
      case '(', '[' -> open(index, symbol);
      case ')', ']' -> close(symbol);
      case ',' -> comma(index);
      case ';' -> {
        endList();
        scope.takesOrdinals = false;
        out.add(symbol);
      }
      case '-', '+' -> {
        // A masked number is a question mark.
        boolean beforeNumber = text.is(index + 1, Kind.NUMBER) || text.isWord(index + 1, "?");
        if (!beforeNumber || endsOperand(index - 1)) {
          out.add(symbol);
        }
      }
      case 0 -> out.add(text.isWord(index, "<>") ? "!=" : text.text(index));
      default -> out.add(symbol);
    }
  }

  /** Whether a sign after this token is arithmetic, not part of a literal. */
  private boolean endsOperand(int index) {
    if (text.is(index, Kind.SYMBOL)) {
      return text.is(index, ')') || text.is(index, ']');
    }
    Keyword keyword = text.keyword(index);
    return keyword == null
        ? index >= 0
        : !keyword.reserved() || keyword == Keyword.END || keyword == Keyword.NULL;
  }

  private void open(int index, char bracket) {
    out.add(bracket);
    boolean holdsValues = scope.holdsValues;
    outerScopes.push(scope);
    scope = new Scope();
    scope.holdsValues = holdsValues;
    boolean isList = bracket == '[' || text.isWord(index - 1, "IN");
    if (isList && !text.isWord(index + 1, "WITH")) {
      startList();
      if (text.is(index + 1, ']')) {
        out.add('?');
      }
    }
  }

  private void close(char bracket) {
    endList();
    if (!outerScopes.isEmpty()) {
      scope = outerScopes.pop();
    }
    out.add(bracket);
  }

  private void comma(int index) {
    if (text.keyword(index + 1) == Keyword.FROM) {
      return;
    }
    dropRepeatedItem();
    out.add(',');
    scope.item = out.size();
  }

  private void startList() {
    scope.collapsesRepeats = true;
    scope.holdsValues = true;
    scope.previousItem = -1;
    scope.item = out.size();
  }

  private void endList() {
    dropRepeatedItem();
    scope.collapsesRepeats = false;
    scope.holdsValues = false;
  }

  private void dropRepeatedItem() {
    if (!scope.collapsesRepeats) {
      return;
    }
    int length = out.size() - scope.item;
    boolean sameLength = scope.previousItem >= 0 && scope.item - 1 - scope.previousItem == length;
    if (sameLength && out.repeats(scope.previousItem, scope.item, length)) {
      out.truncate(scope.item - 1);
    } else {
      scope.previousItem = scope.item;
    }
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
