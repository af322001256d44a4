package dev.querytab.explain;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.spend.DaySpend;
import dev.querytab.spend.Spend;
import dev.querytab.storage.StorageCosts;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The month so far, and where it will end.
 *
 * @param compute null if none of the month is collected
 * @param storage from the daily history; null if unknown, or if the filter has no bearing on
 *     storage
 * @param missingDays those of the month so far that are not collected, and so not in it
 * @param estimated whether any of the compute is an estimate
 * @param forecast of compute and any storage; null without a week of complete days
 */
public record MonthOutlook(
    YearMonth month,
    LocalDate through,
    @Nullable BigDecimal compute,
    @Nullable BigDecimal storage,
    long missingDays,
    boolean estimated,
    long unpricedJobs,
    @Nullable Forecast forecast) {
  /** The month's likely total, with a range. */
  public record Forecast(BigDecimal expected, BigDecimal low, BigDecimal high) {}

  /** For the month in which the filter's period ends, as far as there is data. */
  public static MonthOutlook of(Reading reading, Filter filter) {
    Period period = filter.period();
    YearMonth month = YearMonth.from(period.to());
    LocalDate newest = period.dayOf(reading.inventory().newest());
    LocalDate through =
        newest.isAfter(month.atEndOfMonth())
            ? month.atEndOfMonth()
            : newest.isBefore(month.atDay(1)) ? month.atDay(1) : newest;
    Spend recent =
        new Spend(
            reading,
            filter
                .withDaysAsPeriod()
                .during(Period.endingOn(through, DailyModel.HISTORY_DAYS, period.zone())));
    List<DaySpend> soFar =
        recent.days().stream().filter(day -> YearMonth.from(day.day()).equals(month)).toList();
    BigDecimal compute =
        soFar.stream()
            .map(day -> day.totals().cost())
            .filter(Objects::nonNull)
            .reduce(BigDecimal::add)
            .orElse(null);
    StorageCosts history = new StorageCosts(reading);
    long missing = soFar.stream().filter(day -> day.extent() == Coverage.Extent.MISSING).count();
    Forecast forecast =
        compute == null
            ? null
            : forecast(
                recent,
                month,
                compute.add(
                    requireNonNullElse(
                        history.accrued(filter, month.atEndOfMonth()), BigDecimal.ZERO)));
    return new MonthOutlook(
        month,
        through,
        compute,
        history.accrued(filter, through),
        missing,
        soFar.stream().anyMatch(day -> day.totals().estimated()),
        soFar.stream().mapToLong(day -> day.totals().unpricedJobs()).sum(),
        forecast);
  }

  public @Nullable BigDecimal total() {
    return compute == null || storage == null ? compute : compute.add(storage);
  }

  /** What is certain, plus the expected cost of all the month's time that is not collected. */
  private static @Nullable Forecast forecast(Spend recent, YearMonth month, BigDecimal certain) {
    List<DailyModel.Observation> history =
        recent.days().stream()
            .filter(day -> day.extent() == Coverage.Extent.COMPLETE && day.totals().cost() != null)
            .map(
                day ->
                    new DailyModel.Observation(day.day(), day.totals().pricedCost().doubleValue()))
            .toList();
    Map<LocalDate, DaySpend> known =
        recent.days().stream().collect(Collectors.toMap(DaySpend::day, Function.identity()));
    List<LocalDate> open =
        month
            .atDay(1)
            .datesUntil(month.atEndOfMonth().plusDays(1))
            .filter(
                day ->
                    !known.containsKey(day) || known.get(day).extent() != Coverage.Extent.COMPLETE)
            .toList();
    if (open.isEmpty()) {
      return new Forecast(certain, certain, certain);
    }
    if (history.size() < DailyModel.MIN_DAYS) {
      return null;
    }
    DailyModel model = new DailyModel(history);
    double toCome = 0;
    for (LocalDate day : open) {
      DaySpend partial = known.get(day);
      toCome +=
          Math.max(
              0,
              model.expected(day)
                  - (partial == null ? 0 : partial.totals().pricedCost().doubleValue()));
    }
    double margin = model.margin(open.size(), toCome);
    return new Forecast(
        certain.add(BigDecimal.valueOf(toCome)),
        certain.add(BigDecimal.valueOf(Math.max(0, toCome - margin))),
        certain.add(BigDecimal.valueOf(toCome + margin)));
  }
}
