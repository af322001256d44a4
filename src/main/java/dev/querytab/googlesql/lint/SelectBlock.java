package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Join;
import dev.querytab.googlesql.syntax.Query;
import dev.querytab.googlesql.syntax.QueryBody;
import dev.querytab.googlesql.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One SELECT of a bound script, with the relations that it reads. */
final class SelectBlock {
  final QueryBody.Select select;
  final QueryResult result;
  final List<Relation> relations = new ArrayList<>();
  final Map<String, Relation> aliases = new HashMap<>();

  /** The relations that each join brings, as positions in {@link #relations}. */
  final List<JoinRange> joinRanges = new ArrayList<>();

  /** The enclosing block, whose aliases are in scope here too. */
  final @Nullable SelectBlock outer;

  /** Whether a bare name may be a column of an outer block. */
  final boolean correlated;

  /** The nearest LIMIT over this block. */
  final @Nullable Expr limit;

  /** Every expression outside FROM and outside subqueries. */
  final List<Expr> expressions = new ArrayList<>();

  final Set<String> outputNames = new HashSet<>();
  final List<Expr.Star> stars = new ArrayList<>();
  final boolean aggregates;
  final boolean windowed;

  /** A join's left side runs from first up to right, and its right side from there up to end. */
  record JoinRange(Join join, int first, int right, int end) {}

  SelectBlock(
      QueryBody.Select select,
      QueryResult result,
      @Nullable SelectBlock outer,
      boolean correlated,
      @Nullable Expr limit) {
    this.select = select;
    this.result = result;
    this.outer = outer;
    this.correlated = correlated;
    this.limit = limit;
    select.clauses().forEach(clause -> expressions.addAll(Expressions.within(clause)));
    for (Query.Item item : select.items()) {
      if (item.value() instanceof Expr.Star star) {
        stars.add(star);
      } else if (item.name() != null) {
        outputNames.add(item.name());
      }
    }
    this.aggregates =
        !select.groupBy().isEmpty() || expressions.stream().anyMatch(BuiltInFunctions::isAggregate);
    this.windowed = calls().anyMatch(Expr.Call::windowed);
  }

  Stream<Expr.Call> calls() {
    return expressions.stream().filter(Expr.Call.class::isInstance).map(Expr.Call.class::cast);
  }

  @Nullable Relation inScope(String alias) {
    for (SelectBlock block = this; block != null; block = block.outer) {
      Relation found = block.aliases.get(alias);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** Whether the name starts with one of this block's own aliases, as o.total does. */
  boolean qualifies(Expr.Name name) {
    return name.path().size() > 1 && aliases.containsKey(name.path().get(0));
  }

  /** The relations whose columns a star selects; none if it expands a struct. */
  List<Relation> coveredBy(Expr.Star star) {
    if (star.of() == null) {
      return relations;
    }
    Relation named =
        star.of() instanceof Expr.Name name && name.path().size() == 1
            ? aliases.get(name.last())
            : null;
    return named == null ? List.of() : List.of(named);
  }

  boolean readsTable() {
    return relations.stream().anyMatch(Relation::readsTable);
  }

  boolean hasTableSizedInput() {
    return relations.stream().anyMatch(Relation::tableSized);
  }

  /** The first table-sized input, which there must be. */
  Relation largeSource() {
    return relations.stream().filter(Relation::tableSized).findFirst().orElseThrow().largeSource();
  }

  /** LIMIT 0, WHERE FALSE and WHERE 1 = 0 ask for the schema alone. */
  boolean keepsNoRows() {
    Expr where = select.where();
    return Expressions.isLiteral(limit, "0")
        || (where != null
            && Expressions.names(where).isEmpty()
            && !Expressions.hasSubquery(where)
            && !Constants.alwaysTrue(where, false));
  }

  boolean tableSized() {
    return hasTableSizedInput()
        && !aggregates
        && !select.distinct()
        && limit == null
        && !picksByRank();
  }

  /** A filter on a window's value keeps a few rows of each group, as an aggregate does. */
  private boolean picksByRank() {
    if (select.qualify() != null || select.where() == null) {
      return select.qualify() != null;
    }
    Set<String> tested = new HashSet<>();
    Expressions.names(select.where()).forEach(name -> tested.add(name.last()));
    return relations.stream()
        .flatMap(read -> Stream.ofNullable(read.input))
        .flatMap(input -> input.blocks.stream())
        .filter(inner -> inner.windowed)
        .flatMap(inner -> inner.select.items().stream())
        .anyMatch(
            item ->
                tested.contains(item.alias())
                    && item.value() instanceof Expr.Call call
                    && call.windowed());
  }

  boolean singleRow() {
    return aggregates && select.groupBy().isEmpty();
  }

  /**
   * Whether it joins, aggregates or windows a table. A single row does not count: it is cheap to
   * keep, and BigQuery bills its columns once however often it is read.
   */
  boolean costly() {
    if (singleRow()) {
      return false;
    }
    boolean computes =
        aggregates
            || windowed
            || select.distinct()
            || relations.stream().filter(Relation::readsTable).count() > 1;
    return (computes && readsTable())
        || relations.stream().anyMatch(read -> read.input != null && read.input.costly);
  }

  /** Whether this is the body of a function with that parameter. */
  boolean hasParameter(String name) {
    return result.statement instanceof Statement.Create create && create.variables().contains(name);
  }

  /** False if it needs only COUNT(*) and pseudocolumns, which come from metadata and are free. */
  boolean readsColumns() {
    if (namesColumns()) {
      return true;
    }
    if (stars.isEmpty() || result.role == QueryResult.Role.TESTED) {
      return false;
    }
    return result.role != QueryResult.Role.INNER
        || result.readers.stream()
            .map(reader -> reader.block)
            .anyMatch(reader -> reader.namesColumns() || !reader.stars.isEmpty());
  }

  private boolean namesColumns() {
    return relations.size() > 1
        || expressions.stream()
            .anyMatch(
                expr ->
                    expr instanceof Expr.Subquery
                        || (expr instanceof Expr.Name name
                            && !ColumnResolver.PSEUDOCOLUMNS.contains(name.last())
                            && !isAlias(name)));
  }

  private boolean isAlias(Expr.Name name) {
    return select.groupBy().contains(name)
        && select.items().stream().anyMatch(item -> name.last().equals(item.alias()));
  }
}
