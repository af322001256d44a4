package dev.querytab.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A name for people to know a query by: its verb and its main table. */
final class QueryName {
  private static final int MAX_TABLE_LENGTH = 80;

  private QueryName() {}

  static String of(SqlText text) {
    String table = mainTable(text);
    return table == null ? verb(text) : verb(text) + " " + table;
  }

  private static String verb(SqlText text) {
    for (int index = 0; index < text.size() - 1; index++) {
      if (text.is(index, ';') && !text.is(index + 1, ';') && !startsWithTempFunction(text)) {
        return "Script on";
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
    if (first == null && text.kind(0) == Token.Kind.WORD) {
      return "Query";
    }
    return text.isWord(0, "SELECT") && text.is(1, '*') ? "SELECT * FROM" : "SELECT";
  }

  private static boolean startsWithTempFunction(SqlText text) {
    return text.isWord(2, "FUNCTION") && (text.isWord(1, "TEMP") || text.isWord(1, "TEMPORARY"));
  }

  /** The first name with a dataset, since one without is usually a WITH clause's. */
  private static @Nullable String mainTable(SqlText text) {
    String unqualified = null;
    for (int index = 0; index < text.size(); index++) {
      if (text.kind(index) != Token.Kind.TABLE) {
        continue;
      }
      List<String> parts =
          Splitter.on('.').splitToList(TableNames.general(TableNames.bare(text.text(index))));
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
