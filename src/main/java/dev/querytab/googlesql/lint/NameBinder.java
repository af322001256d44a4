package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.querytab.googlesql.lint.QueryResult.Role;
import dev.querytab.googlesql.lint.Relation.Kind;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.FromItem;
import dev.querytab.googlesql.syntax.Join;
import dev.querytab.googlesql.syntax.Node;
import dev.querytab.googlesql.syntax.Query;
import dev.querytab.googlesql.syntax.QueryBody;
import dev.querytab.googlesql.syntax.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds a {@link BoundScript}: what each name in FROM refers to, and what reads each query. */
final class NameBinder {
  private static final Pattern METADATA =
      Pattern.compile("(^|\\.)(information_schema\\.|__\\w+__$)|\\$__");

  private final List<QueryResult> results = new ArrayList<>();
  private final IdentityHashMap<Query, QueryResult> resultOf = new IdentityHashMap<>();
  private final Set<String> temporaryTables = new HashSet<>();
  private final Map<String, List<QueryResult>> filledBy = new HashMap<>();
  private final Set<String> variables = new HashSet<>();
  private final List<Statement.Create> created = new ArrayList<>();

  /** What is visible at a place: CTEs from the innermost WITH outwards, and a block's aliases. */
  private record Scope(
      Statement statement,
      List<Map<String, QueryResult>> ctes,
      @Nullable SelectBlock block,
      boolean correlated) {
    Scope inside(SelectBlock inner, boolean correlates) {
      return new Scope(statement, ctes, inner, correlates);
    }
  }

  static BoundScript bind(List<Statement> statements) {
    NameBinder binder = new NameBinder();
    statements.forEach(binder::statement);
    List<QueryResult> live = binder.liveResults();
    List<SelectBlock> blocks = live.stream().flatMap(result -> result.blocks.stream()).toList();
    List<Relation> tables =
        blocks.stream()
            .flatMap(block -> block.relations.stream())
            .filter(relation -> relation.kind == Kind.TABLE)
            .sorted(Comparator.comparingInt(Relation::offset))
            .toList();
    Set<QueryResult> running = new HashSet<>(live);
    Predicate<Node> runs =
        node ->
            !(node instanceof Query.Cte cte) || running.contains(binder.resultOf.get(cte.query()));
    List<Expr> expressions =
        statements.stream()
            .flatMap(statement -> statement.descendants(runs).stream())
            .filter(Expr.class::isInstance)
            .map(Expr.class::cast)
            .toList();
    return new BoundScript(
        statements,
        live,
        blocks,
        tables,
        binder.resultOf,
        binder.variables,
        binder.created,
        expressions);
  }

  /** The queries that run, which leaves out any CTE that nothing reads. */
  private List<QueryResult> liveResults() {
    Set<QueryResult> live = new HashSet<>();
    for (QueryResult result : Lists.reverse(results)) {
      result.readers.removeIf(reader -> !live.contains(reader.block.result));
      if (result.role == Role.INNER
          ? !result.readers.isEmpty()
          : result.enclosing == null || live.contains(result.enclosing)) {
        live.add(result);
      }
    }
    return results.stream().filter(live::contains).toList();
  }

  private void statement(Statement statement) {
    Scope scope = new Scope(statement, List.of(), null, false);
    if (statement instanceof Statement.Change change) {
      QueryResult changed = new QueryResult(statement, Role.CHANGED);
      select(change.rows(), changed, scope, null);
      Scope inside = scope.inside(changed.blocks.get(0), true);
      change.conditions().forEach(condition -> subqueries(condition, changed, inside));
      finish(changed);
      if (change.verb().equals("MERGE")) {
        filledBy.remove(Ascii.toLowerCase(changed.blocks.get(0).relations.get(0).name));
      }
      return;
    }
    if (statement instanceof Statement.Other other) {
      variables.addAll(other.variables());
    }
    if (statement instanceof Statement.Create create) {
      if (create.kind().equals("PROCEDURE")) {
        variables.addAll(create.variables());
      }
      created.add(create);
    }
    QueryResult rows = null;
    for (Node child : statement.children()) {
      if (child instanceof Statement inner) {
        statement(inner);
      } else if (child instanceof Query query) {
        rows = query(query, new QueryResult(statement, role(statement)), scope);
      } else {
        subqueries(child, null, scope);
      }
    }
    recordWrite(statement, rows);
  }

