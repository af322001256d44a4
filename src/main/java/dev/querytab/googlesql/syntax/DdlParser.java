package dev.querytab.googlesql.syntax;

import com.google.common.base.Ascii;
import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses DDL, GRANT, REVOKE, EXPORT and LOAD statements, each from after its first word. */
final class DdlParser {
  private static final List<String> OBJECT_KINDS =
      List.of(
          "TABLE FUNCTION",
          "TABLE",
          "VIEW",
          "MATERIALIZED VIEW",
          "EXTERNAL TABLE",
          "SNAPSHOT TABLE",
          "FUNCTION",
          "AGGREGATE FUNCTION",
          "PROCEDURE",
          "MODEL",
          "SCHEMA",
          "EXTERNAL SCHEMA",
          "SEARCH INDEX",
          "VECTOR INDEX",
          "ROW ACCESS POLICY",
          "ALL ROW ACCESS POLICIES",
          "CAPACITY",
          "RESERVATION",
          "ASSIGNMENT",
          "BI_CAPACITY",
          "CONNECTION",
          "DATA_POLICY",
          "PROJECT",
          "ORGANIZATION");

  private final TokenCursor in;
  private final QueryParser queries;
  private final ExprParser exprs;
  private final TypeParser types;

  DdlParser(TokenCursor in, QueryParser queries) {
    this.in = in;
    this.queries = queries;
    this.exprs = queries.exprs;
    this.types = new TypeParser(in, exprs);
  }

  Statement create(Supplier<Statement> procedureBody) {
    int start = in.offset();
    in.take("OR", "REPLACE");
    boolean temporary = in.takeAny("TEMP", "TEMPORARY");
    String kind = objectKind();
    String name = in.path();
    TextSpan span = in.since(start);
    List<String> variables = List.of();
    if (kind.endsWith("FUNCTION") || kind.equals("PROCEDURE")) {
      variables = in.take("(", ")") ? List.of() : in.bracketed(this::parameter);
    } else if (in.at("(")) {
      types.columns();
    }
    String language = null;
    boolean remote = false;
    do {
      language = in.take("LANGUAGE") ? Ascii.toUpperCase(in.name()) : language;
      remote |= in.at("REMOTE");
    } while (clause());
    List<Node> body = new ArrayList<>();
    if (kind.equals("PROCEDURE") && in.at("BEGIN")) {
      body.add(procedureBody.get());
    } else if (in.take("AS")) {
      body.addAll(definition(kind));
      types.options();
    } else if (kind.endsWith("VIEW") || (kind.endsWith("FUNCTION") && !remote)) {
      throw in.expected("AS");
    }
    return new Statement.Create(span, kind, name, temporary, variables, language, body);
  }

  /** What follows AS in a CREATE statement. */
  private List<? extends Node> definition(String kind) {
    if (in.take("REPLICA", "OF")) {
      in.path();
      return List.of();
    }
    if (in.at("(") && in.word(2).equals("AS") && kind.equals("MODEL") && !in.atQuery()) {
      return in.bracketed(
          () -> {
            in.name();
            in.expect("AS");
            return queries.bracketed();
          });
    }
    return List.of(
        in.is(0, Kind.STRING) || kind.equals("FUNCTION") || kind.equals("AGGREGATE FUNCTION")
            ? exprs.expression()
            : queries.query());
  }

  private String objectKind() {
    for (String kind : OBJECT_KINDS) {
      if (kind.startsWith(in.word(0)) && in.take(kind.split(" ", -1))) {
        if (!in.take("IF", "EXISTS")) {
          in.take("IF", "NOT", "EXISTS");
        }
        return kind;
      }
    }
    throw in.expected("TABLE, VIEW or another kind of object");
  }

  private String parameter() {
    in.takeAny("IN", "OUT", "INOUT");
    String name = in.name();
    types.type();
    in.take("NOT", "AGGREGATE");
    types.attributes();
    return name;
  }

