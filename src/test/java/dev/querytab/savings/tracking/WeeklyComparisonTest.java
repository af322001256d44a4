package dev.querytab.savings.tracking;

import static dev.querytab.savings.tracking.LedgerTestBase.cents;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class WeeklyComparisonTest {
  /** Work that costs $7 on weekdays is $150 a month; at $3.50 it saves $75. */
  @Property(seed = "11", tries = 300)
  void whicheverDaysAreMissingTheSavingIsRightOrNotGiven(
      @ForAll @Size(max = 25) Set<@IntRange(max = 29) Integer> missing,
      @ForAll @IntRange(max = 6) int weekday,
      @ForAll boolean halved) {
    LocalDate start = LocalDate.of(2026, 7, 6).plusDays(weekday);
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    for (int offset = -28; offset < 30; offset++) {
      LocalDate day = start.plusDays(offset);
      boolean weekend = day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0;
      if (!missing.contains(offset)) {
        byDay.put(day, BigDecimal.valueOf(weekend ? 0 : halved && offset >= 0 ? 3.5 : 7));
      }
    }
    DailyCosts costs = new DailyCosts(byDay);
    BeforeAndAfter measured =
        new WeeklyComparison(
                costs, new MeasurementWindow(LocalDate.MIN, start, LocalDate.MAX, LocalDate.MAX))
            .againstSameWeekdays()
            .measured();
    long weekdaysSince =
        byDay.tailMap(start, false).keySet().stream()
            .map(LocalDate::getDayOfWeek)
            .distinct()
            .count();
    assertThat(cents(measured == null ? null : measured.monthlySaving()))
        .isEqualTo(weekdaysSince < 7 ? "unknown" : halved ? "75.00" : "0.00");
    if (!halved) {
      assertThat(costs.firstDayOfFall(start.minusDays(20), LocalDate.MAX)).isNull();
    }
  }
}
