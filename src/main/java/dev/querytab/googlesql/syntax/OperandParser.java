package dev.querytab.googlesql.syntax;

import com.google.common.base.Ascii;
import dev.querytab.googlesql.syntax.Expr.Call.Window;
import dev.querytab.googlesql.syntax.Expr.Literal;
import dev.querytab.googlesql.syntax.Expr.Subquery.Form;
import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Parses the operands of expressions: literals, names, calls, constructors and subqueries. */
final class OperandParser {
  private static final Set<String> LITERAL_TYPES =
      Set.of(
          "DATE",
          "DATETIME",
          "TIME",
          "TIMESTAMP",
          "NUMERIC",
          "BIGNUMERIC",
          "DECIMAL",
          "BIGDECIMAL",
          "JSON");
  private static final Set<String> RESERVED_FUNCTIONS =
      Set.of("IF", "LEFT", "RIGHT", "GROUPING", "COLLATE", "RANGE");
  private static final Set<String> DATE_PARTS =
      Set.of(
          "YEAR",
          "QUARTER",
          "MONTH",
          "WEEK",
          "DAY",
          "HOUR",
          "MINUTE",
          "SECOND",
          "MILLISECOND",
          "MICROSECOND",
          "NANOSECOND",
          "PICOSECOND");
  private static final Pattern NUMBER =
      Pattern.compile("(?i)0x[0-9a-f]++|[0-9]*+\\.?+[0-9]*+(e[+-]?[0-9]++)?");

  /** Which argument of a function is a word such as DAY, which would pass for a column. */
  private static final Map<String, Integer> WORD_ARGUMENT =
      Map.ofEntries(
          Map.entry("DATE_TRUNC", 1),
          Map.entry("DATETIME_TRUNC", 1),
          Map.entry("TIME_TRUNC", 1),
          Map.entry("TIMESTAMP_TRUNC", 1),
          Map.entry("LAST_DAY", 1),
          Map.entry("NORMALIZE", 1),
          Map.entry("NORMALIZE_AND_CASEFOLD", 1),
          Map.entry("DATE_DIFF", 2),
          Map.entry("DATETIME_DIFF", 2),
          Map.entry("TIME_DIFF", 2),
          Map.entry("TIMESTAMP_DIFF", 2));

  private final TokenCursor in;
  private final QueryParser queries;
  private final ExprParser exprs;
  private final TypeParser types;

  OperandParser(TokenCursor in, QueryParser queries, ExprParser exprs) {
    this.in = in;
    this.queries = queries;
    this.exprs = exprs;
    this.types = new TypeParser(in, exprs);
  }

  Expr operand() {
    int start = in.offset();
    if (in.is(0, Kind.STRING)) {
      return string();
    }
    if (in.is(0, Kind.NUMBER)) {
      Literal number = literal(Literal.Type.NUMBER);
      if (!NUMBER.matcher(number.text()).matches()) {
        throw new SyntaxError(start, "A number runs into a name.");
      }
      return number;
    }
    if (in.is(0, Kind.PARAMETER)) {
      return parameter(start);
    }
    return switch (in.word(0)) {
      case "NULL" -> literal(Literal.Type.NULL);
      case "TRUE", "FALSE" -> literal(Literal.Type.BOOLEAN);
      case "(" -> in.atBracketedQuery() ? queries.subquery(start, Form.SCALAR) : tuple(start);
      case "[", "ARRAY" -> array(start);
      case "STRUCT" -> struct(start);
      case "CASE" -> caseExpression(start);
      case "CAST", "SAFE_CAST" -> cast(start);
      case "EXTRACT" -> extract(start);
      case "INTERVAL" -> interval(start);
      case "WITH" -> withExpression(start);
      case "EXISTS" -> {
        in.next();
        yield queries.subquery(start, Form.EXISTS);
      }
      default -> nameOrCall(start);
    };
  }

  private Literal literal(Literal.Type type) {
    int start = in.offset();
    String text = in.next();
    return new Literal(in.since(start), type, text);
  }

