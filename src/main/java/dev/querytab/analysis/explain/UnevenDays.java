package dev.querytab.analysis.explain;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.RangeSet;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.JobKind;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.time.Period;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds the days whose jobs came with fewer columns than those of other days, as one export of
 * several may. Their total is right, but which workload each job belongs to is in doubt.
 */
final class UnevenDays {
  private static final List<Predicate<JobKind>> GAPS =
      List.of(
          kind -> kind.lacks(Dimension.Kind.WORKLOAD) && kind.lacks(Dimension.Kind.FINGERPRINT),
          kind -> kind.lacks(Dimension.Kind.LABEL),
          kind -> kind.lacks(Dimension.Kind.USER));

  /** Of a day's cost, where other days lack next to nothing. */
  private static final double NOTICEABLE = 0.02;

  /** Where some of every day lacks a column, that share swings by chance. */
  private static final double SWING = 0.3;

  private UnevenDays() {}

  static List<LocalDate> in(Usage usage, Period period) {
    TimeBuckets days = TimeBuckets.days(period);
    double[] all = new double[days.size()];
    double[][] lacking = new double[GAPS.size()][days.size()];
    usage.forEachBucket(
        days::indexOf,
        (day, sums) -> {
          all[day] += sums.roughCost();
          for (int gap = 0; gap < GAPS.size(); gap++) {
            lacking[gap][day] += GAPS.get(gap).test(sums.kind()) ? sums.roughCost() : 0;
          }
        });
    int[] withCost = IntStream.range(0, days.size()).filter(day -> all[day] > 0).toArray();
    SortedSet<LocalDate> uneven = new TreeSet<>();
    for (double[] cost : lacking) {
      double[] shares =
          Arrays.stream(withCost).mapToDouble(day -> cost[day] / all[day]).sorted().toArray();
      double usual = shares.length == 0 ? 0 : shares[shares.length / 3];
      double most = usual < NOTICEABLE / 4 ? NOTICEABLE : usual + SWING;
      Arrays.stream(withCost)
          .filter(day -> cost[day] / all[day] > most)
          .forEach(day -> uneven.add(period.from().plusDays(day)));
    }
    return List.copyOf(uneven);
  }

  static RangeSet<Instant> times(List<LocalDate> days, Period period) {
    return ImmutableRangeSet.unionOf(days.stream().map(day -> period.day(day).range()).toList());
  }
}
