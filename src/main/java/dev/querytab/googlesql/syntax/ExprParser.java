package dev.querytab.googlesql.syntax;

import com.google.common.base.Ascii;
import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses expressions by operator precedence. {@link OperandParser} parses the operands. */
final class ExprParser {
  private static final Map<String, Operator> COMPARISONS =
      Map.of(
          "=", Operator.EQUAL,
          "!=", Operator.NOT_EQUAL,
          "<>", Operator.NOT_EQUAL,
          "<", Operator.LESS,
          "<=", Operator.LESS_OR_EQUAL,
          ">", Operator.GREATER,
          ">=", Operator.GREATER_OR_EQUAL);
  private static final Set<String> NEGATABLE = Set.of("IN", "LIKE", "BETWEEN");
  private static final int SHIFT_PRECEDENCE = 4;

  private final TokenCursor in;
  private final QueryParser queries;
  private final OperandParser operands;

  ExprParser(TokenCursor in, QueryParser queries) {
    this.in = in;
    this.queries = queries;
    this.operands = new OperandParser(in, queries, this);
  }

  Expr expression() {
    return in.nested(() -> chain(Operator.OR));
  }

  /** The arguments of a function or procedure, with their parentheses. */
  List<Expr> arguments() {
    return operands.arguments();
  }

  /** A flat list of terms joined by OR, or by AND. */
  private Expr chain(Operator operator) {
    int start = in.offset();
    Expr first = chainTerm(operator);
    if (!in.at(operator.name())) {
      return first;
    }
    List<Expr> terms = new ArrayList<>(List.of(first));
    while (in.take(operator.name())) {
      terms.add(chainTerm(operator));
    }
    return operation(start, operator, terms);
  }

  private Expr chainTerm(Operator operator) {
    return operator == Operator.OR ? chain(Operator.AND) : comparison();
  }

  private Expr comparison() {
    int start = in.offset();
    if (in.take("NOT")) {
      return operation(start, Operator.NOT, List.of(in.nested(this::comparison)));
    }
    Expr left = arithmetic();
    if (!atPredicate()) {
      return left;
    }
    Expr predicate = predicate(start, left);
    if (atPredicate()) {
      throw new SyntaxError(in.offset(), "A comparison of a comparison needs parentheses.");
    }
    return predicate;
  }

  private boolean atPredicate() {
    return COMPARISONS.containsKey(in.word(0))
        || in.at("IS")
        || NEGATABLE.contains(in.word(in.at("NOT") ? 1 : 0));
  }

  private Expr predicate(int start, Expr left) {
    Operator comparison = COMPARISONS.get(in.word(0));
    if (comparison != null) {
      in.next();
      return operation(start, comparison, List.of(left, arithmetic()));
    }
    return in.take("IS")
        ? negated(in.take("NOT"), isPredicate(start, left))
        : negated(in.take("NOT"), membership(start, left));
  }

  private static Expr negated(boolean not, Expr predicate) {
    return not ? new Expr.Operation(predicate.span(), Operator.NOT, List.of(predicate)) : predicate;
  }

  private Expr isPredicate(int start, Expr left) {
    if (in.take("DISTINCT", "FROM")) {
      return operation(start, Operator.IS, List.of(left, arithmetic()));
    }
    in.expectAny("NULL", "TRUE", "FALSE", "UNKNOWN");
    return operation(start, Operator.IS, List.of(left));
  }

  /** IN, LIKE or BETWEEN. */
  private Expr membership(int start, Expr left) {
    List<Expr> parts = new ArrayList<>(List.of(left));
    Operator operator = Operator.valueOf(Ascii.toUpperCase(in.next()));
    if (operator == Operator.BETWEEN) {
      parts.add(arithmetic());
      in.expect("AND");
      parts.add(arithmetic());
    } else if (operator == Operator.LIKE && !in.takeAny("ANY", "SOME", "ALL")) {
      parts.add(arithmetic());
    } else if (in.atBracketedQuery()) {
      parts.add(queries.subquery(in.offset(), Expr.Subquery.Form.IN));
    } else {
      if (in.take("UNNEST") && operator == Operator.IN) {
        operator = Operator.IN_UNNEST;
      }
      parts.addAll(in.bracketed(this::expression));
    }
    return operation(start, operator, parts);
  }

