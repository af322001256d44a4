package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL text with its tokens: the code, in which each table name is one token, and the comments. */
public final class SqlText {
  private static final Token NOTHING = new Token(Kind.COMMENT, 0, 0);

  private final String sql;
  private final List<Token> code;
  private final List<Token> comments;
  private final boolean misquoted;

  private SqlText(String sql, List<Token> code, List<Token> comments, boolean misquoted) {
    this.misquoted = misquoted;
    this.sql = sql;
    this.code = code;
    this.comments = comments;
  }

  public static SqlText of(String sql) {
    List<Token> all = Lexer.splitEitherDialect(sql);
    List<Token> code = new ArrayList<>(all.size());
    List<Token> comments = new ArrayList<>();
    for (Token token : all) {
      (token.kind() == Kind.COMMENT ? comments : code).add(token);
    }
    List<Token> marked = TableFinder.mark(new SqlText(sql, code, comments, false));
    List<Token> requoted = MisquotedValues.asStrings(new SqlText(sql, marked, comments, false));
    boolean unreadable = !code.isEmpty() && !Lexer.isClosed(sql, code.get(code.size() - 1));
    return new SqlText(sql, requoted, comments, unreadable || !requoted.equals(marked));
  }

  /** Whether the text has an unclosed quote, or a value with no quotes or the wrong ones. */
  boolean misquoted() {
    return misquoted;
  }

  public String sql() {
    return sql;
  }

  /** Code and comments, in the order of the text. */
  public List<Token> tokens() {
    List<Token> merged = new ArrayList<>(code.size() + comments.size());
    int comment = 0;
    for (Token token : code) {
      while (comment < comments.size() && comments.get(comment).start() < token.start()) {
        merged.add(comments.get(comment++));
      }
      merged.add(token);
    }
    merged.addAll(comments.subList(comment, comments.size()));
    return merged;
  }

  public boolean isKeyword(Token token) {
    return token.kind() == Kind.WORD && Keyword.at(sql, token.start(), token.end()) != null;
  }

  int size() {
    return code.size();
  }

  /** Out of range gives a token that matches nothing, which spares callers the bounds checks. */
  Token get(int index) {
    return index >= 0 && index < code.size() ? code.get(index) : NOTHING;
  }

  Kind kind(int index) {
    return get(index).kind();
  }

  String text(int index) {
    return get(index).text(sql);
  }

  boolean is(int index, char symbol) {
    return get(index).is(sql, symbol);
  }

  boolean isWord(int index, String word) {
    return get(index).isWord(sql, word);
  }

  /** Whether nothing stands between this token and the one before it. */
  boolean adjoins(int index) {
    return get(index - 1).end() == get(index).start();
  }

  /** After a dot even a reserved word is a name. */
  @Nullable Keyword keyword(int index) {
    Token token = get(index);
    return token.kind() == Kind.WORD && !is(index - 1, '.')
        ? Keyword.at(sql, token.start(), token.end())
        : null;
  }
}
