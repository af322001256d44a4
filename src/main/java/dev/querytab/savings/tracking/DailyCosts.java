package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.querytab.analysis.recurring.RunRate;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A series of daily costs. A day whose cost is not fully known is absent, never zero. */
record DailyCosts(NavigableMap<LocalDate, BigDecimal> byDay) {
  /** How many days before and after a fix its monthly amounts come from. */
  static final int FOUR_WEEKS = 28;

  /** A "clear fall" is a drop of this fraction, which is more than most work drifts by. */
  static final BigDecimal CLEAR_FALL = new BigDecimal("0.25");

  /** Spend on fewer days than this is too rare to have a monthly cost. */
  static final int MIN_DAYS_WITH_COST = 3;

  private static final BigDecimal INCIDENT_TIMES_USUAL = BigDecimal.valueOf(3);
  private static final int MAX_INCIDENT_DAYS = 3;

  /** Adds up the parts by day. A day with a part of unknown cost is left out. */
  static <T> DailyCosts summing(
      List<T> parts, Function<T, LocalDate> day, Function<T, @Nullable BigDecimal> cost) {
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    Set<LocalDate> unknown = new HashSet<>();
    for (T part : parts) {
      BigDecimal amount = cost.apply(part);
      if (amount == null) {
        unknown.add(day.apply(part));
      } else {
        byDay.merge(day.apply(part), amount, BigDecimal::add);
      }
    }
    byDay.keySet().removeAll(unknown);
    return new DailyCosts(byDay);
  }

  DailyCosts where(Predicate<LocalDate> wanted) {
    return new DailyCosts(new TreeMap<>(Maps.filterKeys(byDay, wanted::test)));
  }

  DailyCosts last(int days) {
    return byDay.size() <= days
        ? this
        : new DailyCosts(byDay.tailMap(List.copyOf(byDay.keySet()).get(size() - days), true));
  }

  int size() {
    return byDay.size();
  }

  BigDecimal sum() {
    return byDay.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  long daysWithCost() {
    return byDay.values().stream().filter(cost -> cost.signum() > 0).count();
  }

  DailyCosts sinceFirstCost() {
    return new DailyCosts(
        byDay.entrySet().stream()
            .filter(day -> day.getValue().signum() > 0)
            .findFirst()
            .map(day -> byDay.tailMap(day.getKey(), true))
            .orElseGet(TreeMap::new));
  }

  /** Leaves out up to three days that cost several times the median. */
  DailyCosts withoutIncidents() {
    List<BigDecimal> costs =
        byDay.values().stream().filter(cost -> cost.signum() > 0).sorted().toList();
    if (costs.isEmpty()) {
      return this;
    }
    BigDecimal limit = costs.get((costs.size() - 1) / 2).multiply(INCIDENT_TIMES_USUAL);
    Set<LocalDate> spikes = Maps.filterValues(byDay, cost -> cost.compareTo(limit) > 0).keySet();
    return spikes.size() <= MAX_INCIDENT_DAYS ? where(day -> !spikes.contains(day)) : this;
  }

  /** The most recent weeks, back to but without a week that cost clearly more. */
  DailyCosts sinceLastFall() {
    for (int days = RunRate.WEEK; days < size(); days += RunRate.WEEK) {
      DailyCosts recent = last(days);
      DailyCosts weekBefore = where(day -> !recent.byDay.containsKey(day)).last(RunRate.WEEK);
      if (recent.daysWithCost() >= MIN_DAYS_WITH_COST && fallsClearly(weekBefore, recent)) {
        return recent;
      }
    }
    return this;
  }

  /** The mean cost of each day of the week that the series has. */
  Map<DayOfWeek, BigDecimal> byWeekday() {
    return byDay.entrySet().stream()
        .collect(
            Collectors.groupingBy(
                day -> day.getKey().getDayOfWeek(),
                Collectors.mapping(
                    Map.Entry::getValue,
                    Collectors.collectingAndThen(Collectors.toList(), DailyCosts::mean))));
  }

  /** The cost of 30 days. Each day of the week weighs the same, however often it occurs. */
  BigDecimal monthly() {
    return mean(byWeekday().values())
        .multiply(BigDecimal.valueOf(RunRate.MONTH), MathContext.DECIMAL64);
  }

  /** The first day after the largest clear fall in this range of days; null if there is none. */
  @Nullable LocalDate firstDayOfFall(LocalDate earliest, LocalDate latest) {
    return sinceFirstCost().where(day -> !isIncident(day)).clearFall(earliest, latest);
  }

  /** Compares only with earlier weeks: beside the days after a fix, every day before is a spike. */
  private boolean isIncident(LocalDate day) {
    return !new DailyCosts(byDay.subMap(day.minusDays(FOUR_WEEKS), false, day, true))
        .withoutIncidents()
        .byDay
        .containsKey(day);
  }

  private @Nullable LocalDate clearFall(LocalDate earliest, LocalDate latest) {
    LocalDate step = sinceFirstCost().largestStepDown();
    if (step == null) {
      return null;
    }
    // A larger fall at another time would otherwise hide this one, or pass for it.
    if (step.isBefore(earliest)) {
      return where(day -> !day.isBefore(step)).clearFall(earliest, latest);
    }
    if (step.isAfter(latest)) {
      return where(day -> day.isBefore(step)).clearFall(earliest, latest);
    }
    DailyCosts before = where(day -> day.isBefore(step)).sinceFirstCost().last(FOUR_WEEKS);
    DailyCosts after = where(day -> !day.isBefore(step) && day.isBefore(step.plusDays(FOUR_WEEKS)));
    return fallsClearly(before, after) ? step : null;
  }

  /** The day that best splits the series into a higher and a lower level, by least squares. */
  private @Nullable LocalDate largestStepDown() {
    List<Map.Entry<LocalDate, BigDecimal>> days = List.copyOf(byDay.entrySet());
    double total = days.stream().mapToDouble(day -> day.getValue().doubleValue()).sum();
    LocalDate best = null;
    double bestGain = 0;
    double before = 0;
    for (int split = 1; split < days.size(); split++) {
      before += days.get(split - 1).getValue().doubleValue();
      int later = days.size() - split;
      double drop = before / split - (total - before) / later;
      double gain = drop * drop * split * later;
      if (drop > total * 1e-9 && gain > bestGain) {
        best = days.get(split).getKey();
        bestGain = gain;
      }
    }
    return best;
  }

  /** Compares the same days of the week where it can, or every weekend would be a fall. */
  private static boolean fallsClearly(DailyCosts before, DailyCosts after) {
    Set<DayOfWeek> shared =
        Sets.intersection(before.byWeekday().keySet(), after.byWeekday().keySet());
    Predicate<LocalDate> alike = day -> shared.isEmpty() || shared.contains(day.getDayOfWeek());
    BigDecimal monthlyBefore = before.where(alike).monthly();
    BigDecimal drop = monthlyBefore.subtract(after.where(alike).monthly());
    return drop.signum() > 0 && drop.compareTo(monthlyBefore.multiply(CLEAR_FALL)) >= 0;
  }

  BigDecimal on(LocalDate day) {
    return requireNonNull(byDay.get(day));
  }

  static BigDecimal mean(Collection<BigDecimal> amounts) {
    return amounts.stream()
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .divide(BigDecimal.valueOf(amounts.size()), MathContext.DECIMAL128);
  }
}
