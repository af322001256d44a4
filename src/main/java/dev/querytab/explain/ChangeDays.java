package dev.querytab.explain;

import static java.util.Objects.requireNonNull;

import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.spend.Buckets;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Keys;
import dev.querytab.usage.Reading;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the day on which a query's runs changed, from their daily figures over both periods. */
final class ChangeDays {
  /** A pair's figures by day. */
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

  private final Period span;
  private final int firstLaterDay;
  private final Map<Integer, Series> byPair = new HashMap<>();

  /** By day: 1 if all of it is collected, else 0. */
  private final double[] completeDays;

  ChangeDays(Comparison comparison, int[] chosenPairs) {
    Filter filter = comparison.now().filter();
    span =
        new Period(
            comparison.before().filter().period().from(),
            filter.period().to(),
            filter.period().zone());
    firstLaterDay = span.length() - filter.period().length();
    Cube cube = comparison.comparedNow().cube();
    Keys pairs = cube.queriesByUser();
    @Nullable Series[] wanted = new Series[pairs.size()];
    for (int pair : chosenPairs) {
      Series series = new Series(span.length());
      wanted[pair] = series;
      byPair.put(pair, series);
    }
    BitSet profiles = new BitSet(cube.profileCount());
    IntStream.range(0, cube.profileCount())
        .filter(profile -> wanted[pairs.of(profile)] != null && Runs.counts(cube.billing(profile)))
        .forEach(profiles::set);
    Buckets days = Buckets.days(span);
    Reading reading = comparison.now().reading();
    reading
        .select(cube, filter.during(span))
        .forEachCellOf(
            profiles,
            quarter -> {
              int day = days.indexOf(quarter);
              return (profile, jobs, bytes, slotMs) -> {
                Series series = requireNonNull(wanted[pairs.of(profile)]);
                series.runs[day] += jobs;
                series.misses[day] += cube.billing(profile).cacheHit() ? 0 : jobs;
                series.cost[day] += cube.billing(profile).roughCost(bytes, slotMs);
              };
            });
    Coverage coverage = comparison.now().coverage();
    completeDays =
        IntStream.range(0, span.length())
            .mapToDouble(
                day ->
                    coverage.sparse()
                            || coverage.extent(days.range(day), true) == Coverage.Extent.COMPLETE
                        ? 1
                        : 0)
            .toArray();
  }

  /** For a stopped query, the first day without it. Null where no day stands out, as in a drift. */
  @Nullable LocalDate find(int pair, Cause cause) {
    Series series = byPair.get(pair);
    if (series == null) {
      return null;
    }
    int[] active = IntStream.range(0, span.length()).filter(day -> series.runs[day] > 0).toArray();
    boolean ranBefore = active.length > 0 && active[0] < firstLaterDay;
    int day =
        switch (cause) {
          case NEW_QUERY -> active[0];
          case STOPPED_QUERY -> active[active.length - 1] + 1;
          case MORE_RUNS -> ranBefore ? step(series.runs, completeDays, 1) : active[0];
          case FEWER_RUNS -> step(series.runs, completeDays, -1);
          case HEAVIER_RUNS -> step(series.cost, series.misses, 1);
          case LIGHTER_RUNS -> step(series.cost, series.misses, -1);
          case LOST_CACHE_HITS -> step(series.misses, series.runs, 1);
          case MORE_CACHE_HITS -> step(series.misses, series.runs, -1);
          case OTHER -> -1;
        };
    return day < 0 ? null : span.from().plusDays(day);
  }

  /** The day from which amount over weight is best told as one step in this direction; else -1. */
  private static int step(double[] amounts, double[] weights, int direction) {
    double allAmount = 0;
    double allWeight = 0;
    for (int day = 0; day < amounts.length; day++) {
      allAmount += weights[day] > 0 ? amounts[day] : 0;
      allWeight += weights[day];
    }
    int best = -1;
    double bestGain = 0;
    double amount = 0;
    double weight = 0;
    for (int day = 0; day < amounts.length; day++) {
      if (weights[day] == 0) {
        continue;
      }
      if (weight > 0) {
        double rise = direction * ((allAmount - amount) / (allWeight - weight) - amount / weight);
        double gain = rise * rise * weight * (allWeight - weight);
        if (rise > 0 && gain > bestGain) {
          best = day;
          bestGain = gain;
        }
      }
      amount += amounts[day];
      weight += weights[day];
    }
    return best;
  }
}
