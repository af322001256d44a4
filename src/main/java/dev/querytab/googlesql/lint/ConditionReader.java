package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.lint.ColumnResolver.Ref;
import dev.querytab.googlesql.lint.FilteredColumn.Prunes;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Node;
import dev.querytab.googlesql.syntax.Operator;
import dev.querytab.googlesql.syntax.Statement;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds one SELECT's WHERE and ON to the {@link AppliedConditions} of its relations. */
record ConditionReader(
    BoundScript script,
    ColumnResolver columns,
    SelectBlock block,
    Function<Relation, AppliedConditions> conditionsOf) {
  /** A column compared with something that does not come from a row. */
  private record Comparison(
      Relation relation,
      String column,
      ColumnFilter.Kind kind,
      Prunes prunes,
      boolean literal,
      @Nullable LocalDate openSince) {}

  void read() {
    readTerms(block.select.where(), block.relations);
    for (SelectBlock.JoinRange range : block.joinRanges) {
      // ON does not filter a side whose unmatched rows are kept.
      readTerms(
          range.join().on(),
          switch (range.join().type()) {
            case CROSS, INNER -> block.relations.subList(range.first(), range.end());
            case LEFT -> block.relations.subList(range.right(), range.end());
            case RIGHT -> block.relations.subList(range.first(), range.right());
            case FULL -> List.of();
          });
      if (!range.join().using().isEmpty()) {
        block.relations.forEach(
            side -> conditionsOf.apply(side).unsure.addAll(range.join().using()));
      }
    }
    if (block.result.role == QueryResult.Role.CHANGED
        && block.result.statement instanceof Statement.Change change) {
      change.conditions().forEach(this::markUnsure);
    }
  }

  private void readTerms(@Nullable Expr condition, List<Relation> filtered) {
    List<Expr> terms = Expressions.split(condition, Operator.AND);
    for (Expr term : terms) {
      Ref period = new RecencyConditions(columns, block).periodColumn(term);
      if (period != null) {
        period.owners().stream()
            .filter(filtered::contains)
            .forEach(owner -> conditionsOf.apply(owner).periodColumns.add(period.column()));
      }
      List<Expr> branches = Expressions.split(term, Operator.OR);
      if (Expressions.names(term).isEmpty() && !Expressions.hasSubquery(term)) {
        if (!Constants.alwaysTrue(term, terms.size() > 1)) {
          block.relations.forEach(relation -> conditionsOf.apply(relation).certain = false);
        }
      } else if (branches.size() > 1) {
        readOr(term, branches, filtered);
      } else {
        Comparison comparison = comparison(term);
        if (comparison != null && filtered.contains(comparison.relation())) {
          add(comparison);
        } else if (comparesOwnColumns(term)) {
          Expressions.names(term).forEach(this::markDefeated);
        } else if (!isNotNull(term) && !rangeJoin(term)) {
          markUnsure(term);
        }
      }
    }
  }

  /** IS NOT NULL skips only the partition of null values, so it counts as no filter. */
  private static boolean isNotNull(Expr term) {
    return term.is(Operator.NOT)
        && term.operands().get(0) instanceof Expr.Operation test
        && test.operator() == Operator.IS
        && test.operands().size() == 1
        && test.operands().get(0) instanceof Expr.Name;
  }

  /**
   * Marks as defeated a column whose lower bound comes from another table's rows, which prunes
   * nothing. An equality join may prune at run time, so the caller marks that as unsure.
   */
  private boolean rangeJoin(Expr term) {
    ColumnFilter.Kind kind = ColumnFilter.Kind.of(term);
    if (kind == null || kind == ColumnFilter.Kind.EQUALS || Expressions.hasSubquery(term)) {
      return false;
    }
    List<Expr> sides = term.operands();
    Expr bounded = sides.get(kind == ColumnFilter.Kind.AT_LEAST ? 0 : 1);
    FilteredColumn subject = FilteredColumn.of(bounded, this::isColumn);
    Relation owner = subject == null ? null : columns.resolve(subject.name(), block).owner();
    List<Expr> bounds = sides.stream().filter(side -> !side.equals(bounded)).toList();
    if (subject == null
        || owner == null
        || !owner.readsTable()
        || bounds.isEmpty()
        || !bounds.stream().allMatch(bound -> comesFromAnotherTable(bound, owner))) {
      return false;
    }
    markDefeated(subject.name());
    return true;
  }

  private boolean comesFromAnotherTable(Expr bound, Relation bounded) {
    return Expressions.names(bound).stream()
        .map(name -> columns.resolve(name, block))
        .filter(ref -> ref.kind() == ColumnResolver.Kind.COLUMN)
        .map(Ref::owner)
        .anyMatch(owner -> owner != null && owner != bounded && owner.readsTable());
  }

  private void add(Comparison comparison) {
    AppliedConditions target = conditionsOf.apply(comparison.relation());
    String column = comparison.column();
    target.filters.add(
        new ColumnFilter(
            column,
            comparison.kind(),
            comparison.prunes() == Prunes.YES,
            comparison.literal(),
            comparison.openSince()));
    if (comparison.prunes() != Prunes.YES) {
      (comparison.prunes() == Prunes.NO ? target.defeated : target.unsure).add(column);
    }
  }

  private void readOr(Expr term, List<Expr> branches, List<Relation> filtered) {
    Comparison combined = comparison(branches.get(0));
    for (int i = 1; combined != null && i < branches.size(); i++) {
      combined = union(combined, comparison(branches.get(i)));
    }
    if (combined != null && filtered.contains(combined.relation())) {
      add(combined);
      return;
    }
    // A branch that lacks a column keeps every partition, unless a parameter switches it off.
    Map<String, Integer> branchesWith = new HashMap<>();
    boolean plain = !Expressions.hasSubquery(term);
    for (Expr branch : branches) {
      Set<String> mentioned = new HashSet<>();
      for (Expr part : Expressions.split(branch, Operator.AND)) {
        List<Expr.Name> names = Expressions.names(part).stream().filter(this::isColumn).toList();
        plain &= !names.isEmpty();
        names.forEach(name -> mentioned.add(columns.resolve(name, block).column()));
      }
      mentioned.forEach(column -> branchesWith.merge(column, 1, Integer::sum));
    }
    if (!plain) {
      markUnsure(term);
      return;
    }
    for (Expr.Name name : Expressions.names(term)) {
      Ref ref = columns.resolve(name, block);
      if (ref.owner() != null && branchesWith.getOrDefault(ref.column(), 0) < branches.size()) {
        markDefeated(name);
      } else {
        markUnsure(name);
      }
    }
  }

  private static @Nullable Comparison union(Comparison one, @Nullable Comparison other) {
    return other != null
            && one.relation() == other.relation()
            && one.column().equals(other.column())
            && one.kind() == other.kind()
        ? new Comparison(
            one.relation(),
            one.column(),
            one.kind(),
            one.prunes().and(other.prunes()),
            one.literal() && other.literal(),
            null)
        : null;
  }

  private @Nullable Comparison comparison(Expr term) {
    ColumnFilter.Kind kind = ColumnFilter.Kind.of(term);
    if (kind == null) {
      return null;
    }
    List<Expr> sides = term.operands();
    Comparison asWritten = comparison(sides.get(0), kind, sides.subList(1, sides.size()));
    boolean symmetric = sides.size() == 2 && !term.is(Operator.IN) && !term.is(Operator.IN_UNNEST);
    return asWritten == null && symmetric
        ? comparison(sides.get(1), kind.mirrored(), sides.subList(0, 1))
        : asWritten;
  }

  private @Nullable Comparison comparison(Expr side, ColumnFilter.Kind kind, List<Expr> bounds) {
    FilteredColumn subject = FilteredColumn.of(side, this::isColumn);
    if (subject == null) {
      return null;
    }
    Ref ref = columns.resolve(subject.name(), block);
    Relation owner = ref.owner();
    if (owner == null || !ref.whole()) {
      return null;
    }
    Prunes prunes = subject.prunes();
    boolean literal =
        Expressions.names(side).size() == 1 && Constants.onlyLiterals(side, subject.name());
    for (Expr bound : bounds) {
      literal &= Constants.onlyLiterals(bound, null);
      for (Expr part : Expressions.within(bound)) {
        if (part instanceof Expr.Name name && isColumn(name)) {
          return null;
        }
        prunes = prunes.and(prunesAsBound(part));
      }
    }
    return new Comparison(
        owner,
        ref.column(),
        subject.reversed() ? kind.mirrored() : kind,
        prunes,
        literal,
        subject.reversed() ? null : DateBounds.openSince(kind, bounds));
  }

  /** BigQuery may fold a UDF, or a subquery that reads no table, to a constant. */
  private Prunes prunesAsBound(Expr part) {
    if (part instanceof Expr.Subquery subquery) {
      QueryResult result = script.resultOf().get(subquery.query());
      return result != null && result.readsTable ? Prunes.NO : Prunes.MAYBE;
    }
    return part instanceof Expr.Call call
            && (!BuiltInFunctions.isBuiltIn(call) || BuiltInFunctions.isRandom(call))
        ? Prunes.MAYBE
        : Prunes.YES;
  }

  private boolean comparesOwnColumns(Expr term) {
    if (ColumnFilter.Kind.of(term) == null || Expressions.hasSubquery(term)) {
      return false;
    }
    List<Ref> refs =
        Expressions.names(term).stream().map(name -> columns.resolve(name, block)).toList();
    return refs.stream().map(Ref::column).distinct().count() > 1
        && !term.is(Operator.BETWEEN)
        && refs.stream()
            .allMatch(
                ref ->
                    ref.kind() == ColumnResolver.Kind.COLUMN
                        && ref.owner() != null
                        && ref.owner() == refs.get(0).owner());
  }

  private boolean isColumn(Expr.Name name) {
    return columns.resolve(name, block).kind() != ColumnResolver.Kind.VARIABLE;
  }

  private void markDefeated(Expr.Name name) {
    Ref ref = columns.resolve(name, block);
    ref.owners().forEach(owner -> conditionsOf.apply(owner).defeated.add(ref.column()));
  }

  /** Marks the columns of a condition that we cannot judge, including those in subqueries. */
  void markUnsure(Expr condition) {
    for (Expr part : Expressions.within(condition)) {
      if (part instanceof Expr.Name name) {
        markUnsure(columns.resolve(name, block));
      } else if (part instanceof Expr.Subquery) {
        for (Node inner : part.descendants()) {
          if (inner instanceof Expr.Name name && block.qualifies(name)) {
            markUnsure(columns.resolve(name, block));
          }
        }
      }
    }
  }

  void markUnsure(Ref ref) {
    for (Relation owner : ref.owners()) {
      AppliedConditions target = conditionsOf.apply(owner);
      target.unsure.add(ref.column());
      target.certain &= ref.owner() != null || ref.kind() != ColumnResolver.Kind.COLUMN_OR_VARIABLE;
    }
  }
}
