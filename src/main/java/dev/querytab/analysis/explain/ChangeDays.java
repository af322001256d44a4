package dev.querytab.analysis.explain;

import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the day on which a query's runs changed, from its daily figures over both periods. */
final class ChangeDays {
  /** The daily figures of one account's runs of one query. */
  private static final class Series {
    final double[] runs;
    final double[] misses;
    final double[] cost;

    Series(int days) {
      runs = new double[days];
      misses = new double[days];
      cost = new double[days];
    }
  }

  private static final int MIN_DAYS_FOR_MONTHLY_COST = 3;

  private final Period period;
  private final int firstLaterDay;
  private final Map<List<@Nullable String>, Series> byPair = new HashMap<>();

  /** By day: 1 if all of it is collected, else 0. */
  private final double[] completeDays;

  ChangeDays(PeriodComparison comparison, List<ComparedRuns> chosen) {
    period = comparison.bothPeriods();
    firstLaterDay = period.length() - comparison.now().filter().period().length();
    chosen.forEach(runs -> byPair.put(pair(runs), new Series(period.length())));
    TimeBuckets days = TimeBuckets.days(period);
    Dimension queries = Dimension.Kind.FINGERPRINT.dimension();
    Usage usage =
        comparison
            .usageOfBoth()
            .whereAny(
                queries,
                chosen.stream().map(ComparedRuns::fingerprint).filter(Objects::nonNull).toList())
            .whereBilling(ComparedRuns::counts);
    Key<String> query = usage.key(queries);
    Key<String> user = usage.key(Dimension.Kind.USER.dimension());
    Key<Integer> dayKey = usage.key(days::indexOf);
    usage.forEachCell(
        (cell, sums) -> {
          Series series = byPair.get(Arrays.asList(cell.orNull(query), cell.orNull(user)));
          if (series != null) {
            int day = cell.get(dayKey);
            series.runs[day] += (double) sums.jobs();
            series.misses[day] += sums.billing().cacheHit() ? 0 : (double) sums.jobs();
            series.cost[day] += sums.roughCost();
          }
        },
        query,
        user,
        dayKey);
    completeDays =
        IntStream.range(0, period.length())
            .mapToDouble(day -> comparison.covered().times().encloses(days.range(day)) ? 1 : 0)
            .toArray();
  }

  private static List<@Nullable String> pair(ComparedRuns runs) {
    return Arrays.asList(runs.fingerprint(), runs.user());
  }

  /** For a stopped query, the first day without it. Null where no day stands out, as in a drift. */
  @Nullable LocalDate find(ComparedRuns runs, ChangeCause cause) {
    Series series = byPair.get(pair(runs));
    if (series == null) {
      return null;
    }
    int[] active =
        IntStream.range(0, period.length()).filter(day -> series.runs[day] > 0).toArray();
    if (active.length == 0) {
      return null;
    }
    boolean ranBefore = active[0] < firstLaterDay;
    int day =
        switch (cause) {
          case NEW_QUERY -> active[0];
          case STOPPED_QUERY -> active[active.length - 1] + 1;
          case MORE_RUNS ->
              ranBefore ? StepFit.firstDay(series.runs, completeDays, 1, 0) : active[0];
          case FEWER_RUNS -> StepFit.firstDay(series.runs, completeDays, -1, 0);
          case HEAVIER_RUNS -> StepFit.firstDay(series.cost, series.misses, 1, 0);
          case LIGHTER_RUNS -> StepFit.firstDay(series.cost, series.misses, -1, 0);
          case LOST_CACHE_HITS -> StepFit.firstDay(series.misses, series.runs, 1, 0);
          case MORE_CACHE_HITS -> StepFit.firstDay(series.misses, series.runs, -1, 0);
          case OTHER -> -1;
        };
    return day < 0 ? null : period.from().plusDays(day);
  }

  /** A new query's cost for 30 days, if it has run on every complete day since its first. */
  @Nullable BigDecimal monthlyCost(ComparedRuns runs, @Nullable LocalDate firstDay) {
    Series series = byPair.get(pair(runs));
    if (series == null || firstDay == null) {
      return null;
    }
    int[] since =
        IntStream.range((int) ChronoUnit.DAYS.between(period.from(), firstDay) + 1, period.length())
            .filter(day -> completeDays[day] > 0)
            .toArray();
    if (since.length < MIN_DAYS_FOR_MONTHLY_COST
        || Arrays.stream(since).anyMatch(day -> series.runs[day] == 0)) {
      return null;
    }
    return BigDecimal.valueOf(
        RunRate.MONTH
            * Arrays.stream(since).mapToDouble(day -> series.cost[day]).average().orElseThrow());
  }
}
