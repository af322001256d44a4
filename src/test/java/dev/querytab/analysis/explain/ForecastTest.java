package dev.querytab.analysis.explain;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.FilterRequest;
import dev.querytab.model.time.Period;
import dev.querytab.store.Store;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ForecastTest extends CliTestBase {
  @ParameterizedTest
  @EnumSource
  void itBeatsAStraightLine(Backtest.Shape shape) {
    Backtest.Score score = Backtest.score(shape);
    assertThat(score.ours()).isLessThan(score.straightLine());
  }

  /**
   * 1 TiB each weekday and half of one each day of the weekend, from 1 June; the export ends at
   * 05:00 on 16 July.
   */
  private void load(long extraFrom13July, LocalDate from, Object... more) {
    List<Object> rows = new ArrayList<>(List.of(more));
    for (LocalDate day : from.datesUntil(LocalDate.parse("2026-07-16")).toList()) {
      long bytes =
          (day.getDayOfWeek().getValue() > 5 ? TIB / 2 : TIB)
              + (day.isBefore(LocalDate.parse("2026-07-13")) ? 0 : extraFrom13July);
      rows.add(
          job("j" + day)
              .at(day + "T18:00:00Z")
              .billed(bytes)
              .with("exported_from", from + " 07:00:00")
              .with("exported_at", "2026-07-16 12:00:00"));
    }
    rows.add(job("today").at("2026-07-16T11:00:00Z").billed(TIB / 4));
    cli.load(rows.toArray());
  }

  private MonthOutlook outlook(Condition... conditions) {
    try (Store store = Store.open(cli.data())) {
      return CostData.of(store, Settings.parse(home, "", "", Map.of()), Clock.systemUTC())
          .read(
              session ->
                  MonthOutlook.of(
                      session,
                      session.resolve(
                          new FilterRequest(
                              null, null, 30, Period.INVOICE_ZONE, List.of(conditions)))));
    }
  }

  @Test
  void weekendsAreCheaperAndAPartDayIsNotACheapOne() {
    load(0, LocalDate.parse("2026-06-01"));
    // So far: 11 weekdays, 4 weekend days and a quarter: 13.25 TiB. July has 23 and 8: 27 TiB.
    assertThat(outlook().compute()).isEqualByComparingTo("82.8125");
    assertThat(outlook().forecast().expected()).isEqualByComparingTo("168.75");
    assertThat(outlook().storage()).isNull();
  }

  @Test
  void threeDaysAtANewLevelAreFollowed() {
    load(2 * TIB, LocalDate.parse("2026-06-01"));
    // 2 TiB more on each of the 19 days from the 13th: 27 + 38 TiB.
    assertThat(outlook().forecast().expected()).isEqualByComparingTo("406.25");
  }

  @Test
  void uncollectedDaysAreEstimatedNotTakenForFree() {
    load(0, LocalDate.parse("2026-07-06"));
    assertThat(outlook().missingDays()).isEqualTo(5);
    assertThat(outlook().forecast().expected()).isEqualByComparingTo("168.75");
  }

  @Test
  void withUnderAWeekThereIsNoForecast() {
    load(0, LocalDate.parse("2026-07-10"));
    assertThat(outlook().forecast()).isNull();
  }

  @Test
  void storageAccruesByTheDayWhereTheFilterCanApplyToIt() {
    load(0, LocalDate.parse("2026-06-01"));
    cli.load(
        storage("sales", "LOGICAL", 1550, 1000).with("exported_at", "2026-07-01 12:00:00"),
        storage("sales", "LOGICAL", 3100, 1000).with("exported_at", "2026-07-11 12:00:00"));
    // $31 a month is $1 a day for 10 days; then $2 a day for 6 days so far, and 21 in all.
    assertThat(outlook().storage()).isEqualByComparingTo("22");
    assertThat(outlook().forecast().expected()).isEqualByComparingTo("220.75");
    assertThat(outlook(Condition.parse("user=ada@example.com")).storage()).isNull();
  }
}
