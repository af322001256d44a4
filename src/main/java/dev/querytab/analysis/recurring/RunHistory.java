package dev.querytab.analysis.recurring;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.model.time.Period;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The daily runs and cost of one piece of work in the last 30 days, from which its {@link RunRate}
 * is derived. Runs must be added in order of time.
 */
public final class RunHistory {
  private static final long HOUR = 3600;
  private static final long DAY = 24 * HOUR;

  private static final Set<DayOfWeek> WEEKEND = Set.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY);

  /** Work that ran on this many days can be judged by its last week alone. */
  private static final int FREQUENT_DAYS = 10;

  /** A day is an incident if it costs over this many times the highest level that recurs. */
  static final int INCIDENT_TIMES = 3;

  /** Work has shrunk if its latest days all cost under this fraction of the days before. */
  private static final double SHRUNK = 0.8;

  /** Work has grown if a week or more of its latest days all cost over this many times as much. */
  private static final double GROWN = 2;

  private static final class Day {
    final int bit;
    final Instant first;
    Instant last;
    long longestGap;
    int hours;
    double cost;

    Day(int bit, Instant first) {
      this.bit = bit;
      this.first = first;
      this.last = first;
    }
  }

  private final Instant end;
  private final ZoneId zone;
  private final List<Day> days = new ArrayList<>();
  private long lastHour = -1;

  public RunHistory(Instant end, ZoneId zone) {
    this.end = end;
    this.zone = zone;
  }

  public void add(Instant at, double roughCost) {
    int bit = RunRate.dayBit(at, end);
    if (days.isEmpty() || last(days).bit != bit) {
      days.add(new Day(bit, at));
    }
    Day day = last(days);
    day.longestGap = Math.max(day.longestGap, at.getEpochSecond() - day.last.getEpochSecond());
    day.last = at;
    day.hours += at.getEpochSecond() / HOUR == lastHour ? 0 : 1;
    lastHour = at.getEpochSecond() / HOUR;
    day.cost += roughCost;
  }

  /**
   * Null if the work never recurred, and has not run for a week.
   *
   * @param covered the time for which its jobs are stored; no other time counts as a pause
   */
  public @Nullable RunRate runRate(CoveredTime covered) {
    if (days.isEmpty()) {
      return null;
    }
    long sinceLastRun = seconds(covered, last(days).last, end);
    if (days.size() < RunRate.RECURRING_DAYS) {
      return sinceLastRun > RunRate.WEEK * DAY ? null : rateOf(days, days, RunRate.MONTH, 0);
    }
    long running = seconds(covered, days.get(0).first, last(days).last);
    // Work that is under a week old is not expected again once it has missed a run.
    boolean young = running < RunRate.WEEK * DAY;
    CoveredTime expected = young ? withoutWeekends(covered) : covered;
    long longestPause =
        young
            ? Math.max(3 * longestGap(expected) / 2, DAY / 4)
            : Math.max(2 * longestGap(expected), DAY);
    if (seconds(expected, last(days).last, end) > longestPause) {
      return RunRate.STOPPED;
    }
    List<Day> current = sinceItShrank(days);
    List<Day> usual = withoutIncidents(current);
    // An incident after a fall would hide the fall, so look again without the incidents.
    List<Day> afterFall = sinceItShrank(usual);
    if (afterFall.size() < usual.size()) {
      current = days.subList(days.indexOf(afterFall.get(0)), days.size());
      usual = afterFall;
    }
    // -bit is the set of that day and all older days.
    int firstBit = current.get(0).bit;
    int outdated =
        current.size() < days.size()
            ? -firstBit << 1
            : seconds(expected, Instant.EPOCH, days.get(0).first) > longestPause ? -firstBit : 0;
    double length = lengthInDays(days, covered) * ((double) current.size() / days.size());
    RunRate month = rateOf(current, usual, length, outdated);
    List<Day> grown = sinceItGrew(current);
    if (grown.size() < current.size()) {
      month = rateOf(grown, withoutIncidents(grown), lengthInDays(grown, covered), outdated);
    }
    if (days.size() < FREQUENT_DAYS
        || seconds(covered, end.minus(Duration.ofDays(RunRate.WEEK)), end)
            < RunRate.WEEK * DAY - HOUR) {
      return month;
    }
    RunRate week = rateOf(lastWeek(days), lastWeek(usual), RunRate.WEEK, -1 << RunRate.WEEK);
    return dailyCost(week) < dailyCost(month) / 2 ? week : month;
  }

  /** Each run stands for the time until the next, so the time after the last run counts too. */
  private double lengthInDays(List<Day> latest, CoveredTime covered) {
    Instant lastRun = last(latest).last;
    long running = seconds(covered, latest.get(0).first, lastRun);
    double active =
        (double) (running + Math.max(seconds(covered, lastRun, end), recentGap(latest, covered)))
            / DAY;
    double shortest = Math.max(1, Math.min(RunRate.WEEK, covered.days()));
    return Math.min(RunRate.MONTH, Math.round(10 * Math.max(shortest, active)) / 10.0);
  }

  /**
   * The longest pause of the last week, since an older one may be an outage or another schedule.
   * The first day may be partly on that schedule too.
   */
  private static long recentGap(List<Day> latest, CoveredTime covered) {
    long longest = 0;
    for (int index = Math.max(1, latest.size() - Math.max(1, lastWeek(latest).size()));
        index < latest.size();
        index++) {
      Day day = latest.get(index);
      longest =
          Math.max(
              longest,
              Math.max(day.longestGap, seconds(covered, latest.get(index - 1).last, day.first)));
    }
    return longest;
  }

  /** Leaves out weekends, unless the work has been seen to run on both of their days. */
  private CoveredTime withoutWeekends(CoveredTime covered) {
    if (days.stream()
        .flatMap(day -> Stream.of(day.first, day.last))
        .map(at -> at.atZone(zone).getDayOfWeek())
        .collect(Collectors.toSet())
        .containsAll(WEEKEND)) {
      return covered;
    }
    Period month = Period.endingOn(LocalDate.ofInstant(end, zone), RunRate.MONTH + 2, zone);
    return covered.within(
        ImmutableRangeSet.unionOf(
            month.days().stream()
                .filter(day -> !WEEKEND.contains(day.getDayOfWeek()))
                .map(day -> month.day(day).range())
                .toList()));
  }

  private static List<Day> sinceItShrank(List<Day> days) {
    return sinceLastStep(days, RunRate.RECURRING_DAYS, (day, before) -> day.cost < SHRUNK * before);
  }

  /** A rise must last longer than a fall. */
  private static List<Day> sinceItGrew(List<Day> days) {
    return sinceLastStep(days, RunRate.WEEK, (day, before) -> day.cost > GROWN * before);
  }

  /**
   * The days since the last step in cost that has lasted so many days, or all days. Each is tested
   * against the median of the week before the step, which weekends and peaks do not move.
   */
  private static List<Day> sinceLastStep(
      List<Day> days, int leastDays, BiPredicate<Day, Double> differs) {
    for (int from = RunRate.RECURRING_DAYS; from <= days.size() - leastDays; from++) {
      double before = median(days.subList(Math.max(0, from - RunRate.WEEK), from));
      List<Day> since = days.subList(from, days.size());
      if (since.stream().allMatch(day -> differs.test(day, before))) {
        return sinceLastStep(since, leastDays, differs);
      }
    }
    return days;
  }

  private static double median(List<Day> days) {
    return days.stream().mapToDouble(day -> day.cost).sorted().toArray()[days.size() / 2];
  }

  private static Day last(List<Day> days) {
    return days.get(days.size() - 1);
  }

  private static List<Day> lastWeek(List<Day> days) {
    return days.stream().filter(day -> day.bit < 1 << RunRate.WEEK).toList();
  }

  /**
   * Expensive days are no incidents if there are enough, and they span weeks or are still going on.
   */
  private static List<Day> withoutIncidents(List<Day> days) {
    double[] costs = days.stream().mapToDouble(day -> day.cost).sorted().toArray();
    double median = median(days);
    List<Day> heavy = days.stream().filter(day -> day.cost > INCIDENT_TIMES * median).toList();
    boolean heavyRecurs =
        heavy.size() >= RunRate.RECURRING_DAYS
            && (last(heavy).bit == last(days).bit
                || heavy.get(0).bit / last(heavy).bit >= 1 << RunRate.WEEK);
    double level = heavyRecurs ? costs[costs.length - RunRate.RECURRING_DAYS] : median;
    return days.stream().filter(day -> day.cost <= INCIDENT_TIMES * level).toList();
  }

  /** Leaving out an incident shortens the time in proportion, so it counts as a usual day would. */
  private RunRate rateOf(List<Day> all, List<Day> usual, double length, int outdated) {
    return new RunRate(
        usual.stream().mapToInt(day -> day.bit).sum(),
        outdated,
        usual.size() == all.size() ? length : length * usual.size() / all.size(),
        days.size() >= RunRate.RECURRING_DAYS,
        usual.stream().mapToInt(day -> day.hours).sum(),
        all.size() - usual.size());
  }

  private double dailyCost(RunRate runRate) {
    return days.stream()
            .filter(day -> (day.bit & runRate.countedDays()) != 0)
            .mapToDouble(day -> day.cost)
            .sum()
        / runRate.days();
  }

  private long longestGap(CoveredTime covered) {
    long longest = days.stream().mapToLong(day -> day.longestGap).max().orElseThrow();
    for (int index = 1; index < days.size(); index++) {
      longest =
          Math.max(longest, seconds(covered, days.get(index - 1).last, days.get(index).first));
    }
    return longest;
  }

  private static long seconds(CoveredTime covered, Instant from, Instant until) {
    long seconds = 0;
    for (Range<Instant> range : covered.times().asRanges()) {
      seconds +=
          Math.max(
              0,
              Math.min(until.getEpochSecond(), range.upperEndpoint().getEpochSecond())
                  - Math.max(from.getEpochSecond(), range.lowerEndpoint().getEpochSecond()));
    }
    return seconds;
  }
}
