package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The month so far, and where it will end.
 *
 * @param compute null if none of the month is collected, or none of its jobs could be priced
 * @param storage from the daily history; null if unknown, or if the filter cannot apply to storage
 * @param missingDays the days so far that are not collected, and so not in the cost
 * @param estimated whether any of the compute cost is an estimate
 * @param unpricedDatasets how many are not wholly in the storage cost
 * @param toDate whether the data ends before the month does
 * @param over whether the store has later data, or every day of the month in full
 * @param atLeast as {@link Spend#atLeast}, and also for a month that is over and lacks days
 * @param undecidedJobs left out because they came without a column that the filter needs
 * @param storageNote names the projects that have jobs and no table sizes, if there are any
 * @param forecast of compute and storage; null if the month is over, or with under a week of data
 */
public record MonthOutlook(
    YearMonth month,
    LocalDate through,
    @Nullable BigDecimal compute,
    @Nullable BigDecimal storage,
    long missingDays,
    boolean estimated,
    long unpricedJobs,
    long unpricedDatasets,
    boolean toDate,
    boolean over,
    String atLeast,
    long undecidedJobs,
    Optional<String> storageNote,
    @Nullable Forecast forecast) {
  public record Forecast(
      BigDecimal expected, BigDecimal low, BigDecimal high, String leftOutSuffix) {
    public String range(Formats formats) {
      String from = formats.apart(low, high).money(low);
      String to = formats.apart(low, high).money(high);
      return (from.equals(to) ? "too steady to give a range" : "likely " + from + " to " + to)
          + leftOutSuffix;
    }
  }

  /** For the month in which the filter's period ends, as far as there is data. */
  public static MonthOutlook of(ReadSession session, Filter filter) {
    ZoneId zone = filter.period().zone();
    Filter undated = filter.withDaysAsPeriod();
    YearMonth month = YearMonth.from(undated.period().to());
    Spend soFar =
        new Spend(session, undated.during(StoredDays.soFar(session, Months.period(month, zone))));
    LocalDate through = soFar.filter().period().to();
    Totals compute = soFar.total();
    StorageCosts storageCosts = new StorageCosts(session);
    boolean over = StoredDays.isOver(soFar, month.atEndOfMonth());
    long missingDays = soFar.days().size() - soFar.daysWithData();
    Forecast forecast = null;
    if (compute.cost() != null && !over) {
      Period recent = Period.endingOn(through, DailyCostModel.HISTORY_DAYS, zone);
      BigDecimal storage = storageCosts.accrued(undated, month.atEndOfMonth());
      BigDecimal certain = compute.cost().add(requireNonNullElse(storage, BigDecimal.ZERO));
      forecast = forecast(new Spend(session, undated.during(recent)), month, certain);
    }
    return new MonthOutlook(
        month,
        through,
        compute.cost(),
        storageCosts.accrued(undated, through),
        missingDays,
        compute.estimated(),
        compute.unpricedJobs(),
        storageCosts.unpriced(soFar.filter()),
        StoredDays.endsWithinMonth(soFar),
        over,
        over && missingDays > 0 && compute.cost() != null ? "at least " : soFar.atLeast(),
        soFar.undecidedJobs(),
        storageCosts.withoutSizes(soFar.filter(), soFar.projects()),
        forecast);
  }

  public @Nullable BigDecimal total() {
    return compute == null || storage == null ? compute : compute.add(storage);
  }

  /** What is certain, plus the expected cost of all the month's time that is not collected. */
  private static @Nullable Forecast forecast(Spend recent, YearMonth month, BigDecimal certain) {
    CostProjection projection =
        new Forecaster(recent, totals -> totals.pricedCost().doubleValue())
            .before(recent.filter().period().to().plusDays(1));
    if (projection == null) {
      return null;
    }
    List<LocalDate> days = Months.period(month, recent.filter().period().zone()).days();
    double toCome = days.stream().mapToDouble(projection::toCome).sum();
    double margin = projection.margin(days);
    return new Forecast(
        certain.add(BigDecimal.valueOf(toCome)),
        certain.add(BigDecimal.valueOf(Math.max(0, toCome - margin))),
        certain.add(BigDecimal.valueOf(toCome + margin)),
        projection.leftOutSuffix());
  }
}
