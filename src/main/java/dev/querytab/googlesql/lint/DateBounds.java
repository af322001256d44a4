package dev.querytab.googlesql.lint;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.googlesql.syntax.Expr;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the days that a comparison's bounds stand for. */
final class DateBounds {
  private static final Pattern DAY = Pattern.compile("(\\d{4})-?(\\d\\d)-?(\\d\\d)([ T].*)?");
  private static final Set<String> CONVERSIONS = Set.of("CAST", "DATE", "DATETIME", "TIMESTAMP");
  private static final LocalDate FAR_FUTURE = LocalDate.of(2099, 1, 1);

  private DateBounds() {}

  /** See {@link ColumnFilter#openSince}. BETWEEN has two bounds. */
  static @Nullable LocalDate openSince(ColumnFilter.Kind kind, List<Expr> bounds) {
    return switch (kind) {
      case EQUALS -> null;
      case AT_MOST -> reachesToday(bounds.get(0)) ? LocalDate.MIN : null;
      case AT_LEAST ->
          bounds.size() == 1 || reachesToday(bounds.get(1)) ? day(bounds.get(0)) : null;
    };
  }

  private static boolean reachesToday(Expr bound) {
    LocalDate day = day(bound);
    return day == null ? BuiltInFunctions.isClock(withoutCasts(bound)) : !day.isBefore(FAR_FUTURE);
  }

  /** Whether it is a date literal or a CURRENT_ function. */
  static boolean isPointInTime(Expr expr) {
    return day(expr) != null || BuiltInFunctions.isClock(expr);
  }

  /** The day of a date literal; null for anything else. */
  static @Nullable LocalDate day(Expr bound) {
    Matcher day = DAY.matcher(requireNonNullElse(Expressions.string(withoutCasts(bound)), ""));
    try {
      return day.matches()
          ? LocalDate.parse(day.group(1) + "-" + day.group(2) + "-" + day.group(3))
          : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static Expr withoutCasts(Expr value) {
    return value instanceof Expr.Call call
            && CONVERSIONS.contains(call.function())
            && !call.arguments().isEmpty()
        ? withoutCasts(call.arguments().get(0))
        : value;
  }
}
