package dev.querytab.googlesql.syntax;

import dev.querytab.googlesql.syntax.Query.Item;
import java.util.ArrayList;
import java.util.List;

/** Parses INSERT, UPDATE, DELETE and MERGE, each after its first word. */
record DmlParser(TokenCursor in, QueryParser queries) {

  Statement insert() {
    in.take("INTO");
    String table = in.path();
    if (in.at("(") && !in.atBracketedQuery()) {
      in.bracketed(in::name);
    }
    return new Statement.Insert(
        table, in.take("VALUES") ? in.list(this::row) : List.of(queries.query()));
  }

  private Expr row() {
    int start = in.offset();
    return queries.exprs.operation(start, Operator.STRUCT, in.bracketed(this::value));
  }

  private Expr value() {
    int start = in.offset();
    return in.take("DEFAULT")
        ? new Expr.Word(in.since(start), "DEFAULT")
        : queries.exprs.expression();
  }

  Statement update() {
    List<Join> from = new ArrayList<>(List.of(target()));
    List<Item> values = assignments();
    if (in.take("FROM")) {
      from.addAll(queries.from.joins());
    }
    return change("UPDATE", values, from);
  }

  Statement delete() {
    in.take("FROM");
    return change("DELETE", List.of(), List.of(target()));
  }

  private Statement change(String verb, List<Item> values, List<Join> from) {
    in.expect("WHERE");
    Expr where = queries.exprs.expression();
    return new Statement.Change(verb, QueryBody.Select.of(values, from, where), List.of());
  }

  private Join target() {
    FromItem.Table table = queries.from.table();
    return Join.cross(
        new FromItem.Table(table.span(), table.name(), table.quoted(), queries.alias(), null));
  }

  private List<Item> assignments() {
    in.expect("SET");
    return in.list(
        () -> {
          queries.exprs.arithmetic();
          in.expect("=");
          return new Item(value(), null);
        });
  }

  Statement merge() {
    in.take("INTO");
    Join target = target();
    in.expect("USING");
    FromItem source = queries.from.source();
    in.expect("ON");
    Expr on = queries.exprs.expression();
    List<Item> values = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>();
    boolean unmatchedTargets = false;
    boolean unmatchedSources = false;
    do {
      in.expect("WHEN");
      if (in.take("NOT", "MATCHED", "BY", "SOURCE")) {
        unmatchedTargets = true;
      } else if (in.take("NOT", "MATCHED")) {
        in.take("BY", "TARGET");
        unmatchedSources = true;
      } else {
        in.expect("MATCHED");
      }
      if (in.take("AND")) {
        conditions.add(queries.exprs.expression());
      }
      in.expect("THEN");
      values.addAll(mergeAction());
    } while (in.at("WHEN"));
    Join.Type type =
        unmatchedTargets
            ? (unmatchedSources ? Join.Type.FULL : Join.Type.LEFT)
            : (unmatchedSources ? Join.Type.RIGHT : Join.Type.INNER);
    List<Join> from = List.of(target, new Join(type, source, on, List.of()));
    return new Statement.Change("MERGE", QueryBody.Select.of(values, from, null), conditions);
  }

  private List<Item> mergeAction() {
    if (in.take("UPDATE")) {
      return assignments();
    }
    if (in.take("DELETE")) {
      return List.of();
    }
    in.expect("INSERT");
    if (in.at("(")) {
      in.bracketed(in::name);
    }
    if (in.take("ROW")) {
      return List.of();
    }
    in.expect("VALUES");
    return List.of(new Item(row(), null));
  }
}
