package dev.querytab.model.filter;

import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A limit on what the jobs that meet some conditions spend in a day, week or month.
 *
 * @param eachUser whether the amount is for each account separately
 * @param thresholds the percentages of the amount to alert at, rising
 * @param channel where its alerts go; null to route them like any other
 */
public record Budget(
    String name,
    BigDecimal amount,
    Unit unit,
    Term term,
    List<Condition> conditions,
    boolean eachUser,
    List<Integer> thresholds,
    @Nullable String channel) {
  private static final List<Integer> DEFAULT_THRESHOLDS = List.of(50, 90, 100);

  private static final int MAX_NAME_LENGTH = 80;

  /** What the amount is in. TiB are of bytes billed. */
  public enum Unit {
    MONEY,
    TIB
  }

  /** How often the amount starts afresh. A week starts on Monday. */
  public enum Term {
    DAY,
    WEEK,
    MONTH;

    public Period around(LocalDate day, ZoneId zone) {
      LocalDate monday = day.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
      return switch (this) {
        case DAY -> new Period(day, day, zone);
        case WEEK -> new Period(monday, monday.plusDays(6), zone);
        case MONTH ->
            new Period(day.withDayOfMonth(1), day.with(TemporalAdjusters.lastDayOfMonth()), zone);
      };
    }
  }

  public Budget {
    if (name.isBlank() || name.length() > MAX_NAME_LENGTH) {
      throw new InputException(
          "a budget needs a name of at most " + MAX_NAME_LENGTH + " characters");
    }
    if (conditions.stream()
        .anyMatch(condition -> condition.dimension().kind() == Dimension.Kind.DAY)) {
      throw new InputException("a budget cannot be filtered by day");
    }
    thresholds =
        thresholds.isEmpty()
            ? DEFAULT_THRESHOLDS
            : thresholds.stream().sorted().distinct().toList();
  }

  /** Storage has a cost but bills no bytes, and belongs to no user. */
  public boolean mayCountStorage() {
    return unit == Unit.MONEY && !eachUser;
  }

  public String show(double value, Formats formats) {
    return unit == Unit.MONEY
        ? formats.money(BigDecimal.valueOf(value))
        : Formats.bytes(value * (1L << 40));
  }
}