  Expr arithmetic() {
    return tighterThan(0);
  }

  private Expr tighterThan(int minPrecedence) {
    int start = in.offset();
    Expr left = signed();
    for (int level = precedence(); level > minPrecedence; level = precedence()) {
      List<Expr> terms = new ArrayList<>(List.of(left));
      while (precedence() == level) {
        in.next();
        if (level == SHIFT_PRECEDENCE) {
          in.next();
        }
        terms.add(tighterThan(level));
      }
      left = operation(start, Operator.ARITHMETIC, terms);
    }
    return left;
  }

  private int precedence() {
    return switch (in.word(0)) {
      case "|" -> 1;
      case "^" -> 2;
      case "&" -> 3;
      case "<", ">" -> in.at(in.word(1)) && in.adjoins(1) ? SHIFT_PRECEDENCE : 0;
      case "+", "-" -> 5;
      case "*", "/", "||" -> 6;
      default -> 0;
    };
  }

  private Expr signed() {
    int start = in.offset();
    if (in.takeAny("-", "+", "~")) {
      return operation(start, Operator.ARITHMETIC, List.of(in.nested(this::signed)));
    }
    Expr value = operands.operand();
    while (true) {
      if (in.take("[")) {
        Expr index = expression();
        in.expect("]");
        value = operation(start, Operator.ACCESS, List.of(value, index));
      } else if (in.at(".") && (in.is(1, Kind.WORD) || in.is(1, Kind.QUOTED) || in.at(".", "("))) {
        in.next();
        value = member(start, value);
      } else {
        return value;
      }
    }
  }

  /** A field, or a chained call such as (name).UPPER(). */
  private Expr member(int start, Expr value) {
    boolean bracketed = in.take("(");
    String name = bracketed ? in.path() : in.field();
    if (bracketed) {
      in.expect(")");
    }
    return in.at("(")
        ? operands.call(start, Ascii.toUpperCase(name), List.of(value))
        : operation(start, Operator.ACCESS, List.of(value));
  }

  Expr operation(int start, Operator operator, List<Expr> parts) {
    return new Expr.Operation(in.since(start), operator, parts);
  }

  /** A key of ORDER BY, with its direction. */
  Expr orderByKey() {
    Expr key = expression();
    if (in.take("COLLATE")) {
      expression();
    }
    direction();
    return key;
  }

  void direction() {
    in.takeAny("ASC", "DESC");
    if (in.take("NULLS")) {
      in.expectAny("FIRST", "LAST");
    }
  }

  /** Parses a window's name or definition, and returns its PARTITION BY and ORDER BY keys. */
  List<Expr> window() {
    List<Expr> keys = new ArrayList<>();
    if (!in.take("(")) {
      in.name();
      return keys;
    }
    if (in.isName(0)) {
      in.name();
    }
    keys.addAll(partitionAndOrder());
    if (in.takeAny("ROWS", "RANGE")) {
      if (in.take("BETWEEN")) {
        frameBoundary();
        in.expect("AND");
      }
      frameBoundary();
    }
    in.expect(")");
    return keys;
  }

  List<Expr> partitionAndOrder() {
    List<Expr> keys = new ArrayList<>();
    if (in.take("PARTITION", "BY")) {
      keys.addAll(in.list(this::expression));
    }
    if (in.take("ORDER", "BY")) {
      keys.addAll(in.list(this::orderByKey));
    }
    return keys;
  }

  private void frameBoundary() {
    if (!in.take("CURRENT", "ROW")) {
      if (!in.take("UNBOUNDED")) {
        expression();
      }
      in.expectAny("PRECEDING", "FOLLOWING");
    }
  }
}
