package dev.querytab.googlesql.syntax;

import java.util.Set;

/** Parses types, column definitions and OPTIONS. Little of them is kept in the tree. */
record TypeParser(TokenCursor in, ExprParser exprs) {
  private static final Set<String> AFTER_TYPE = Set.of("OPTIONS", "FORMAT");
  private static final Set<String> RESERVED_TYPES =
      Set.of("ARRAY", "STRUCT", "RANGE", "INTERVAL", "ANY");

  /** Other dialects' types are rejected. Any other name passes, since Google adds types. */
  private static final Set<String> FOREIGN_TYPES =
      Set.of("VARCHAR", "NVARCHAR", "CHAR", "TEXT", "DOUBLE", "REAL", "NUMBER", "TIMESTAMPTZ");

  /** Returns the type's first word. */
  Expr type() {
    int start = in.offset();
    String name = in.word(0);
    if (in.take("ANY")) {
      in.expectAny("TYPE", "TABLE");
    } else if (in.takeAny("ARRAY", "STRUCT", "RANGE", "TABLE")) {
      if (!in.take("<>")) {
        in.expect("<");
        in.nested(() -> in.list(this::field));
        in.expect(">");
      }
    } else if (FOREIGN_TYPES.contains(name)) {
      throw new SyntaxError(start, "GoogleSQL has no type " + name + ".");
    } else if (!in.take("INTERVAL")) {
      in.path();
      if (in.at("(")) {
        in.bracketed(exprs::expression);
      }
    }
    return new Expr.Word(in.since(start), name);
  }

  private Expr field() {
    boolean typeFollows =
        (in.isName(1) && !AFTER_TYPE.contains(in.word(1))) || RESERVED_TYPES.contains(in.word(1));
    if (typeFollows) {
      in.name();
    }
    Expr type = type();
    attributes();
    return type;
  }

  /** The columns and constraints of a table, or the columns of a view. */
  void columns() {
    in.expect("(");
    while (!in.take(")")) {
      column();
      if (!in.at(")")) {
        in.expect(",");
      }
    }
  }

  void column() {
    if (in.take("CONSTRAINT")) {
      in.take("IF", "NOT", "EXISTS");
      in.name();
    }
    if (in.take("PRIMARY", "KEY") || in.take("FOREIGN", "KEY")) {
      in.bracketed(in::name);
    } else {
      in.name();
      if (!in.at(",") && !in.at(")") && !in.at("OPTIONS")) {
        type();
      }
    }
    attributes();
  }

  void attributes() {
    while (true) {
      if (in.takeAny("DEFAULT", "COLLATE") || in.take("GENERATED", "ALWAYS", "AS")) {
        exprs.expression();
        in.take("STORED");
      } else if (in.take("REFERENCES")) {
        in.path();
        in.bracketed(in::name);
      } else if (!in.take("NOT", "NULL")
          && !in.take("NOT", "ENFORCED")
          && !in.take("PRIMARY", "KEY")
          && !options()) {
        return;
      }
    }
  }

  /** Takes OPTIONS (...) if it comes next. */
  boolean options() {
    if (!in.take("OPTIONS")) {
      return false;
    }
    optionList();
    return true;
  }

  void optionList() {
    in.expect("(");
    while (!in.take(")")) {
      in.field();
      in.takeAny("+", "-");
      in.expect("=");
      exprs.expression();
      if (!in.at(")")) {
        in.expect(",");
      }
    }
  }
}
