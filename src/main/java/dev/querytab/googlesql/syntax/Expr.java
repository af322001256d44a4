package dev.querytab.googlesql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. Parentheses leave no node. */
public sealed interface Expr extends Node {
  TextSpan span();

  @Override
  default List<? extends Node> children() {
    return operands();
  }

  /** Empty for anything but an {@link Operation}. */
  default List<Expr> operands() {
    return List.of();
  }

  default boolean is(Operator wanted) {
    return this instanceof Operation operation && operation.operator() == wanted;
  }

  /** A value written out. DATE '2026-01-01' is a CAST of one. */
  record Literal(TextSpan span, Type type, String text) implements Expr {
    public enum Type {
      NULL,
      BOOLEAN,
      NUMBER,
      STRING,
      /** A masked number or a positional parameter: the text cannot tell which. */
      QUESTION_MARK
    }

    public boolean masked() {
      return type == Type.QUESTION_MARK || text.equals("'?'");
    }
  }

  /** A named parameter or a system variable. */
  record Parameter(TextSpan span) implements Expr {}

  /** A column, variable or field, with each part of its path in lower case. */
  record Name(TextSpan span, List<String> path) implements Expr {
    public String last() {
      return path.get(path.size() - 1);
    }
  }

  /** An argument that is not a value, in upper case: a date part, a type, or a model's name. */
  record Word(TextSpan span, String text) implements Expr {}

  /**
   * A function call. CAST and EXTRACT have the value first and a {@link Word} second.
   *
   * @param function the dotted name in upper case
   * @param modifiers what follows the arguments: ORDER BY, LIMIT, HAVING and the window's keys
   */
  record Call(
      TextSpan span,
      String function,
      List<Expr> arguments,
      boolean distinct,
      List<Expr> modifiers,
      Window window)
      implements Expr {
    /** The kind of OVER clause. A named window counts as partitioned. */
    public enum Window {
      NONE,
      PARTITIONED,
      ALL_ROWS
    }

    public boolean windowed() {
      return window != Window.NONE;
    }

    static Call plain(TextSpan span, String function, List<Expr> arguments) {
      return new Call(span, function, arguments, false, List.of(), Window.NONE);
    }

    @Override
    public List<? extends Node> children() {
      return modifiers.isEmpty()
          ? arguments
          : new NodeChildren().and(arguments).and(modifiers).list();
    }
  }

  /** NOT IN, NOT LIKE, NOT BETWEEN and IS NOT are a NOT around the plain form. */
  record Operation(TextSpan span, Operator operator, List<Expr> operands) implements Expr {}

  record Subquery(TextSpan span, Form form, Query query) implements Expr {
    public enum Form {
      SCALAR,
      ARRAY,
      EXISTS,
      IN,
      /** The argument of a table function. */
      TABLE
    }

    @Override
    public List<? extends Node> children() {
      return List.of(query);
    }
  }

  /** A star: all columns, or those of one table or struct. */
  record Star(TextSpan span, @Nullable Expr of, List<String> except, List<Query.Item> replace)
      implements Expr {
    static Star all(TextSpan span) {
      return new Star(span, null, List.of(), List.of());
    }

    @Override
    public List<? extends Node> children() {
      return new NodeChildren().and(of).and(replace).list();
    }
  }
}
