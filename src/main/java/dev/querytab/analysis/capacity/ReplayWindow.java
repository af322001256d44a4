package dev.querytab.analysis.capacity;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Maps;
import dev.querytab.analysis.spend.DaySpend;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The time that is replayed in one location.
 *
 * @param covered all that could be replayed
 * @param time the part of that which stands for a month
 * @param recurs false if no such part can be told, and so all is replayed
 */
record ReplayWindow(
    String location, CoveredTime covered, CoveredTime time, OutlierDays leftOut, boolean recurs) {
  static final long MONTH_SECONDS = CoveredTime.MONTH.toSeconds();

  /** A month, and a week either side of it. */
  private static final int LOOK_BACK_DAYS = 38;

  /** Empty if no time has the jobs of every project. */
  static Optional<ReplayWindow> of(Spend spend, String location) {
    Period period = spend.filter().period();
    List<CoveredTime> candidates =
        List.of(spend.covered(), spend.coveredByJobs(), billedWithoutJobs(spend));
    Predicate<CoveredTime> telling =
        time -> !time.isEmpty() && (spend.total().jobs() == 0 || spend.totalIn(time).jobs() > 0);
    // Work follows the clock, so a part of a day would skew the month.
    return candidates.stream()
        .map(covered -> wholeDays(covered, period))
        .filter(days -> telling.test(timeOf(days, period)))
        .findFirst()
        .map(days -> ofDays(spend, location, days))
        .or(
            () ->
                candidates.stream()
                    .filter(telling)
                    .findFirst()
                    .map(hours -> ofHours(location, hours, period)));
  }

  private static ReplayWindow ofHours(String location, CoveredTime hours, Period period) {
    // Any whole day among them had no work.
    boolean recurs = hours.days() >= 1 && wholeDays(hours, period).isEmpty();
    return new ReplayWindow(location, hours, hours, OutlierDays.ALL_RECURS, recurs);
  }

  /** A reservation is worth showing even where none of its jobs is collected. */
  private static CoveredTime billedWithoutJobs(Spend spend) {
    List<LocalDate> days =
        spend.total().jobs() > 0
            ? List.of()
            : spend.days().stream()
                .filter(day -> day.extent() != Coverage.Extent.MISSING)
                .map(DaySpend::day)
                .toList();
    return timeOf(days, spend.filter().period()).within(spend.withoutBill().complement());
  }

  private static List<LocalDate> wholeDays(CoveredTime covered, Period period) {
    return period.days().stream()
        .filter(day -> covered.times().encloses(period.day(day).range()))
        .toList();
  }

  static CoveredTime timeOf(Collection<LocalDate> days, Period period) {
    return new CoveredTime(
        ImmutableRangeSet.unionOf(days.stream().map(day -> period.day(day).range()).toList()));
  }

  private static ReplayWindow ofDays(Spend spend, String location, List<LocalDate> days) {
    Period period = spend.filter().period();
    Period longer = new Period(period.from().minusDays(LOOK_BACK_DAYS), period.to(), period.zone());
    NavigableMap<LocalDate, DayLoad> loads =
        Maps.filterKeys(DayLoad.read(spend.session(), spend.filter()), days::contains);
    OutdatedDays changes = OutdatedDays.of(spend, location, loads);
    OutlierDays recurrence =
        OutlierDays.of(
                changes.loads(),
                Suppliers.memoize(
                    () -> DayLoad.read(spend.session(), spend.filter().during(longer))))
            .withOutdated(changes.outdated());
    List<LocalDate> usual = days.stream().filter(recurrence::recurs).toList();
    DayLoad ofUsual = DayLoad.sum(usual.stream().map(loads::get));
    CoveredTime covered = timeOf(days, period);
    if (ofUsual.anyWork()) {
      return new ReplayWindow(location, covered, timeOf(usual, period), recurrence, true);
    }
    // No work recurs, though a baseline's bill may.
    double meanPaid = DayLoad.sum(loads.values().stream()).paid() / days.size();
    boolean billRecurs = !usual.isEmpty() && ofUsual.paid() / usual.size() >= 0.9 * meanPaid;
    return new ReplayWindow(location, covered, covered, OutlierDays.ALL_RECURS, billRecurs);
  }

  BigDecimal monthly(BigDecimal amount) {
    return time.perMonth(amount);
  }
}
