package dev.querytab.lint;

import dev.querytab.syntax.Expr;
import dev.querytab.syntax.Operator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the conditions of one block that leave out old rows, whether or not they prune. */
final class Periods {
  private final Columns columns;
  private final Block block;

  Periods(Columns columns, Block block) {
    this.columns = columns;
    this.block = block;
  }

  /**
   * @param isShort whether it moves or has an end, unlike all the time since a fixed day
   */
  record Period(Columns.Ref ref, boolean isShort) {}

  /** A comparison of a column with moments. */
  private record Bound(
      Expr term, Expr.Name name, Columns.Ref ref, ColumnFilter.Kind kind, List<Expr> values) {
    boolean starts() {
      return kind != ColumnFilter.Kind.AT_MOST
          && !ColumnFilter.keepsAll(Days.openSince(kind, values), null);
    }

    boolean ends() {
      boolean fromAbove = kind != ColumnFilter.Kind.AT_LEAST || term.is(Operator.BETWEEN);
      return fromAbove && !Days.nearsToday(values.get(values.size() - 1));
    }

    /** The clock may be on the column's side, as in DATE_DIFF(CURRENT_DATE(), day, DAY) < 7. */
    boolean moves() {
      Expr start = term.is(Operator.BETWEEN) ? values.get(0) : term;
      return Days.readsClock(start) || !Constants.onlyLiterals(start, name);
    }
  }

  /** Of terms that must all hold. An upper bound alone keeps most of the history. */
  List<Period> pickedBy(List<Expr> terms) {
    List<Bound> bounds = terms.stream().flatMap(term -> Stream.ofNullable(bound(term))).toList();
    Set<List<String>> ended =
        bounds.stream()
            .filter(Bound::ends)
            .map(end -> end.name().path())
            .collect(Collectors.toSet());
    return bounds.stream()
        .filter(Bound::starts)
        .map(start -> new Period(start.ref(), start.moves() || ended.contains(start.name().path())))
        .toList();
  }

  private @Nullable Bound bound(Expr term) {
    ColumnFilter.Kind kind = ColumnFilter.Kind.of(term);
    List<Expr.Name> names = Exprs.names(term).stream().filter(this::comesFromTable).toList();
    if (kind == null || names.size() != 1) {
      return null;
    }
    List<Expr> sides = Exprs.operands(term);
    Subject left = Subject.of(sides.get(0), names::contains);
    Subject subject =
        left == null && sides.size() == 2 ? Subject.of(sides.get(1), names::contains) : left;
    if (subject == null) {
      return null;
    }
    List<Expr> bounds = left == null ? sides.subList(0, 1) : sides.subList(1, sides.size());
    if ((left == null) != subject.reversed() && !term.is(Operator.BETWEEN)) {
      kind = kind.mirrored();
    }

    Columns.Ref ref = columns.resolve(subject.name(), block);
    boolean ofTime = Guesses.isTime(subject.name().last()) || columns.holdsTime(ref);
    return Exprs.within(term).stream().anyMatch(Days::isMoment)
            || (ofTime && bounds.stream().allMatch(Periods::mayBeMoment))
        ? new Bound(term, subject.name(), ref, kind, bounds)
        : null;
  }

  private boolean comesFromTable(Expr.Name name) {
    Columns.Ref ref = columns.resolve(name, block);
    return ref.kind() != Columns.Kind.VARIABLE
        && ref.owners().stream().anyMatch(Relation::readsTable);
  }

  /** A number is a duration or an hour, unless it reads as a year, a day or an epoch time. */
  private static boolean mayBeMoment(Expr bound) {
    return Stream.ofNullable(Exprs.number(bound))
        .allMatch(number -> (number > 2000 && number < 2100) || number > 20000101);
  }
}