  private void recordWrite(Statement statement, @Nullable QueryResult rows) {
    if (statement instanceof Statement.Create create && create.kind().equals("TABLE")) {
      String name = Ascii.toLowerCase(create.name());
      if (create.temporary()) {
        temporaryTables.add(name);
      }
      // A permanent table created without a query may exist already, or be a copy.
      if (rows != null || create.temporary()) {
        filledBy.put(name, rows == null ? List.of() : List.of(rows));
      }
    } else if (statement instanceof Statement.Insert insert
        && rows != null
        && rows.largeSource != null) {
      filledBy.replace(Ascii.toLowerCase(insert.table()), List.of(rows));
    }
  }

  private static Role role(Statement statement) {
    if (statement instanceof Statement.Create create) {
      return switch (create.kind()) {
        case "TABLE" -> Role.NEW_TABLE;
        case "MODEL", "MATERIALIZED VIEW" -> Role.CONSUMED;
        default -> Role.OPEN;
      };
    }
    if (statement instanceof Statement.Insert) {
      return Role.INSERTED;
    }
    return statement instanceof Statement.Read ? Role.OUTPUT : Role.CONSUMED;
  }

  private QueryResult query(Query query, QueryResult result, Scope scope) {
    resultOf.put(query, result);
    bindBody(query, result, scope, null);
    finish(result);
    return result;
  }

  private void finish(QueryResult result) {
    result.complete();
    results.add(result);
  }

  private void bindBody(QueryBody rows, QueryResult result, Scope scope, @Nullable Expr limit) {
    if (rows instanceof Query query) {
      result.queries.add(query);
      Scope inner = with(query.with(), scope);
      bindBody(query.body(), result, inner, query.limit() == null ? limit : query.limit());
      Scope last = inner.inside(result.blocks.get(result.blocks.size() - 1), true);
      query.orderBy().forEach(key -> subqueries(key, result, last));
    } else if (rows instanceof QueryBody.SetOperation operation) {
      result.comparesRows |= !operation.appends();
      result.matchesByName |= operation.byName();
      operation.branches().forEach(branch -> bindBody(branch, result, scope, limit));
    } else {
      select((QueryBody.Select) rows, result, scope, limit);
    }
  }

  private Scope with(List<Query.Cte> ctes, Scope outer) {
    if (ctes.isEmpty()) {
      return outer;
    }
    Map<String, QueryResult> named = new HashMap<>();
    List<Map<String, QueryResult>> visible = new ArrayList<>(outer.ctes());
    visible.add(0, named);
    Scope scope = new Scope(outer.statement(), visible, outer.block(), outer.correlated());
    List<QueryResult> declared = new ArrayList<>();
    for (Query.Cte cte : ctes) {
      QueryResult result = new QueryResult(outer.statement(), Role.INNER);
      result.cte = cte;
      declared.add(result);
      if (cte.recursive()) {
        named.put(Ascii.toLowerCase(cte.name()), result);
      }
    }
    for (int i = 0; i < ctes.size(); i++) {
      Query.Cte cte = ctes.get(i);
      named.put(Ascii.toLowerCase(cte.name()), query(cte.query(), declared.get(i), scope));
    }
    return scope;
  }

  private void select(
      QueryBody.Select select, QueryResult result, Scope scope, @Nullable Expr limit) {
    SelectBlock block = new SelectBlock(select, result, scope.block(), scope.correlated(), limit);
    result.blocks.add(block);
    joins(select.from(), block, scope);
    Scope inside = scope.inside(block, scope.correlated() || !block.relations.isEmpty());
    for (Expr expr : block.expressions) {
      if (expr instanceof Expr.Subquery) {
        subqueries(expr, result, inside);
      }
    }
  }

