package dev.querytab.analysis.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Days count back from the last, which is 0. */
class OutlierDaysTest {
  private static final LocalDate LAST = LocalDate.parse("2026-07-31");

  private static List<Integer> leftOut(int days, IntToDoubleFunction size) {
    return leftOutOf(
        days,
        ago ->
            new DayWork(
                size.applyAsDouble(ago), size.applyAsDouble(ago), 0, size.applyAsDouble(ago)));
  }

  private static List<Integer> leftOutOf(int days, IntFunction<DayWork> work) {
    NavigableMap<LocalDate, DayWork> history = new TreeMap<>();
    IntStream.range(0, days + 38).forEach(ago -> history.put(LAST.minusDays(ago), work.apply(ago)));
    OutlierDays outliers =
        OutlierDays.of(history.tailMap(LAST.minusDays(days), false), () -> history);
    return IntStream.range(0, days)
        .filter(ago -> !outliers.recurs(LAST.minusDays(ago)))
        .boxed()
        .toList();
  }

  private static List<Integer> from(int ago) {
    return IntStream.range(ago, 30).boxed().toList();
  }

  @Test
  void weekdaysAndWeeklyAndMonthlyPeaksRecur() {
    assertThat(leftOut(30, ago -> ago % 7 < 2 ? 0 : 100)).isEmpty();
    assertThat(leftOut(30, ago -> ago % 7 == 3 ? 100 : 1)).isEmpty();
    assertThat(leftOut(14, ago -> ago % 7 == 3 ? 100 : 1)).isEmpty();
    assertThat(leftOut(30, ago -> ago % 14 == 3 ? 100 : 1)).isEmpty();
    assertThat(leftOut(30, ago -> LAST.minusDays(ago).getDayOfMonth() == 5 ? 100 : 1)).isEmpty();
  }

  @Test
  void incidentsDoNotHoweverLongOrMany() {
    assertThat(leftOut(30, ago -> ago == 0 ? 100 : 1)).containsExactly(0);
    assertThat(leftOut(7, ago -> ago == 3 || ago == 4 ? 100 : 1)).containsExactly(3, 4);
    assertThat(leftOut(30, ago -> ago == 2 || ago == 20 ? 100 : 1)).containsExactly(2, 20);
    assertThat(leftOut(30, ago -> ago >= 5 && ago < 9 ? 100 : 1)).containsExactly(5, 6, 7, 8);
    assertThat(leftOut(30, ago -> ago >= 8 && ago < 19 ? 100 : 1))
        .containsExactlyElementsOf(IntStream.range(7, 21).boxed().toList());
  }

  @Test
  void anIncidentMayShowInSlotTimeAlone() {
    assertThat(leftOutOf(30, ago -> new DayWork(1, ago == 4 ? 100 : 1, 0, 1))).containsExactly(4);
  }

  @Test
  void onlyTheWeeksSinceALastingChangeCount() {
    assertThat(leftOut(30, ago -> ago < 14 ? 1 : 4)).isEqualTo(from(14));
    assertThat(leftOut(30, ago -> ago < 14 ? 4 : 1)).isEqualTo(from(14));
    assertThat(leftOut(30, ago -> ago < 27 ? 1 : 10)).isEqualTo(from(27));
    assertThat(leftOutOf(30, ago -> new DayWork(1, 1, ago < 7 ? 1 : 0, 1))).isEqualTo(from(7));
  }
}
