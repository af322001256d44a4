package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** SQL text with its tokens: the code, in which each table name is one token, and the comments. */
public final class SqlText {
  private final Tokens code;
  private final List<Token> comments;
  private final boolean misquoted;

  /** Takes over the lexer's tokens, and changes them. */
  SqlText(Tokens tokens) {
    code = tokens;
    comments = code.removeComments();
    boolean unreadable = code.size() > 0 && !Lexer.isClosed(sql(), code.get(code.size() - 1));
    code.replace(TableFinder.tables(code));
    List<Token> values = MisquotedValues.asStrings(code);
    code.replace(values);
    misquoted = unreadable || !values.isEmpty();
  }

  public static SqlText of(String sql) {
    return new SqlText(Lexer.splitEitherDialect(sql));
  }

  /** Whether the text has an unclosed quote, or a value with no quotes or the wrong ones. */
  boolean misquoted() {
    return misquoted;
  }

  /** Whether anything but plain space may stand between two tokens of the code. */
  boolean hasOddGaps() {
    int first = code.start(0);
    int last = code.start(code.size() - 1);
    return code.hasOddSpace()
        || comments.stream().anyMatch(comment -> comment.start() > first && comment.start() < last);
  }

  Tokens code() {
    return code;
  }

  public String sql() {
    return code.sql();
  }

  /** Code and comments, in the order of the text. */
  public List<Token> tokens() {
    List<Token> merged = new ArrayList<>(code.size() + comments.size());
    int comment = 0;
    for (Token token : code.toList()) {
      while (comment < comments.size() && comments.get(comment).start() < token.start()) {
        merged.add(comments.get(comment++));
      }
      merged.add(token);
    }
    merged.addAll(comments.subList(comment, comments.size()));
    return merged;
  }

  public boolean isKeyword(Token token) {
    return token.kind() == Kind.WORD && Keyword.at(sql(), token.start(), token.end()) != null;
  }
}
