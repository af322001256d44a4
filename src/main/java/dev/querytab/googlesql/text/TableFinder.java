package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one token of each table name. Table names need finding because they alone are
 * case-sensitive and may hold hyphens and digits that elsewhere are arithmetic.
 */
final class TableFinder {
  private final Tokens text;
  private final List<Token> tables = new ArrayList<>();

  /** By bracket depth: whether a comma there starts another table. */
  private final boolean[] inFromClause;

  /** By bracket depth: whether the bracket is that of EXTRACT(part FROM value). */
  private final boolean[] inExtract;

  private int afterTable = -1;
  private int depth;
  private boolean tableExpected;

  private TableFinder(Tokens text) {
    this.text = text;
    this.inFromClause = new boolean[text.size() + 1];
    this.inExtract = new boolean[text.size() + 1];
  }

  static List<Token> tables(Tokens text) {
    TableFinder finder = new TableFinder(text);
    int index = 0;
    while (index < text.size()) {
      index = finder.next(index);
    }
    return finder.tables;
  }

  private int next(int index) {
    Keyword keyword = text.keyword(index);
    if (tableExpected && startsName(index, keyword)) {
      int last = lastOfName(index);
      tableExpected = false;
      if (last > index || !text.is(index + 1, '(') || !inFromClause[depth]) {
        tables.add(new Token(Kind.TABLE, text.start(index), text.end(last)));
        afterTable = last + 1;
        return last + 1;
      }
    }
    if (keyword != null) {
      onKeyword(index, keyword);
    } else if (text.is(index, Kind.SYMBOL)) {
      onSymbol(index);
    } else {
      tableExpected = false;
    }
    return index + 1;
  }

  private void onKeyword(int index, Keyword keyword) {
    tableExpected =
        switch (keyword) {
          case FROM -> {
            boolean clause = !inExtract[depth] && !isDistinctFrom(index);
            if (clause) {
              inFromClause[depth] = true;
            }
            yield clause;
          }
          case JOIN -> {
            inFromClause[depth] = true;
            yield true;
          }
          case SELECT,
              WHERE,
              GROUP,
              ORDER,
              HAVING,
              QUALIFY,
              WINDOW,
              LIMIT,
              UNION,
              INTERSECT,
              SET,
              VALUES -> {
            inFromClause[depth] = false;
            yield false;
          }
          case WITH -> {
            if (!text.isWord(index + 1, "OFFSET")) {
              inFromClause[depth] = false;
            }
            yield false;
          }
          case INTO, MERGE -> true;
          case USING -> !text.is(index + 1, '(');
          case INSERT, UPDATE, DELETE, CALL -> startsStatement(index) && !text.is(index + 1, '(');
          case TABLE, VIEW, MODEL, FUNCTION, PROCEDURE, SCHEMA -> precedesObjectName(index);
          case CLONE, COPY, LIKE -> index == afterTable;
          case IF, NOT, EXISTS -> tableExpected;
          default -> false;
        };
  }

  private void onSymbol(int index) {
    if (text.is(index, '(') || text.is(index, '[')) {
      depth++;
      inFromClause[depth] = tableExpected;
      inExtract[depth] = text.keyword(index - 1) == Keyword.EXTRACT;
      return;
    }
    if (text.is(index, ')') || text.is(index, ']')) {
      depth = Math.max(0, depth - 1);
    } else if (text.is(index, ';') || text.isWord(index, "|>")) {
      inFromClause[depth] = false;
    }
    tableExpected = text.is(index, ',') && inFromClause[depth];
  }

  private boolean isDistinctFrom(int index) {
    return text.keyword(index - 1) == Keyword.DISTINCT;
  }

  private boolean startsStatement(int index) {
    Keyword before = text.keyword(index - 1);
    return index == 0
        || text.is(index - 1, ';')
        || before == Keyword.THEN
        || before == Keyword.ELSE
        || before == Keyword.BEGIN
        || before == Keyword.DO
        || before == Keyword.LOOP;
  }

  /** Tells "CREATE TABLE x" and "ML.PREDICT(MODEL a.b" from a column that is called "model". */
  private boolean precedesObjectName(int index) {
    Keyword before = text.keyword(index - 1);
    if (before == null) {
      return text.isWord(index - 1, "EXTERNAL")
          || text.isWord(index - 1, "SNAPSHOT")
          || ((text.is(index - 1, '(') || text.is(index - 1, ','))
              && (text.is(index + 2, '.')
                  || text.is(index + 2, '-')
                  || text.is(index + 1, Kind.QUOTED)));
    }
    return switch (before) {
      case CREATE, REPLACE, TEMP, TEMPORARY, MATERIALIZED, DROP, ALTER, TRUNCATE, TABLE -> true;
      default -> false;
    };
  }

  private boolean startsName(int index, @Nullable Keyword keyword) {
    if (keyword == null) {
      return text.is(index, Kind.WORD) || text.is(index, Kind.QUOTED) || isLegacyName(index);
    }
    boolean continues =
        text.is(index + 1, '.') || (text.is(index + 1, '-') && text.adjoins(index + 1));
    return continues
        || (!keyword.reserved() && keyword != Keyword.FUNCTION && keyword != Keyword.VALUES);
  }

  /** Legacy SQL writes [project:dataset.table]. */
  private boolean isLegacyName(int index) {
    return text.is(index, '[') && text.is(index + 1, Kind.WORD) && text.adjoins(index + 1);
  }

  private int lastOfName(int first) {
    int last = first;
    while (continuesName(last + 1)) {
      last++;
    }
    return text.is(first, '[') && text.is(last + 1, ']') ? last + 1 : last;
  }

  private boolean continuesName(int index) {
    if (text.is(index, '.')) {
      return isNamePart(index + 1) || text.is(index + 1, '*');
    }
    if (isNamePart(index)) {
      return text.is(index - 1, '.')
          || (text.adjoins(index) && text.is(index - 1, Kind.SYMBOL) && !text.is(index - 1, '*'));
    }
    if (!text.adjoins(index)) {
      return false;
    }
    // Legacy SQL's decorator, as in table@1700000000000.
    if (text.is(index, Kind.PARAMETER) && text.text(index).startsWith("@")) {
      return true;
    }
    boolean joins = text.is(index, '-') || text.is(index, ':') || text.is(index, '$');
    return text.is(index, '*') || (joins && isNamePart(index + 1) && text.adjoins(index + 1));
  }

  private boolean isNamePart(int index) {
    Kind kind = text.kind(index);
    return kind == Kind.WORD || kind == Kind.QUOTED || kind == Kind.NUMBER;
  }
}
