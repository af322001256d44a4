package dev.querytab.savings.tracking;

import dev.querytab.analysis.spend.DaySpend;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All the compute of some locations, idle capacity included. It is set against the same work at the
 * earlier price, so that work which came or went since is neither a saving nor a loss.
 */
record LocationMeter(ReadSession session, Period period) implements SpendMeter {
  private static final double NEARLY_NONE = 0.05;

  @Override
  public @Nullable LocalDate change(Set<String> keys, LocalDate earliest, LocalDate latest) {
    return daily(spend(keys), Totals::cost).fall(earliest, latest);
  }

  @Override
  public FixOutcome measure(Share share) {
    Spend spend = spend(share.keys());
    DailyCosts costs = daily(spend, Totals::cost);
    DailyCosts before = new WeeklyComparison(costs, share.window()).before();
    boolean wasReserved = before.size() > 0 && isMostlyReserved(spend, before);
    DailyCosts work =
        daily(
            spend,
            totals -> {
              Long amount = wasReserved ? totals.slotMs() : totals.bytesBilled();
              return amount == null ? null : BigDecimal.valueOf(amount);
            });
    WeeklyComparison weeks =
        new WeeklyComparison(costs.where(work.byDay()::containsKey), share.window());
    DailyCosts was = weeks.before();
    BigDecimal workBefore = work.where(was.byDay()::containsKey).sum();
    if (workBefore.signum() == 0) {
      return weeks.againstTheUsual();
    }
    BigDecimal price = was.sum().divide(workBefore, MathContext.DECIMAL128);
    // A baseline does more work for no more money, so its bill is not scaled up.
    BigDecimal most = Collections.max(was.byDay().values());
    return weeks
        .against(
            day -> {
              BigDecimal then = work.on(day).multiply(price, MathContext.DECIMAL64);
              return wasReserved ? then.min(most) : then;
            })
        .noting("Today's work is set against the earlier price.");
  }

  private Spend spend(Set<String> locations) {
    return new Spend(
        session,
        new Filter(
            period,
            locations.stream()
                .map(location -> new Condition(Dimension.Kind.LOCATION.dimension(), location))
                .toList()));
  }

  private boolean isMostlyReserved(Spend spend, DailyCosts days) {
    double[] lean = {0};
    spend
        .usage()
        .forEachCoarseQuarterHour(
            quarter -> {
              int counts = days.byDay().containsKey(period.dayOf(quarter)) ? 1 : 0;
              return sums ->
                  lean[0] += (sums.billing().reserved() ? counts : -counts) * sums.roughCost();
            });
    return lean[0] > 0;
  }

  private static DailyCosts daily(Spend spend, Function<Totals, @Nullable BigDecimal> figure) {
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    for (DaySpend day : spend.days()) {
      Totals totals = day.totals();
      BigDecimal amount = figure.apply(totals);
      // Until a new reservation's bill is collected, its estimate would pass for a saving.
      if (amount != null
          && day.extent() == Coverage.Extent.COMPLETE
          && totals.unpricedJobs() <= NEARLY_NONE * totals.jobs()
          && totals.estimatedCost().doubleValue()
              <= NEARLY_NONE * totals.pricedCost().doubleValue()) {
        byDay.put(day.day(), amount);
      }
    }
    return new DailyCosts(byDay);
  }
}
