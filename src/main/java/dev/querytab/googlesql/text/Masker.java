package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
import org.jspecify.annotations.Nullable;

/** Removes a query's comments, and replaces what may be a customer's data with question marks. */
final class Masker {
  private Masker() {}

  static TextBuilder literals(SqlText text) {
    return rewrite(text, false);
  }

  /**
   * For a text that BigQuery refused, where any name may be a value that lacks its quotes. Only
   * keywords, punctuation and the names of tables are left.
   */
  static TextBuilder literalsAndNames(SqlText text) {
    return rewrite(text, true);
  }

  private static boolean mayBeData(Tokens text, int index) {
    return switch (text.kind(index)) {
      case WORD -> text.keyword(index) == null;
      case QUOTED, PARAMETER -> true;
      case TABLE ->
          (text.keyword(0) == null && !text.is(0, '('))
              || !TableNames.bare(text.text(index)).contains(".");
      case STRING, NUMBER, SYMBOL, COMMENT -> false;
    };
  }

  /** Null if the token stays as it is. */
  private static @Nullable String withoutLiteral(Tokens text, int index) {
    if (text.is(index, Kind.STRING)) {
      return "'?'";
    }
    if (text.is(index, Kind.NUMBER)) {
      return "?";
    }
    return text.is(index, Kind.TABLE) ? withoutComments(text.text(index)) : null;
  }

  /** Comments may stand even between the parts of a table's name. */
  private static String withoutComments(String name) {
    StringBuilder code = new StringBuilder();
    int copied = 0;
    for (Token token : Lexer.splitEitherDialect(name).removeComments()) {
      code.append(name, copied, token.start());
      copied = token.end();
    }
    return code.append(name, copied, name.length()).toString();
  }

  private static TextBuilder rewrite(SqlText parsed, boolean names) {
    Tokens text = parsed.code();
    TextBuilder masked = new TextBuilder(text);
    boolean everyToken = names || parsed.hasOddGaps();
    int copied = text.start(0);
    for (int index = 0; index < text.size(); index++) {
      index = everyToken ? index : Math.min(text.nextRare(index), text.size() - 1);
      int start = text.start(index);
      if (index > 0 && !isPlainSpace(text.bytes(), text.end(index - 1), start)) {
        masked.copy(copied, text.end(index - 1));
        masked.append(spacing(text.sql().substring(text.end(index - 1), start)));
        copied = start;
      }
      String written = names && mayBeData(text, index) ? "?" : withoutLiteral(text, index);
      if (written != null) {
        masked.copy(copied, start);
        masked.append(written);
        copied = text.end(index);
      }
    }
    masked.copy(copied, text.end(text.size() - 1));
    return masked;
  }

  private static boolean isPlainSpace(byte[] text, int from, int until) {
    int position = from;
    while (position < until && Lexer.isPlainSpace(text[position])) {
      position++;
    }
    return position == until;
  }

  /** A gap between tokens without its comments, or the lines that held only comments. */
  private static String spacing(String gap) {
    if (gap.isBlank()) {
      return gap;
    }
    String space = withoutComments(gap);
    int lastLine = Math.max(space.lastIndexOf('\n'), space.lastIndexOf('\r'));
    return lastLine < 0 ? " " : "\n" + space.substring(lastLine + 1);
  }
}