  /** Adjacent strings are one literal. */
  private Expr string() {
    int start = in.offset();
    StringBuilder text = new StringBuilder();
    while (in.is(0, Kind.STRING)) {
      text.append(in.next());
    }
    boolean masked = text.indexOf("'?'") == 0;
    return new Literal(in.since(start), Literal.Type.STRING, masked ? "'?'" : text.toString());
  }

  private Expr parameter(int start) {
    String text = in.next();
    if (text.equals("?")) {
      return new Literal(in.since(start), Literal.Type.QUESTION_MARK, text);
    }
    if (text.endsWith("@")) {
      in.name();
    }
    return new Expr.Parameter(in.since(start));
  }

  private Expr tuple(int start) {
    List<Expr> values = in.bracketed(exprs::expression);
    return values.size() == 1 ? values.get(0) : exprs.operation(start, Operator.STRUCT, values);
  }

  private Expr array(int start) {
    if (in.at("ARRAY", "<")) {
      types.type();
    } else if (in.take("ARRAY") && in.at("(")) {
      return queries.subquery(start, Form.ARRAY);
    }
    in.expect("[");
    List<Expr> values = in.at("]") ? List.of() : in.list(exprs::expression);
    in.expect("]");
    return exprs.operation(start, Operator.ARRAY, values);
  }

  private Expr struct(int start) {
    if (in.at("STRUCT", "(")) {
      in.next();
    } else {
      types.type();
    }
    return exprs.operation(start, Operator.STRUCT, arguments());
  }

  private Expr caseExpression(int start) {
    in.next();
    List<Expr> parts = new ArrayList<>();
    Operator operator = in.at("WHEN") ? Operator.CASE : Operator.CASE_OF_VALUE;
    if (operator == Operator.CASE_OF_VALUE) {
      parts.add(exprs.expression());
    }
    do {
      in.expect("WHEN");
      parts.add(exprs.expression());
      in.expect("THEN");
      parts.add(exprs.expression());
    } while (in.at("WHEN"));
    if (in.take("ELSE")) {
      parts.add(exprs.expression());
    }
    in.expect("END");
    return exprs.operation(start, operator, parts);
  }

  private Expr cast(int start) {
    in.next();
    in.expect("(");
    List<Expr> parts = new ArrayList<>(List.of(exprs.expression()));
    in.expect("AS");
    parts.add(types.type());
    if (in.take("FORMAT")) {
      parts.add(exprs.expression());
    }
    return timeZoneAndClose(start, "CAST", parts);
  }

  private Expr extract(int start) {
    in.expect("EXTRACT", "(");
    Expr part = asWord(exprs.expression());
    in.expect("FROM");
    return timeZoneAndClose(start, "EXTRACT", new ArrayList<>(List.of(exprs.expression(), part)));
  }

  private Expr timeZoneAndClose(int start, String function, List<Expr> parts) {
    if (in.take("AT", "TIME", "ZONE")) {
      parts.add(exprs.expression());
    }
    in.expect(")");
    return Expr.Call.plain(in.since(start), function, parts);
  }

  private Expr interval(int start) {
    in.next();
    Expr amount = exprs.expression();
    datePart();
    if (in.take("TO")) {
      datePart();
    }
    return exprs.operation(start, Operator.INTERVAL, List.of(amount));
  }

  private void datePart() {
    if (!DATE_PARTS.contains(in.word(0))) {
      throw in.expected("DAY, HOUR or another date part");
    }
    in.next();
  }

  private Expr withExpression(int start) {
    in.next();
    List<Expr> parts =
        in.bracketed(
            () -> {
              if (in.word(1).equals("AS")) {
                in.name();
                in.next();
              }
              return exprs.expression();
            });
    return exprs.operation(start, Operator.WITH, parts);
  }

