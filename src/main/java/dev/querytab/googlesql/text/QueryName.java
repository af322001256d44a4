package dev.querytab.googlesql.text;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Makes a query's display name from its verb, its first columns and its main table. */
final class QueryName {
  private static final int MAX_TABLE_LENGTH = 80;
  private static final int MAX_COLUMN_LENGTH = 18;

  private QueryName() {}

  static String of(Tokens text) {
    String table = mainTable(text);
    String verb = verb(text);
    if (verb.equals("SELECT")) {
      return "SELECT " + columns(text) + (table == null ? "" : " FROM " + table);
    }
    return table == null ? verb : verb + " " + table;
  }

  private static String verb(Tokens text) {
    for (int index = text.next(';', 0);
        index < text.size() - 1;
        index = text.next(';', index + 1)) {
      if (!text.is(index + 1, ';') && !startsWithTempFunction(text)) {
        return "Script";
      }
    }
    Keyword first = text.keyword(0);
    if (first != null
        && first != Keyword.WITH
        && first != Keyword.SELECT
        && first != Keyword.FROM
        && !startsWithTempFunction(text)) {
      return first.name();
    }
    if (first == null && text.size() > 0 && !text.is(0, Kind.SYMBOL)) {
      return "Query";
    }
    return "SELECT";
  }

  /** The first columns of the final SELECT, which tell apart the many queries on one table. */
  private static String columns(Tokens text) {
    List<String> names = new ArrayList<>();
    boolean inList = false;
    int depth = 0;
    // At most two are shown, and a third tells that there are more.
    for (int index = 0; index <= text.size() && names.size() < 3; index++) {
      Keyword keyword = text.keyword(index);
      boolean endsList = keyword == Keyword.FROM || index == text.size() || text.is(index, ';');
      if (depth == 0 && keyword == Keyword.SELECT && names.isEmpty()) {
        inList = true;
      } else if (depth == 0 && inList && (endsList || text.is(index, ','))) {
        boolean named =
            text.is(index - 1, Kind.WORD)
                || text.is(index - 1, Kind.QUOTED)
                || text.is(index - 1, '*');
        if (!text.is(index - 1, ',')) {
          names.add(named ? Ascii.truncate(column(text, index - 1), MAX_COLUMN_LENGTH, "…") : "…");
        }
        inList = !endsList;
      }
      depth +=
          text.is(index, '(') || text.is(index, '[')
              ? 1
              : text.is(index, ')') || text.is(index, ']') ? -1 : 0;
    }
    int count =
        names.size() > 1 && names.get(0).length() + names.get(1).length() < MAX_COLUMN_LENGTH
            ? 2
            : Math.min(1, names.size());
    String shown = String.join(", ", names.subList(0, count));
    return names.isEmpty()
        ? "…"
        : names.size() > count && !shown.endsWith("…") ? shown + ", …" : shown;
  }

  private static String column(Tokens text, int index) {
    String name = text.text(index).replace("`", "");
    return (text.isWord(index - 1, "AS") ? TableNames.generalize(name) : name)
        .toLowerCase(Locale.ROOT);
  }

  private static boolean startsWithTempFunction(Tokens text) {
    return text.isWord(2, "FUNCTION") && (text.isWord(1, "TEMP") || text.isWord(1, "TEMPORARY"));
  }

  /** The first table name with a dataset, since a name without one is usually a CTE. */
  private static @Nullable String mainTable(Tokens text) {
    String unqualified = null;
    for (int index = text.next(Kind.TABLE, 0);
        index < text.size();
        index = text.next(Kind.TABLE, index + 1)) {
      List<String> parts =
          Splitter.on('.').splitToList(TableNames.generalize(TableNames.bare(text.text(index))));
      String name =
          Ascii.truncate(
              String.join(".", parts.subList(Math.max(0, parts.size() - 2), parts.size())),
              MAX_TABLE_LENGTH,
              "...");
      if (parts.size() > 1) {
        return name;
      }
      if (unqualified == null) {
        unqualified = name;
      }
    }
    return unqualified;
  }
}
