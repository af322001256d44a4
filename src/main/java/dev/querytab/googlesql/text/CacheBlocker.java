package dev.querytab.googlesql.text;

import java.util.List;
import java.util.Locale;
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

  static @Nullable CacheBlocker find(SqlText text) {
    CacheBlocker found = null;
    for (int index = 0; index < text.size(); index++) {
      CacheBlocker blocker = at(text, index);
      if (blocker != null && (found == null || blocker.cause.compareTo(found.cause) < 0)) {
        found = blocker;
      }
    }
    return found;
  }

  private static @Nullable CacheBlocker at(SqlText text, int index) {
    if (text.kind(index) == Token.Kind.TABLE) {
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
    // The CURRENT_ functions may be written without parentheses.
    if (keyword != null && keyword.name().startsWith("CURRENT_") && !text.isWord(index - 1, "AS")) {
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