  private void joins(List<Join> joins, SelectBlock block, Scope scope) {
    int first = block.relations.size();
    for (Join join : joins) {
      int right = block.relations.size();
      source(join.source(), block, scope);
      block.joinRanges.add(new SelectBlock.JoinRange(join, first, right, block.relations.size()));
      if (join.on() != null) {
        subqueries(join.on(), block.result, scope.inside(block, true));
      }
    }
  }

  private void source(FromItem source, SelectBlock block, Scope scope) {
    int first = block.relations.size();
    Scope inside = scope.inside(block, scope.correlated());
    if (source instanceof FromItem.Nested nested) {
      joins(nested.joins(), block, scope);
    } else if (source instanceof FromItem.Reshaped reshaped) {
      source(reshaped.input(), block, scope);
      block.relations.subList(first, block.relations.size()).forEach(read -> read.reshaped = true);
    } else if (source instanceof FromItem.Derived derived) {
      QueryResult input =
          query(derived.query(), new QueryResult(scope.statement(), Role.INNER), inside);
      String name = requireNonNullElse(source.alias(), "a subquery");
      add(new Relation(block, source, Kind.QUERY, name, input));
    } else if (source instanceof FromItem.Table table) {
      add(table(table, block, scope));
      block.aliases.putIfAbsent(defaultAlias(table), block.relations.get(first));
    } else {
      Kind kind = source instanceof FromItem.Unnest ? Kind.ARRAY : Kind.OTHER;
      String name = requireNonNullElse(source.alias(), "a function");
      add(new Relation(block, source, kind, name, null));
    }
    for (Node child : source.children()) {
      if (child instanceof Expr) {
        subqueries(child, block.result, inside);
      }
    }
    if (source.alias() != null) {
      block.aliases.put(source.alias(), block.relations.get(first));
    }
    if (source instanceof FromItem.Unnest unnest && unnest.offset() != null) {
      block.aliases.put(unnest.offset(), block.relations.get(first));
    }
  }

  private static String defaultAlias(FromItem.Table table) {
    String last = table.name().substring(table.name().lastIndexOf('.') + 1);
    return requireNonNullElse(table.alias(), Ascii.toLowerCase(last));
  }

  private static void add(Relation relation) {
    relation.block.relations.add(relation);
    if (relation.input != null) {
      relation.input.readers.add(relation);
    }
  }

  private Relation table(FromItem.Table table, SelectBlock block, Scope scope) {
    String name = Ascii.toLowerCase(table.name());
    for (Map<String, QueryResult> ctes : scope.ctes()) {
      QueryResult cte = ctes.get(name);
      if (cte != null && cte.complete) {
        return new Relation(block, table, Kind.QUERY, table.name(), cte);
      }
      if (cte != null) {
        cte.role = Role.OPEN;
        return new Relation(block, table, Kind.OTHER, table.name(), null);
      }
    }
    int dot = name.indexOf('.');
    Kind kind = Kind.TABLE;
    if (dot > 0 && !table.quoted() && block.inScope(name.substring(0, dot)) != null) {
      kind = Kind.ARRAY;
    } else if (temporaryTables.contains(name) || name.startsWith("_session.")) {
      kind = Kind.TEMPORARY_TABLE;
    } else if (block.hasParameter(name)
        || variables.contains(name)
        || METADATA.matcher(name).find()) {
      kind = Kind.OTHER;
    }
    Relation relation = new Relation(block, table, kind, table.name(), null);
    relation.filledBy = relation.stored() ? filledBy.get(name) : null;
    return relation;
  }

  private void subqueries(Node node, @Nullable QueryResult enclosing, Scope scope) {
    for (Expr expr : Expressions.within(node)) {
      if (expr instanceof Expr.Subquery subquery) {
        Role role =
            switch (subquery.form()) {
              case SCALAR, ARRAY -> Role.CONSUMED;
              case EXISTS, IN -> Role.TESTED;
              case TABLE -> Role.OPEN;
            };
        QueryResult result = new QueryResult(scope.statement(), role);
        result.enclosing = enclosing;
        query(subquery.query(), result, scope);
      }
    }
  }
}
