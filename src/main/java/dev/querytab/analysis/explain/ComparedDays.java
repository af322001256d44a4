package dev.querytab.analysis.explain;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.time.Period;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The days of two compared periods, and enough earlier ones to know what usually varies. */
final class ComparedDays {
  /** Three of each weekday before the later period. */
  private static final int HISTORY_DAYS = 21;

  private final Period period;
  private final TimeBuckets buckets;
  private final int firstEarlier;
  private final int firstLater;
  private final int length;
  private final Usage usage;

  /** By day, the share of it that is read. */
  private final double[] shares;

  ComparedDays(PeriodComparison comparison) {
    Period later = comparison.now().filter().period();
    Period earlier = comparison.before().filter().period();
    period =
        new Period(
            Comparators.min(earlier.from(), later.from().minusDays(HISTORY_DAYS)),
            later.to(),
            later.zone());
    buckets = TimeBuckets.days(period);
    firstEarlier = indexOf(earlier.start());
    firstLater = indexOf(later.start());
    length = later.length();

    Spend all = new Spend(comparison.now().session(), comparison.now().filter().during(period));
    RangeSet<Instant> times =
        TreeRangeSet.create(
            all.coverage().sparse() ? ImmutableRangeSet.of() : all.covered().times());
    times.removeAll(UnevenDays.times(UnevenDays.in(all.usage(), period), period));
    times.remove(earlier.range());
    times.remove(later.range());
    times.addAll(comparison.comparedTimes());
    usage = comparison.narrow(all.usage()).within(times);
    shares =
        IntStream.range(0, size())
            .mapToDouble(day -> new CoveredTime(times.subRangeSet(buckets.range(day))).days())
            .toArray();
  }

  /** The compared times, and the collected times before and between them. */
  Usage usage() {
    return usage;
  }

  int size() {
    return buckets.size();
  }

  int indexOf(Instant time) {
    return buckets.indexOf(time);
  }

  LocalDate date(int day) {
    return period.from().plusDays(day);
  }

  int firstEarlier() {
    return firstEarlier;
  }

  int firstLater() {
    return firstLater;
  }

  boolean isEarlier(int day) {
    return day >= firstEarlier && day < firstEarlier + length;
  }

  boolean isLater(int day) {
    return day >= firstLater;
  }

  /** A step just after days that are not read may have come on any of them. */
  int ifSeen(int step) {
    return step > 0 && shares[step - 1] == 0 ? -1 : step;
  }

  double share(int day) {
    return shares[day];
  }

  /** An hour may be lost to a change of the clocks. */
  boolean isWhole(int day) {
    return shares[day] > 0.95;
  }

  boolean isWeekend(int day) {
    return date(day).getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0;
  }

  double sum(double[] values, IntPredicate which) {
    double sum = 0;
    for (int day = 0; day < values.length; day++) {
      sum += which.test(day) ? values[day] : 0;
    }
    return sum;
  }
}
