package dev.querytab.googlesql.syntax;

import dev.querytab.googlesql.text.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses statements, including those of the procedural language. */
final class ScriptParser {
  private static final Set<String> AFTER_BLOCK =
      Set.of("END", "ELSE", "ELSEIF", "WHEN", "EXCEPTION", "UNTIL");

  private final TokenCursor in;
  private final QueryParser queries;
  private final ExprParser exprs;
  private final DmlParser dml;
  private final DdlParser ddl;

  ScriptParser(TokenCursor in) {
    this.in = in;
    this.queries = new QueryParser(in);
    this.exprs = queries.exprs;
    this.dml = new DmlParser(in, queries);
    this.ddl = new DdlParser(in, queries);
  }

  List<Statement> script() {
    List<Statement> statements = block();
    if (statements.isEmpty() || !in.atEnd()) {
      throw in.expected("a statement");
    }
    return statements;
  }

  private List<Statement> block() {
    List<Statement> statements = new ArrayList<>();
    while (!in.atEnd() && !AFTER_BLOCK.contains(in.word(0))) {
      if (!in.take(";")) {
        statements.add(statement());
        if (!in.atEnd() && !in.take(";")) {
          throw in.expected("the end of the statement");
        }
      }
    }
    return statements;
  }

  private Statement statement() {
    if (in.atQuery()) {
      return new Statement.Read(queries.query());
    }
    if (in.isName(0) && in.word(1).equals(":")) {
      String label = in.word(0);
      in.name();
      in.next();
      Statement labelled = in.nested(this::statement);
      in.take(label);
      return labelled;
    }
    int start = in.offset();
    String verb = in.word(0);
    if (verb.isEmpty()) {
      throw in.expected("a statement");
    }
    in.next();
    return switch (verb) {
      case "INSERT" -> dml.insert();
      case "UPDATE" -> dml.update();
      case "DELETE" -> dml.delete();
      case "MERGE" -> dml.merge();
      case "CREATE" -> ddl.create(this::statement);
      default -> in.nested(() -> other(start, verb));
    };
  }

  private Statement other(int start, String verb) {
    List<Node> parts = new ArrayList<>();
    List<String> variables = new ArrayList<>();
    switch (verb) {
      case "DECLARE" -> declare(variables, parts);
      case "SET" -> {
        if (in.at("(")) {
          in.bracketed(in::name);
        } else if (in.is(0, Token.Kind.PARAMETER)) {
          exprs.arithmetic();
        } else {
          in.path();
        }
        in.expect("=");
        parts.add(exprs.expression());
      }
      case "BEGIN" -> begin(parts);
      case "IF", "CASE" -> branches(verb, parts);
      case "LOOP", "WHILE", "REPEAT", "FOR" -> loop(verb, variables, parts);
      case "EXECUTE" -> execute(parts);
      case "CALL" -> {
        in.path();
        parts.addAll(exprs.arguments());
      }
      case "ASSERT" -> {
        parts.add(exprs.expression());
        queries.optionalClause("AS");
      }
      case "RAISE" -> {
        if (in.take("USING", "MESSAGE", "=")) {
          parts.add(exprs.expression());
        }
      }
      case "BREAK", "LEAVE", "CONTINUE", "ITERATE" -> queries.alias();
      case "RETURN" -> {}
      case "COMMIT", "ROLLBACK" -> in.take("TRANSACTION");
      case "TRUNCATE" -> {
        in.expect("TABLE");
        in.path();
      }
      case "DROP", "UNDROP" -> ddl.drop();
      case "ALTER" -> ddl.alter();
      case "GRANT", "REVOKE" -> ddl.grantOrRevoke();
      case "EXPORT" -> parts.addAll(ddl.export());
      case "LOAD" -> ddl.load();
      default -> throw new SyntaxError(start, "No GoogleSQL statement starts this way.");
    }
    return new Statement.Other(verb, variables, parts);
  }

  private void declare(List<String> variables, List<Node> parts) {
    variables.addAll(in.list(in::name));
    if (!in.at("DEFAULT")) {
      new TypeParser(in, exprs).type();
    }
    if (in.take("DEFAULT")) {
      parts.add(exprs.expression());
    }
  }

  private void begin(List<Node> parts) {
    if (in.take("TRANSACTION") || in.at(";") || in.atEnd()) {
      return;
    }
    parts.addAll(block());
    if (in.take("EXCEPTION")) {
      in.expect("WHEN", "ERROR", "THEN");
      parts.addAll(block());
    }
    in.expect("END");
  }

  private void branches(String verb, List<Node> parts) {
    if (verb.equals("CASE") && !in.take("WHEN")) {
      parts.add(exprs.expression());
      in.expect("WHEN");
    }
    do {
      parts.add(exprs.expression());
      in.expect("THEN");
      parts.addAll(block());
    } while (in.take(verb.equals("IF") ? "ELSEIF" : "WHEN"));
    if (in.take("ELSE")) {
      parts.addAll(block());
    }
    in.expect("END", verb);
  }

  private void loop(String verb, List<String> variables, List<Node> parts) {
    if (verb.equals("FOR")) {
      variables.add(in.name());
      in.expect("IN");
      parts.add(queries.bracketed());
      in.expect("DO");
    } else if (verb.equals("WHILE")) {
      parts.add(exprs.expression());
      in.expect("DO");
    }
    parts.addAll(block());
    if (verb.equals("REPEAT")) {
      in.expect("UNTIL");
      parts.add(exprs.expression());
    }
    in.expect("END", verb);
  }

  /** The statement inside the string is not parsed. */
  private void execute(List<Node> parts) {
    in.expect("IMMEDIATE");
    parts.add(exprs.expression());
    if (in.take("INTO")) {
      in.list(in::name);
    }
    if (in.take("USING")) {
      parts.addAll(in.list(queries::item));
    }
  }
}