  private Expr nameOrCall(int start) {
    String word = in.word(0);
    if ((LITERAL_TYPES.contains(word) && in.is(1, Kind.STRING)) || in.at("RANGE", "<")) {
      Expr type = types.type();
      List<Expr> parts = List.of(in.nested(this::operand), type);
      return Expr.Call.plain(in.since(start), "CAST", parts);
    }
    if (!in.isName(0) && !(RESERVED_FUNCTIONS.contains(word) && in.word(1).equals("("))) {
      throw in.expected("an expression");
    }
    List<String> path = new ArrayList<>(2);
    path.add(in.field());
    while (in.at(".") && (in.is(1, Kind.WORD) || in.is(1, Kind.QUOTED))) {
      in.next();
      path.add(in.field());
    }
    if (in.at("(")) {
      return call(start, Ascii.toUpperCase(String.join(".", path)), List.of());
    }
    return switch (path.size() == 1 ? word : "") {
      case "CURRENT_DATE", "CURRENT_DATETIME", "CURRENT_TIME", "CURRENT_TIMESTAMP" ->
          Expr.Call.plain(in.since(start), word, List.of());
      default -> new Expr.Name(in.since(start), path);
    };
  }

  Expr call(int start, String function, List<Expr> receiver) {
    in.expect("(");
    boolean distinct = in.take("DISTINCT");
    List<Expr> arguments = new ArrayList<>(receiver);
    if (!in.at(")") && !in.at("ORDER") && !in.at("IGNORE")) {
      arguments.addAll(in.list(this::argument));
    }
    List<Expr> modifiers = modifiers();
    in.expect(")");
    Window window = Window.NONE;
    if (in.take("OVER")) {
      window = in.at("(", "ORDER") || in.at("(", ")") ? Window.ALL_ROWS : Window.PARTITIONED;
      modifiers.addAll(exprs.window());
    }
    Integer word =
        WORD_ARGUMENT.get(function.startsWith("SAFE.") ? function.substring(5) : function);
    if (word != null && word < arguments.size()) {
      arguments.set(word, asWord(arguments.get(word)));
    }
    return new Expr.Call(in.since(start), function, arguments, distinct, modifiers, window);
  }

  private List<Expr> modifiers() {
    List<Expr> modifiers = new ArrayList<>();
    if (in.takeAny("IGNORE", "RESPECT")) {
      in.expect("NULLS");
    }
    if (in.take("WHERE")) {
      modifiers.add(exprs.expression());
    }
    if (in.take("GROUP", "BY")) {
      modifiers.addAll(in.list(exprs::expression));
    }
    if (in.take("HAVING")) {
      in.takeAny("MAX", "MIN");
      modifiers.add(exprs.expression());
    }
    if (in.take("ORDER", "BY")) {
      modifiers.addAll(in.list(exprs::orderByKey));
    }
    if (in.take("LIMIT")) {
      modifiers.add(exprs.expression());
    }
    return modifiers;
  }

  List<Expr> arguments() {
    return in.take("(", ")") ? List.of() : in.bracketed(this::argument);
  }

  private Expr argument() {
    if (in.word(1).equals("=>")) {
      in.field();
      in.next();
    }
    int start = in.offset();
    if (in.take("*")) {
      return new Expr.Word(in.since(start), "*");
    }
    if (in.isName(1) && in.take("TABLE")) {
      Query table = queries.wholeTable();
      return new Expr.Subquery(in.since(start), Form.TABLE, table);
    }
    if (in.isName(1) && in.takeAny("MODEL", "CONNECTION")) {
      String name = Ascii.toUpperCase(in.path());
      return new Expr.Word(in.since(start), name);
    }
    Expr value = exprs.expression();
    if (in.take("AS")) {
      in.name();
    }
    return value;
  }

  private static Expr asWord(Expr part) {
    if (part instanceof Expr.Name name) {
      return new Expr.Word(name.span(), Ascii.toUpperCase(name.last()));
    }
    return part instanceof Expr.Call week ? new Expr.Word(week.span(), week.function()) : part;
  }
}
