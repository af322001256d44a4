package dev.querytab.savings.tracking;

import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Spend that has a weekly rhythm, on either side of a fix. The day of the change is part before and
 * part after, so it counts as neither. Nor does its eve, which a change made late falls on.
 */
final class WeeklyComparison {
  private final DailyCosts before;
  private final DailyCosts after;
  private final int carriedDays;

  WeeklyComparison(DailyCosts costs, MeasurementWindow window) {
    LocalDate eve = window.start().minusDays(1);
    before =
        costs
            .where(day -> window.isBefore(day) && day.isBefore(eve))
            .sinceItBegan()
            .last(DailyCosts.FOUR_WEEKS)
            .withoutIncidents();
    after = costs.where(day -> window.isAfter(day) && day.isAfter(window.start()));
    carriedDays = costs.where(window::isCarriedTo).size();
  }

  DailyCosts before() {
    return before;
  }

  /** Sets each day since against the same day of the week before, at the level it had come to. */
  FixOutcome againstTheUsual() {
    Map<DayOfWeek, BigDecimal> usual = before.sinceItLastFell().byWeekday();
    DailyCosts alike = after.where(day -> usual.containsKey(day.getDayOfWeek()));
    return obstacle().orElseGet(() -> measure(alike, day -> usual.get(day.getDayOfWeek())));
  }

  FixOutcome against(Function<LocalDate, BigDecimal> without) {
    return obstacle().orElseGet(() -> measure(after, without));
  }

  private FixOutcome measure(DailyCosts days, Function<LocalDate, BigDecimal> without) {
    return FixOutcome.of(BeforeAndAfter.of(days, without, DailyCosts.FOUR_WEEKS, carriedDays));
  }

  private Optional<FixOutcome> obstacle() {
    int weekdays = after.byWeekday().size();
    if (weekdays < RunRate.WEEK) {
      return Optional.of(
          FixOutcome.waiting(
              "There are too few whole days since to measure it: it needs each day of the week, and has "
                  + Formats.count(weekdays)
                  + "."));
    }
    // Work that came and went within a week, as a backfill does, was no monthly cost.
    return before.daysWithCost() < DailyCosts.RECURRING_DAYS
            || (before.size() < RunRate.WEEK && after.daysWithCost() == 0)
        ? Optional.of(
            FixOutcome.unknown(
                "What it saves is unknown: the data has too few whole days with this spend before it to tell a month's cost."))
        : Optional.empty();
  }
}
