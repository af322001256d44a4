package dev.querytab.googlesql.text;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What keeps a query's result out of BigQuery's cache. The culprit is a function or a table. */
public record CacheBlocker(Cause cause, String culprit) {
  /** The kinds of blocker. If a text has several, the one that comes first here is reported. */
  public enum Cause {
    NON_DETERMINISTIC,
    WILDCARD,
    NEVER_CACHED
  }

  private static final List<String> NON_DETERMINISTIC_CALLS =
      List.of("RAND", "GENERATE_UUID", "SESSION_USER", "NOW");

  /** These may be written without parentheses. */
  private static final Set<Keyword> CLOCKS =
      EnumSet.range(Keyword.CURRENT_DATE, Keyword.CURRENT_TIMESTAMP);

  static @Nullable CacheBlocker find(Tokens text) {
    boolean wordsMatter =
        text.has("TABLESAMPLE")
            || NON_DETERMINISTIC_CALLS.stream().anyMatch(text::has)
            || CLOCKS.stream().anyMatch(clock -> text.has(clock.name()));
    CacheBlocker found = null;
    for (int index = 0; index < text.size(); index++) {
      index = wordsMatter ? index : text.next(Token.Kind.TABLE, index);
      CacheBlocker blocker = at(text, index);
      if (blocker != null && (found == null || blocker.cause.compareTo(found.cause) < 0)) {
        found = blocker;
      }
    }
    return found;
  }

  private static @Nullable CacheBlocker at(Tokens text, int index) {
    if (text.is(index, Token.Kind.TABLE)) {
      String table = TableNames.generalize(TableNames.bare(text.text(index)));
      if (table.endsWith("*")) {
        return new CacheBlocker(Cause.WILDCARD, table);
      }
      return table.toUpperCase(Locale.ROOT).contains("INFORMATION_SCHEMA.")
          ? new CacheBlocker(Cause.NEVER_CACHED, "INFORMATION_SCHEMA")
          : null;
    }
    Keyword keyword = text.keyword(index);
    if (keyword == Keyword.TABLESAMPLE) {
      return new CacheBlocker(Cause.NEVER_CACHED, keyword.name());
    }
    if (keyword != null && CLOCKS.contains(keyword) && !text.isWord(index - 1, "AS")) {
      return new CacheBlocker(Cause.NON_DETERMINISTIC, keyword.name() + "()");
    }
    if (text.is(index + 1, '(') && !text.is(index - 1, '.')) {
      for (String function : NON_DETERMINISTIC_CALLS) {
        if (text.isWord(index, function)) {
          return new CacheBlocker(Cause.NON_DETERMINISTIC, function + "()");
        }
      }
    }
    return null;
  }
}
