package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.recurring.Last30Days;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When one piece of work ran and what it cost, over the whole period in which fixes are measured.
 * Work is keyed as in {@link RecurringWork#keyOf}, and its runs must be added in order of time.
 */
final class WorkHistory {
  /** Who runs the work, from which origins (such as a dbt model), and on which tables. */
  record Traits(Set<String> accounts, Set<String> origins, Set<String> reads, Set<String> writes) {}

  /** One kind of its jobs, on one day. */
  record DaySums(LocalDate day, JobSums sums) {}

  private static final Duration DAY = Duration.ofDays(1);

  private final String key;
  private final JobGroup sample;
  private final Traits traits =
      new Traits(new HashSet<>(), new HashSet<>(), new HashSet<>(), new HashSet<>());
  private final Set<Condition> places = new HashSet<>();
  private final List<DaySums> sums = new ArrayList<>(1);
  private final List<LocalDate> days = new ArrayList<>(1);
  private Instant first = Instant.MAX;
  private Instant last = Instant.MIN;
  private double roughCost;

  /** The sample is the group of its first run. */
  WorkHistory(JobGroup sample) {
    this.key = RecurringWork.keyOf(sample);
    this.sample = sample;
  }

  void addRun(Instant at, LocalDate day, @Nullable String project, JobSums some) {
    places.addAll(Last30Days.projectAndLocation(project, some));
    if (days.isEmpty()) {
      first = at;
    }
    if (days.isEmpty() || !lastDay().equals(day)) {
      days.add(day);
    }
    last = at;
    roughCost += some.roughCost();
    for (int index = sums.size() - 1; index >= 0 && sums.get(index).day.equals(day); index--) {
      if (sums.get(index).sums.kind().equals(some.kind())) {
        sums.set(index, new DaySums(lastDay(), sums.get(index).sums.plus(some)));
        return;
      }
    }
    sums.add(new DaySums(lastDay(), some));
  }

  String key() {
    return key;
  }

  /** The projects and locations in which it ran. */
  Set<Condition> places() {
    return places;
  }

  List<DaySums> sums() {
    return sums;
  }

  JobGroup sample() {
    return sample;
  }

  /** The sets themselves, for {@link WorkHistories} to fill. */
  Traits traits() {
    return traits;
  }

  /** Null for jobs that are known only by their tables. */
  @Nullable String fingerprint() {
    return RecurringWork.fingerprintOf(sample());
  }

  /** Whether these are queries without text or hash, so could be any query on their tables. */
  boolean isUnidentified() {
    return sample().query() == null && sample().lacks(Dimension.Kind.FINGERPRINT);
  }

  String name() {
    return fingerprint() != null
        ? requireNonNull(sample().query()).name()
        : sample().isViewRefresh() ? "the refreshes of a view" : "jobs without text";
  }

  Instant first() {
    return first;
  }

  Instant last() {
    return last;
  }

  LocalDate firstDay() {
    return days.get(0);
  }

  LocalDate lastDay() {
    return days.get(days.size() - 1);
  }

  boolean recurs() {
    return days.size() > 1;
  }

  /** Whether the two ran side by side, for longer than the day that a handover takes. */
  boolean overlaps(WorkHistory other) {
    return last.isAfter(other.first.plus(DAY)) && first.isBefore(other.last.minus(DAY));
  }

  boolean beganWith(WorkHistory other) {
    return Duration.between(first, other.first).abs().compareTo(DAY) < 0;
  }

  double roughDailyCost() {
    return roughCost / (Duration.between(first, last).toDays() + 1);
  }

  /** The 90th percentile of the days from one run to the next. */
  long usualGapDays() {
    return Stream.iterate(1, index -> index < days.size(), index -> index + 1)
        .map(index -> days.get(index).toEpochDay() - days.get(index - 1).toEpochDay())
        .sorted()
        .skip(Math.max(0, days.size() - 2) * 9L / 10)
        .findFirst()
        .orElse(1L);
  }

  /** Whether it runs less than half as often in the weeks after that day as in those before. */
  boolean declinesOn(LocalDate day, LocalDate today) {
    long daysAfter = Math.min(DailyCosts.FOUR_WEEKS, today.toEpochDay() - day.toEpochDay());
    long daysBefore = Math.min(DailyCosts.FOUR_WEEKS, day.toEpochDay() - firstDay().toEpochDay());
    return 2 * daysIn(day.plusDays(1), daysAfter) * daysBefore
        < daysIn(day.minusDays(daysBefore), daysBefore) * daysAfter;
  }

  private long daysIn(LocalDate from, long length) {
    LocalDate until = from.plusDays(length);
    return days.stream().filter(day -> !day.isBefore(from) && day.isBefore(until)).count();
  }
}
