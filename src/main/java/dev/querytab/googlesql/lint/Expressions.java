package dev.querytab.googlesql.lint;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Doubles;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Node;
import dev.querytab.googlesql.syntax.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Helpers that take an expression apart. */
final class Expressions {
  private Expressions() {}

  /** The expressions in a node, itself included, without looking into subqueries. */
  static List<Expr> within(Node node) {
    List<Expr> found = new ArrayList<>();
    collect(node, found);
    return found;
  }

  private static void collect(Node node, List<Expr> found) {
    if (node instanceof Expr expr) {
      found.add(expr);
    }
    if (!(node instanceof Expr.Subquery)) {
      for (Node child : node.children()) {
        collect(child, found);
      }
    }
  }

  static List<Expr.Name> names(Node node) {
    List<Expr.Name> names = new ArrayList<>();
    for (Expr expr : within(node)) {
      if (expr instanceof Expr.Name name) {
        names.add(name);
      }
    }
    return names;
  }

  /** Whether any expression {@link #within} a node passes the test. */
  static boolean contains(Node node, Predicate<Expr> test) {
    return within(node).stream().anyMatch(test);
  }

  static boolean hasSubquery(Node node) {
    return contains(node, Expr.Subquery.class::isInstance);
  }

  /** The terms that an operator joins, however they are bracketed. */
  static List<Expr> split(@Nullable Expr expr, Operator operator) {
    if (expr instanceof Expr.Operation operation && operation.operator() == operator) {
      List<Expr> terms = new ArrayList<>();
      operation.operands().forEach(operand -> terms.addAll(split(operand, operator)));
      return terms;
    }
    return expr == null ? List.of() : List.of(expr);
  }

  static boolean isLiteral(@Nullable Expr expr, String text) {
    return expr instanceof Expr.Literal literal && Ascii.equalsIgnoreCase(literal.text(), text);
  }

  static boolean isMasked(Node node) {
    return node instanceof Expr.Literal literal && literal.masked();
  }

  /** The value of a decimal number literal; null for anything else, or if it is masked. */
  static @Nullable Double number(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.type() == Expr.Literal.Type.NUMBER
        ? Doubles.tryParse(literal.text())
        : null;
  }

  /** The content of a string literal, still escaped; null for anything else, or if masked. */
  static @Nullable String string(Expr expr) {
    if (expr instanceof Expr.Literal literal
        && literal.type() == Expr.Literal.Type.STRING
        && !literal.masked()) {
      String text = literal.text();
      return text.substring(CharMatcher.anyOf("'\"").indexIn(text) + 1, text.length() - 1);
    }
    return null;
  }
}
