package dev.querytab.analysis.workloads;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** On which days one workload ran each of its queries. It is filled in order of time. */
final class QueryCalendar {
  /**
   * A day on which the workload ran.
   *
   * @param complete false if a run failed or lacks its text, so that a query may only seem absent
   */
  record Day(long date, Instant first, Instant last, boolean complete) {}

  /** The days on which a query did not run, both ends included, and the queries new in them. */
  private record Absence(int firstDay, int lastDay, Set<String> standIns) {}

  /** A workload with more than this generates its SQL, or is many people's work. */
  private static final int MAX_STINTS = 5000;

  private static final int WEEK = 7;

  private final List<Day> days = new ArrayList<>();

  /** Each query's unbroken stretches of days. */
  private final Map<String, List<QueryLife>> stints = new LinkedHashMap<>();

  private int stintCount;

  void add(Day day, String fingerprint, String statementType, long runs) {
    int index = days.size() - 1;
    if (index >= 0 && days.get(index).date() == day.date()) {
      Day known = days.get(index);
      days.set(
          index,
          new Day(
              day.date(),
              known.first(),
              Comparators.max(known.last(), day.last()),
              day.complete()));
    } else {
      days.add(day);
      index++;
    }
    if (stintCount > MAX_STINTS) {
      return;
    }
    QueryLife today =
        new QueryLife(
            fingerprint, statementType, day.first(), day.last(), index, index, 1, runs, 0, 1);
    List<QueryLife> own = stints.computeIfAbsent(fingerprint, key -> new ArrayList<>());
    if (!own.isEmpty() && own.get(own.size() - 1).lastDay() == index - 1) {
      own.set(own.size() - 1, own.get(own.size() - 1).until(today));
    } else {
      own.add(today);
      stintCount++;
    }
  }

  List<Day> days() {
    return days;
  }

  /** Oldest first. A query has a second life if it was taken out and later put back. */
  List<QueryLife> lives() {
    if (stintCount > MAX_STINTS) {
      return List.of();
    }
    ListMultimap<Integer, QueryLife> byFirstDay = ArrayListMultimap.create();
    stints.values().forEach(own -> own.forEach(stint -> byFirstDay.put(stint.firstDay(), stint)));
    List<QueryLife> lives = new ArrayList<>();
    for (List<QueryLife> own : stints.values()) {
      List<Absence> gaps = new ArrayList<>();
      for (int index = 1; index < own.size(); index++) {
        gaps.add(absence(own.get(index - 1), own.get(index), byFirstDay));
      }
      QueryLife life = own.get(0);
      for (int index = 1; index < own.size(); index++) {
        Absence gap = gaps.get(index - 1);
        if (isBrief(gap) || recurs(gap, gaps) || isWeekly(gap, own)) {
          life = life.until(own.get(index));
        } else {
          lives.add(life);
          life = own.get(index);
        }
      }
      lives.add(life);
    }
    lives.sort(Comparator.comparing(QueryLife::first).thenComparing(QueryLife::fingerprint));
    return lives;
  }

  private static Absence absence(
      QueryLife before, QueryLife after, ListMultimap<Integer, QueryLife> byFirstDay) {
    Set<String> standIns = new HashSet<>();
    for (int day = before.lastDay(); day < after.firstDay(); day++) {
      for (QueryLife other : byFirstDay.get(day)) {
        if (other.first().isAfter(before.last())
            && other.last().isBefore(after.first())
            && other.days() > 1) {
          standIns.add(other.fingerprint());
        }
      }
    }
    return new Absence(before.lastDay() + 1, after.firstDay() - 1, standIns);
  }

  private static boolean isBrief(Absence gap) {
    return gap.firstDay() == gap.lastDay() && gap.standIns().isEmpty();
  }

  /** The same SQL stood in at another time too, as a branch does. */
  private static boolean recurs(Absence gap, List<Absence> all) {
    return all.stream()
        .anyMatch(
            other ->
                other.firstDay() != gap.firstDay()
                    && !isBrief(other)
                    && other.standIns().equals(gap.standIns()));
  }

  /** A weekend's branch shows from its second week, before it has made a second whole gap. */
  private boolean isWeekly(Absence gap, List<QueryLife> own) {
    int began = own.get(0).firstDay();
    int ended = own.get(own.size() - 1).lastDay();
    return (began > 0 && areAWeekApart(began - 1, gap.lastDay()))
        || (ended + 1 < days.size() && areAWeekApart(gap.firstDay(), ended + 1));
  }

  private boolean areAWeekApart(int earlier, int later) {
    return days.get(later).date() - days.get(earlier).date() == WEEK;
  }
}