  /** Takes one of the clauses that follow an object's name. Their order is not checked. */
  private boolean clause() {
    if (in.take("PARTITION", "BY") || in.take("CLUSTER", "BY") || in.take("DEFAULT", "COLLATE")) {
      in.list(exprs::expression);
    } else if (in.takeAny("LIKE", "COPY", "CLONE")) {
      in.path();
    } else if (in.take("FOR", "SYSTEM_TIME", "AS", "OF") || in.take("FILTER", "USING")) {
      exprs.expression();
    } else if (in.take("RETURNS")) {
      types.type();
    } else if (in.take("WITH", "CONNECTION")) {
      if (!in.take("DEFAULT")) {
        in.path();
      }
    } else if (in.take("WITH", "PARTITION", "COLUMNS") || in.takeAny("INPUT", "OUTPUT")) {
      if (in.at("(")) {
        types.columns();
      }
    } else if (in.take("TRANSFORM") || in.take("STORING") || in.take("GRANT", "TO")) {
      in.bracketed(queries::item);
    } else if (in.take("ON")) {
      in.path();
      indexedColumns();
    } else {
      return in.takeAny("DETERMINISTIC", "REMOTE")
          || in.take("NOT", "DETERMINISTIC")
          || types.options();
    }
    return true;
  }

  private void indexedColumns() {
    if (in.take("(")) {
      if (!in.take("ALL", "COLUMNS")) {
        in.each(types::column);
      } else if (in.take("WITH", "COLUMN", "OPTIONS")) {
        types.columns();
      }
      in.expect(")");
    }
  }

  void drop() {
    if (!objectKind().startsWith("ALL")) {
      in.path();
    }
    if (in.take("ON")) {
      in.path();
    }
    in.takeAny("CASCADE", "RESTRICT");
    types.options();
  }

  void alter() {
    objectKind();
    if (!in.at("SET")) {
      in.path();
    }
    if (in.take("ON")) {
      in.path();
    }
    in.each(this::alteration);
  }

  private void alteration() {
    if (in.take("ALTER", "COLUMN")) {
      in.take("IF", "EXISTS");
      in.path();
    }
    if (in.take("SET", "DATA", "TYPE")) {
      types.type();
      types.attributes();
    } else if (in.take("SET", "DEFAULT")) {
      in.take("COLLATE");
      exprs.expression();
    } else if (in.take("SET", "OPTIONS")) {
      types.optionList();
    } else if (in.take("ADD", "REPLICA")) {
      in.path();
      types.options();
    } else if (in.take("ADD")) {
      in.take("COLUMN");
      in.take("IF", "NOT", "EXISTS");
      types.column();
    } else if (in.take("RENAME")) {
      if (in.take("COLUMN")) {
        in.take("IF", "EXISTS");
        in.name();
      }
      in.expect("TO");
      in.path();
    } else if (!in.take("REBUILD")) {
      in.expect("DROP");
      dropPart();
    }
  }

  private void dropPart() {
    if (in.take("PRIMARY", "KEY")) {
      in.take("IF", "EXISTS");
    } else if (!in.take("DEFAULT") && !in.take("NOT", "NULL")) {
      in.expectAny("COLUMN", "CONSTRAINT", "REPLICA");
      in.take("IF", "EXISTS");
      in.path();
    }
  }

  void grantOrRevoke() {
    in.list(in::path);
    in.expect("ON");
    objectKind();
    in.path();
    in.expectAny("TO", "FROM");
    in.list(exprs::expression);
  }

  List<Node> export() {
    if (in.take("MODEL") || in.take("TABLE", "METADATA", "FROM")) {
      in.path();
      clauses();
      return List.of();
    }
    in.expect("DATA");
    clauses();
    in.expect("AS");
    return List.of(queries.query());
  }

  void load() {
    in.expect("DATA");
    in.expectAny("INTO", "OVERWRITE");
    if (!in.take("TEMP", "TABLE")) {
      in.take("TEMPORARY", "TABLE");
    }
    in.path();
    if (in.at("(")) {
      types.columns();
    }
    in.take("OVERWRITE");
    if (in.take("PARTITIONS")) {
      in.bracketed(exprs::expression);
    }
    clauses();
    in.expect("FROM", "FILES");
    types.optionList();
    clauses();
  }

  private void clauses() {
    boolean more = true;
    while (more) {
      more = clause();
    }
  }
}
