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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When some work ran and what it cost, gathered in order of time from the 30 days before an end.
 */
public final class RunHistory {
  private static final long HOUR = 3600;
  private static final long DAY = 24 * HOUR;

  private static final Set<DayOfWeek> WEEKEND = Set.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY);

  /** Work that runs this often shows a change within a week. */
  private static final int FREQUENT_DAYS = 10;

  /** A day that costs this many times the highest level that recurs is an incident. */
  private static final int INCIDENT_TIMES = 3;

  /** Days that all cost under this share of those before show that the work has shrunk. */
  private static final double SHRUNK = 0.8;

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
   * @param covered the time in which its runs would have been seen; the rest is no silence
   */
  public @Nullable RunRate pace(CoveredTime covered) {
    if (days.isEmpty()) {
      return null;
    }
    long silence = seconds(covered, last(days).last, end);
    if (days.size() < RunRate.RECURRING_DAYS) {
      return silence > RunRate.WEEK * DAY ? null : pace(days, days, RunRate.MONTH, 0);
    }
    long running = seconds(covered, days.get(0).first, last(days).last);
    // Work that is under a week old is not expected again once it has missed a run.
    boolean young = running < RunRate.WEEK * DAY;
    CoveredTime due = young ? withoutRestDays(covered) : covered;
    long longestPause =
        young ? Math.max(3 * longestGap(due) / 2, DAY / 4) : Math.max(2 * longestGap(due), DAY);
    if (seconds(due, last(days).last, end) > longestPause) {
      return RunRate.STOPPED;
    }
    // Each run pays for the time up to the next, so the last one's time counts too.
    double span = (double) (running + Math.max(silence, longestGap(covered))) / DAY;
    double shortest = Math.max(1, Math.min(RunRate.WEEK, covered.days()));
    double length = Math.min(RunRate.MONTH, Math.round(10 * Math.max(shortest, span)) / 10.0);

    List<Day> present = sinceItShrank(days);
    List<Day> usual = withoutIncidents(present);
    // An incident since a fall hides it.
    List<Day> lighter = sinceItShrank(usual);
    if (lighter.size() < usual.size()) {
      present = days.subList(days.indexOf(lighter.get(0)), days.size());
      usual = lighter;
    }
    int firstBit = present.get(0).bit;
    int outdated =
        present.size() < days.size()
            ? -firstBit << 1
            : seconds(due, Instant.EPOCH, days.get(0).first) > longestPause ? -firstBit : 0;
    RunRate month =
        pace(present, usual, length * ((double) present.size() / days.size()), outdated);
    if (days.size() < FREQUENT_DAYS
        || seconds(covered, end.minus(Duration.ofDays(RunRate.WEEK)), end)
            < RunRate.WEEK * DAY - HOUR) {
      return month;
    }
    RunRate week = pace(lastWeek(days), lastWeek(usual), RunRate.WEEK, -1 << RunRate.WEEK);
    return dailyCost(week) < dailyCost(month) / 2 ? week : month;
  }

  /** Work that has not yet run through a weekend may rest on one. */
  private CoveredTime withoutRestDays(CoveredTime covered) {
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

  /**
   * The days from the last lasting fall, or all. Weekends and peaks do not move a week's median.
   */
  private static List<Day> sinceItShrank(List<Day> some) {
    for (int from = RunRate.RECURRING_DAYS; from <= some.size() - RunRate.RECURRING_DAYS; from++) {
      double limit = SHRUNK * median(some.subList(Math.max(0, from - RunRate.WEEK), from));
      List<Day> since = some.subList(from, some.size());
      if (since.stream().allMatch(day -> day.cost < limit)) {
        return sinceItShrank(since);
      }
    }
    return some;
  }

  private static double median(List<Day> some) {
    return some.stream().mapToDouble(day -> day.cost).sorted().toArray()[some.size() / 2];
  }

  private static Day last(List<Day> some) {
    return some.get(some.size() - 1);
  }

  private static List<Day> lastWeek(List<Day> some) {
    return some.stream().filter(day -> day.bit < 1 << RunRate.WEEK).toList();
  }

  /** Heavy days are usual too if there are enough, and they come week after week or go on. */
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

  /** Each incident takes its share of the time with it, so it counts as a usual day would. */
  private RunRate pace(List<Day> all, List<Day> usual, double length, int outdated) {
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
            .filter(day -> (day.bit & runRate.counted()) != 0)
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
