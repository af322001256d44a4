package dev.querytab.alerting.detect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import dev.querytab.analysis.explain.CostProjection;
import dev.querytab.analysis.explain.DailyCostModel;
import dev.querytab.analysis.explain.Forecaster;
import dev.querytab.analysis.spend.DaySpend;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Filter;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Measures daily use in a budget's unit, with storage if the budget's filter can apply to it. */
final class BudgetUsage {
  /** A quarter or a year is not forecast from fewer days with data. */
  static final int MIN_DAYS_FOR_LONG_TERM = 28;

  private final Budget budget;
  private final Filter filter;
  private final StorageCosts storage;
  private final Map<LocalDate, DaySpend> days;
  private final Supplier<Forecaster> forecaster;

  BudgetUsage(ReadSession session, Budget budget, Filter filter) {
    this.budget = budget;
    this.filter = filter;
    this.storage = new StorageCosts(session);
    Spend spend = new Spend(session, filter);
    this.forecaster = Suppliers.memoize(() -> new Forecaster(spend, totals -> of(budget, totals)));
    this.days = spend.days().stream().collect(Collectors.toMap(DaySpend::day, Function.identity()));
  }

  double of(JobSums sums) {
    return budget.unit() == Budget.Unit.MONEY
        ? sums.roughCost()
        : (double) sums.bytes() / Pricing.TIB;
  }

  static double of(Budget budget, Totals totals) {
    return budget.unit() == Budget.Unit.MONEY
        ? totals.pricedCost().doubleValue()
        : (double) requireNonNullElse(totals.bytesBilled(), 0L) / Pricing.TIB;
  }

  DaySpend day(LocalDate day) {
    return requireNonNullElse(
        days.get(day), new DaySpend(day, Coverage.Extent.MISSING, false, Totals.UNKNOWN));
  }

  /** Null if storage has no part in this budget, or its cost is unknown. */
  @Nullable Double storageOn(LocalDate day) {
    BigDecimal cost = budget.mayCountStorage() ? storage.costOn(filter, day) : null;
    return cost == null ? null : cost.doubleValue();
  }

  /** A projection from the complete days before this one; null without enough of them. */
  @Nullable CostProjection projectionBefore(LocalDate day) {
    boolean tooFew = budget.term().isLong() && daysWithDataBefore(day) < MIN_DAYS_FOR_LONG_TERM;
    return budget.eachUser() || tooFew ? null : forecaster.get().before(day);
  }

  private long daysWithDataBefore(LocalDate day) {
    return day.minusDays(DailyCostModel.HISTORY_DAYS)
        .datesUntil(day)
        .filter(date -> day(date).extent() != Coverage.Extent.MISSING)
        .count();
  }
}
