package dev.querytab.googlesql.syntax;

import dev.querytab.googlesql.text.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed text: its statements, or none and the reason why it failed to parse. */
public record Script(List<Statement> statements, @Nullable Failure failure) {
  /** How deep brackets, subqueries and blocks may nest. */
  public static final int MAX_NESTING = 100;

  /** BigQuery lets a query refer to no more tables than this. */
  public static final int MAX_JOINED = 1000;

  /** Postfix and pipe operators deepen the tree without nesting in the text. */
  private static final int MAX_TREE_DEPTH = 6 * MAX_NESTING;

  /** The cause names what was expected and found, and quotes no literal. */
  public record Failure(int offset, String cause) {}

  /** Takes time in proportion to the text, and never throws. */
  public static Script parse(String sql, List<Token> tokens) {
    try {
      List<Statement> statements = new ScriptParser(new TokenCursor(sql, tokens)).script();
      for (Statement statement : statements) {
        checkDepth(statement, 0, 0);
      }
      return new Script(statements, null);
    } catch (SyntaxError error) {
      return new Script(List.of(), error.failure());
    }
  }

  private static void checkDepth(Node node, int depth, int outerOffset) {
    int offset = node instanceof Expr expr ? expr.span().start() : outerOffset;
    if (depth > MAX_TREE_DEPTH) {
      throw TokenCursor.tooDeep(offset);
    }
    for (Node child : node.children()) {
      checkDepth(child, depth + 1, offset);
    }
  }
}
