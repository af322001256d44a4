package dev.querytab.googlesql.text;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the SQL that a text holds in strings, for EXECUTE IMMEDIATE or EXTERNAL_QUERY to run. */
final class EmbeddedSql {
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?i)[\\s(]*+(?:SELECT|WITH|INSERT|UPDATE|DELETE|MERGE|CREATE|ALTER|DROP|TRUNCATE|CALL"
              + "|EXPORT|LOAD|GRANT|REVOKE|BEGIN|DECLARE)\\s");

  private final Tokens text;
  private final Map<Integer, StringBuilder> sqlByToken = new HashMap<>();
  private final Set<String> variablesWithSql = new HashSet<>();

  private EmbeddedSql(Tokens text) {
    this.text = text;
  }

  static boolean mayBeIn(Tokens text) {
    return text.has("IMMEDIATE") || text.has("EXTERNAL_QUERY");
  }

  /** The SQL, keyed by the token index of its first string. Concatenated strings are joined. */
  static Map<Integer, StringBuilder> in(Tokens text) {
    EmbeddedSql finder = new EmbeddedSql(text);
    if (text.has("IMMEDIATE")) {
      int index = 0;
      while (index < text.size()) {
        index = finder.readStatement(index) + 1;
      }
    }
    if (text.has("EXTERNAL_QUERY")) {
      finder.readExternalQueries();
    }
    return finder.sqlByToken;
  }

  /**
   * Takes both arguments of EXTERNAL_QUERY, since the connection also tells queries apart. In the
   * other databases' SQL, double quotes enclose names.
   */
  private void readExternalQueries() {
    for (int index = 0; index < text.size(); index++) {
      if (!text.is(index, Kind.STRING)) {
        continue;
      }
      if (text.isWord(index - 2, "EXTERNAL_QUERY")) {
        sqlByToken.put(index, new StringBuilder(content(index)));
      } else if (text.isWord(index - 4, "EXTERNAL_QUERY") && text.is(index - 1, ',')) {
        sqlByToken.put(index, new StringBuilder(content(index).replace('"', '`')));
      }
    }
  }

  /** Collects the SQL strings of one statement, and returns the index of its end. */
  private int readStatement(int start) {
    Deque<Boolean> inConcat = new ArrayDeque<>();
    String variable = "";
    boolean executes = false;
    int first = -1;
    int last = -1;
    int index = start;
    for (; index < text.size() && !text.is(index, ';'); index++) {
      if (text.isWord(index, "IMMEDIATE")) {
        executes = true;
      } else if (text.isWord(index, "SET") || text.isWord(index, "DECLARE")) {
        variable = Ascii.toLowerCase(text.text(index + 1));
      } else if (text.is(index, '(')) {
        inConcat.push(text.isWord(index - 1, "CONCAT"));
      } else if (text.is(index, ')')) {
        inConcat.poll();
      } else if (inConcat.isEmpty() && text.isWord(index, "USING")) {
        executes = false;
      } else if (text.is(index, Kind.STRING) && (executes || !variable.isEmpty())) {
        boolean continues =
            (executes || variablesWithSql.contains(variable))
                && (Boolean.TRUE.equals(inConcat.peek()) || isConcatenated(index, last));
        if (continues || isExecuted(index) || STATEMENT.matcher(content(index)).lookingAt()) {
          first = first < 0 ? index : first;
          // The name x stands in for whatever the script puts between two pieces.
          sqlByToken
              .computeIfAbsent(first, key -> new StringBuilder())
              .append(last >= 0 && index - last > 2 ? "x" : "")
              .append(content(index));
          variablesWithSql.add(variable);
          last = index;
        }
      }
    }
    return index;
  }

  private boolean isConcatenated(int index, int lastPiece) {
    return text.isWord(index - 1, "||") || text.isWord(index + 1, "||") || lastPiece == index - 1;
  }

  private boolean isExecuted(int index) {
    return text.isWord(index - 1, "IMMEDIATE")
        || (text.isWord(index - 3, "IMMEDIATE") && text.isWord(index - 2, "FORMAT"));
  }

  /** A string literal without its quotes, and with its common escapes resolved. */
  private String content(int index) {
    String literal = CharMatcher.anyOf("rR").trimLeadingFrom(text.text(index));
    int quotes = literal.startsWith("'''") || literal.startsWith("\"\"\"") ? 3 : 1;
    String inner =
        literal.length() < 2 * quotes ? "" : literal.substring(quotes, literal.length() - quotes);
    return inner.replace("\\'", "'").replace("\\\"", "\"").replace("\\n", "\n");
  }
}
