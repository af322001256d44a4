package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the conditions of one SELECT that leave out old rows, whether or not they prune. */
record RecencyConditions(ColumnResolver columns, SelectBlock block) {
  /** The column that a term limits to a period, or null. An upper bound alone does not count. */
  ColumnResolver.@Nullable Ref periodColumn(Expr term) {
    ColumnFilter.Kind kind = ColumnFilter.Kind.of(term);
    List<Expr.Name> names = Expressions.names(term).stream().filter(this::comesFromTable).toList();
    if (kind == null || names.size() != 1) {
      return null;
    }
    List<Expr> sides = term.operands();
    FilteredColumn left = FilteredColumn.of(sides.get(0), names::contains);
    FilteredColumn subject =
        left == null && sides.size() == 2 ? FilteredColumn.of(sides.get(1), names::contains) : left;
    if (subject == null) {
      return null;
    }
    List<Expr> bounds = left == null ? sides.subList(0, 1) : sides.subList(1, sides.size());
    if ((left == null) != subject.reversed() && !term.is(Operator.BETWEEN)) {
      kind = kind.mirrored();
    }
    if (kind == ColumnFilter.Kind.AT_MOST
        || ColumnFilter.keepsAll(DateBounds.openSince(kind, bounds), null)) {
      return null;
    }
    ColumnResolver.Ref ref = columns.resolve(subject.name(), block);
    boolean ofTime = NameHeuristics.isTime(subject.name().last()) || columns.holdsTime(ref);
    return Expressions.contains(term, DateBounds::isPointInTime)
            || (ofTime && bounds.stream().allMatch(RecencyConditions::mayBePointInTime))
        ? ref
        : null;
  }

  private boolean comesFromTable(Expr.Name name) {
    ColumnResolver.Ref ref = columns.resolve(name, block);
    return ref.kind() != ColumnResolver.Kind.VARIABLE
        && ref.owners().stream().anyMatch(Relation::readsTable);
  }

  /** A number is a duration or an hour, unless it reads as a year, a day or an epoch time. */
  private static boolean mayBePointInTime(Expr bound) {
    return Stream.ofNullable(Expressions.number(bound))
        .allMatch(number -> (number > 2000 && number < 2100) || number > 20000101);
  }
}
