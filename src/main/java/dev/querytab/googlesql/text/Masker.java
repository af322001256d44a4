package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
import java.util.function.IntFunction;

/** Removes a query's comments, and replaces what may be a customer's data with question marks. */
final class Masker {
  private Masker() {}

  static String literals(SqlText text) {
    return rewrite(text, index -> withoutLiteral(text, index));
  }

  /**
   * For a text that BigQuery refused, where any name may be a value that lacks its quotes. Only
   * keywords, punctuation and the names of tables are left.
   */
  static String literalsAndNames(SqlText text) {
    boolean isStatement = text.keyword(0) != null || text.is(0, '(');
    return rewrite(
        text,
        index -> {
          boolean mayBeData =
              switch (text.kind(index)) {
                case WORD -> text.keyword(index) == null;
                case QUOTED, PARAMETER -> true;
                case TABLE -> !isStatement || !TableNames.bare(text.text(index)).contains(".");
                case STRING, NUMBER, SYMBOL, COMMENT -> false;
              };
          return mayBeData ? "?" : withoutLiteral(text, index);
        });
  }

  private static String withoutLiteral(SqlText text, int index) {
    return switch (text.kind(index)) {
      case STRING -> "'?'";
      case NUMBER -> "?";
      case TABLE -> withoutComments(text.text(index));
      default -> text.text(index);
    };
  }

  /** Comments may stand even between the parts of a table's name. */
  private static String withoutComments(String name) {
    StringBuilder code = new StringBuilder();
    int copied = 0;
    for (Token token : Lexer.splitEitherDialect(name)) {
      if (token.kind() == Kind.COMMENT) {
        code.append(name, copied, token.start());
        copied = token.end();
      }
    }
    return code.append(name, copied, name.length()).toString();
  }

  private static String rewrite(SqlText text, IntFunction<String> written) {
    StringBuilder masked = new StringBuilder(text.sql().length());
    for (int index = 0; index < text.size(); index++) {
      if (index > 0 && !text.adjoins(index)) {
        masked.append(
            spacing(text.sql().substring(text.get(index - 1).end(), text.get(index).start())));
      }
      masked.append(written.apply(index));
    }
    return masked.toString();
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
