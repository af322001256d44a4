package dev.querytab.googlesql.lint;

import com.google.common.collect.Iterators;
import dev.querytab.googlesql.syntax.Expr;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The one column in an expression, and whether a filter on the expression still prunes partitions.
 * It is reversed if the expression falls as the column rises.
 */
record FilteredColumn(Expr.Name name, Prunes prunes, boolean reversed) {
  /** From best to worst. */
  enum Prunes {
    YES,
    /** Google lists the form neither way, or masking hides what decides it. */
    MAYBE,
    NO;

    Prunes and(Prunes other) {
      return compareTo(other) < 0 ? other : this;
    }
  }

  private static final Set<String> DAY_FORMATS = Set.of("%F", "%Y-%m-%d", "%Y%m%d");

  /** Null unless the expression has exactly one column, and no subquery. */
  static @Nullable FilteredColumn of(Expr expr, Predicate<Expr.Name> isColumn) {
    List<Expr.Name> names = Expressions.names(expr).stream().filter(isColumn).toList();
    if (names.size() != 1 || Expressions.hasSubquery(expr)) {
      return null;
    }
    Expr.Name name = names.get(0);
    Prunes prunes = Prunes.YES;
    boolean reversed = false;
    Expr inner = expr;
    while (inner instanceof Expr.Call call) {
      int position =
          Iterators.indexOf(call.arguments().iterator(), argument -> contains(argument, name));
      if (position < 0) {
        break;
      }
      prunes = prunes.and(prunesThrough(call, position));
      reversed ^= position == 1 && call.function().endsWith("_DIFF");
      inner = call.arguments().get(position);
    }
    return new FilteredColumn(name, inner instanceof Expr.Name ? prunes : Prunes.NO, reversed);
  }

  private static boolean contains(Expr outer, Expr.Name name) {
    return outer.span().start() <= name.span().start() && name.span().end() <= outer.span().end();
  }

  private static Prunes prunesThrough(Expr.Call call, int position) {
    List<Expr> arguments = call.arguments();
    String word =
        arguments.size() > 1 && arguments.get(1) instanceof Expr.Word second ? second.text() : "";
    return switch (BuiltInFunctions.name(call)) {
      case "DATE" -> arguments.size() < 3 && position == 0 ? Prunes.YES : Prunes.NO;
      case "DATE_ADD",
          "DATE_SUB",
          "DATE_TRUNC",
          "TIMESTAMP_ADD",
          "TIMESTAMP_SUB",
          "TIMESTAMP_TRUNC" ->
          position == 0 ? Prunes.YES : Prunes.NO;
      case "DATE_DIFF", "DATETIME_DIFF", "TIMESTAMP_DIFF" -> Prunes.YES;
      case "EXTRACT" -> word.equals("DATE") || word.equals("YEAR") ? Prunes.YES : Prunes.NO;
      case "CAST" ->
          switch (word) {
            case "DATE" -> Prunes.YES;
            case "DATETIME", "TIMESTAMP" -> Prunes.MAYBE;
            default -> Prunes.NO;
          };
      case "FORMAT_TIMESTAMP" -> prunesWithFormat(arguments.get(0));
      case "FORMAT_DATE", "FORMAT_DATETIME" -> prunesWithFormat(arguments.get(0)).and(Prunes.MAYBE);
      case "TIMESTAMP", "DATETIME", "DATETIME_ADD", "DATETIME_SUB", "DATETIME_TRUNC" ->
          Prunes.MAYBE;
      default -> BuiltInFunctions.isBuiltIn(call) ? Prunes.NO : Prunes.MAYBE;
    };
  }

  private static Prunes prunesWithFormat(Expr format) {
    String text = Expressions.string(format);
    if (text == null) {
      return Prunes.MAYBE;
    }
    return DAY_FORMATS.contains(text) ? Prunes.YES : Prunes.NO;
  }
}
