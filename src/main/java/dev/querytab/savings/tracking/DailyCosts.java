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

/** Some spend on each day for which it is fully known. Other days are absent, never zero. */
record DailyCosts(NavigableMap<LocalDate, BigDecimal> byDay) {
  /** The days on either side of a fix that its rates come from. */
  static final int FOUR_WEEKS = 28;

  /** A quarter off is more than the drift of most work. */
  static final BigDecimal CLEAR_FALL = new BigDecimal("0.25");

  /** What happens on fewer days than this does not recur. */
  static final int RECURRING_DAYS = 3;

  private static final BigDecimal INCIDENT_TIMES_USUAL = BigDecimal.valueOf(3);
  private static final int MOST_INCIDENT_DAYS = 3;

  /** A day with an unknown part is left out. */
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

  DailyCosts sinceItBegan() {
    return new DailyCosts(
        byDay.entrySet().stream()
            .filter(day -> day.getValue().signum() > 0)
            .findFirst()
            .map(day -> byDay.tailMap(day.getKey(), true))
            .orElseGet(TreeMap::new));
  }

  /** Without the few days that cost several times the usual. */
  DailyCosts withoutIncidents() {
    List<BigDecimal> costs =
        byDay.values().stream().filter(cost -> cost.signum() > 0).sorted().toList();
    if (costs.isEmpty()) {
      return this;
    }
    BigDecimal most = costs.get((costs.size() - 1) / 2).multiply(INCIDENT_TIMES_USUAL);
    Set<LocalDate> spikes = Maps.filterValues(byDay, cost -> cost.compareTo(most) > 0).keySet();
    return spikes.size() <= MOST_INCIDENT_DAYS ? where(day -> !spikes.contains(day)) : this;
  }

  /** The last weeks, back to one that cost clearly more. */
  DailyCosts sinceItLastFell() {
    for (int days = RunRate.WEEK; days < size(); days += RunRate.WEEK) {
      DailyCosts recent = last(days);
      DailyCosts weekBefore = where(day -> !recent.byDay.containsKey(day)).last(RunRate.WEEK);
      if (recent.daysWithCost() >= RECURRING_DAYS && fallsClearly(weekBefore, recent)) {
        return recent;
      }
    }
    return this;
  }

  /** The mean for each day of the week that there is. */
  Map<DayOfWeek, BigDecimal> byWeekday() {
    return byDay.entrySet().stream()
        .collect(
            Collectors.groupingBy(
                day -> day.getKey().getDayOfWeek(),
                Collectors.mapping(
                    Map.Entry::getValue,
                    Collectors.collectingAndThen(Collectors.toList(), DailyCosts::mean))));
  }

  /** Each day of the week weighs the same, however often it is among these days. */
  BigDecimal monthly() {
    return mean(byWeekday().values())
        .multiply(BigDecimal.valueOf(RunRate.MONTH), MathContext.DECIMAL64);
  }

  /** The first day of the largest clear fall between two days; null if there is none. */
  @Nullable LocalDate fall(LocalDate earliest, LocalDate latest) {
    return sinceItBegan().where(day -> !isIncident(day)).clearStep(earliest, latest);
  }

  /** By the weeks up to it, since after a fix every earlier day looks like one. */
  private boolean isIncident(LocalDate day) {
    return !new DailyCosts(byDay.subMap(day.minusDays(FOUR_WEEKS), false, day, true))
        .withoutIncidents()
        .byDay
        .containsKey(day);
  }

  private @Nullable LocalDate clearStep(LocalDate earliest, LocalDate latest) {
    LocalDate step = sinceItBegan().largestStepDown();
    if (step == null) {
      return null;
    }
    // A larger fall at another time would otherwise hide this one, or pass for it.
    if (step.isBefore(earliest)) {
      return where(day -> !day.isBefore(step)).clearStep(earliest, latest);
    }
    if (step.isAfter(latest)) {
      return where(day -> day.isBefore(step)).clearStep(earliest, latest);
    }
    DailyCosts before = where(day -> day.isBefore(step)).sinceItBegan().last(FOUR_WEEKS);
    DailyCosts after = where(day -> !day.isBefore(step) && day.isBefore(step.plusDays(FOUR_WEEKS)));
    return fallsClearly(before, after) ? step : null;
  }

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

  /** By like days of the week where there are any, or every weekend would be a fall. */
  private static boolean fallsClearly(DailyCosts before, DailyCosts after) {
    Set<DayOfWeek> shared =
        Sets.intersection(before.byWeekday().keySet(), after.byWeekday().keySet());
    Predicate<LocalDate> alike = day -> shared.isEmpty() || shared.contains(day.getDayOfWeek());
    BigDecimal was = before.where(alike).monthly();
    BigDecimal drop = was.subtract(after.where(alike).monthly());
    return drop.signum() > 0 && drop.compareTo(was.multiply(CLEAR_FALL)) >= 0;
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
