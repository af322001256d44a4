package dev.querytab.savings.tracking;

import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Map;
import java.util.function.Function;

/**
 * Compares spend that varies by the day of the week, before and after a fix. The day of the change
 * is left out, since it is partly both. So is the day before, since a change made late on one day
 * first shows on the next.
 */
final class WeeklyComparison {
  private final DailyCosts before;
  private final DailyCosts after;
  private final int extrapolatedDays;

  WeeklyComparison(DailyCosts costs, MeasurementWindow window) {
    LocalDate dayBefore = window.start().minusDays(1);
    before =
        costs
            .where(day -> window.isBaselineDay(day) && day.isBefore(dayBefore))
            .sinceFirstCost()
            .last(DailyCosts.FOUR_WEEKS)
            .withoutIncidents();
    after = costs.where(day -> window.isMeasuredDay(day) && day.isAfter(window.start()));
    extrapolatedDays = costs.where(window::isExtrapolatedDay).size();
  }

  DailyCosts before() {
    return before;
  }

  /** Compares each day after the fix with the recent mean for the same weekday before it. */
  FixOutcome againstSameWeekdays() {
    Map<DayOfWeek, BigDecimal> usual = before.sinceLastFall().byWeekday();
    DailyCosts comparable = after.where(day -> usual.containsKey(day.getDayOfWeek()));
    return measure(comparable, day -> usual.get(day.getDayOfWeek()));
  }

  FixOutcome against(Function<LocalDate, BigDecimal> withoutFix) {
    return measure(after, withoutFix);
  }

  private FixOutcome measure(DailyCosts days, Function<LocalDate, BigDecimal> withoutFix) {
    int weekdays = after.byWeekday().size();
    if (weekdays < RunRate.WEEK) {
      return FixOutcome.waiting(
          "There are too few whole days since to measure it: it needs each day of the week, and has "
              + Formats.count(weekdays)
              + ".");
    }
    // Work that came and went within a week, as a backfill does, was no monthly cost.
    if (before.daysWithCost() < DailyCosts.MIN_DAYS_WITH_COST
        || (before.size() < RunRate.WEEK && after.daysWithCost() == 0)) {
      return FixOutcome.unknown(
          "What it saves is unknown: the data has too few whole days with this spend before it to tell a month's cost.");
    }
    return FixOutcome.of(
        BeforeAndAfter.of(days, withoutFix, DailyCosts.FOUR_WEEKS, extrapolatedDays));
  }
}
