package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One piece of work over the whole period, gathered from its usage in order of time. */
final class WorkHistory {
  /** Who runs it, and on what. */
  record Traits(Set<String> accounts, Set<String> origins, Set<String> reads, Set<String> writes) {}

  private static final Duration DAY = Duration.ofDays(1);

  private final String key;
  private final Usage usage;
  private final List<JobSums> groups = new ArrayList<>(1);
  private final List<LocalDate> days = new ArrayList<>(1);
  private Instant first = Instant.MAX;
  private Instant last = Instant.MIN;
  private double roughCost;

  WorkHistory(String key, Usage usage) {
    this.key = key;
    this.usage = usage;
  }

  void include(JobSums group) {
    groups.add(group);
  }

  void add(Instant at, LocalDate day, double cost) {
    if (days.isEmpty()) {
      first = at;
    }
    if (days.isEmpty() || !lastDay().equals(day)) {
      days.add(day);
    }
    last = at;
    roughCost += cost;
  }

  String key() {
    return key;
  }

  /** The first sums of each of its job groups. */
  List<JobSums> groups() {
    return groups;
  }

  JobGroup sample() {
    return groups.get(0).group();
  }

  /** Null for jobs that are known only by their tables. */
  @Nullable String fingerprint() {
    return sample().query() == null || sample().isViewRefresh() ? null : key;
  }

  /** Queries without text or hash, which could be any that read these tables. */
  boolean isUnidentified() {
    return sample().query() == null && sample().lacks(Dimension.Kind.FINGERPRINT);
  }

  String name() {
    return fingerprint() != null
        ? usage.name(Dimension.Kind.FINGERPRINT.dimension(), key)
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

  /** For more than the day on which one hands over to the other. */
  boolean runsBeside(WorkHistory other) {
    return last.isAfter(other.first.plus(DAY)) && first.isBefore(other.last.minus(DAY));
  }

  boolean beganWith(WorkHistory other) {
    return Duration.between(first, other.first).abs().compareTo(DAY) < 0;
  }

  double roughDailyCost() {
    return roughCost / (Duration.between(first, last).toDays() + 1);
  }

  /** The days from one run to the next that nine waits in ten are within. */
  long usualWait() {
    return Stream.iterate(1, index -> index < days.size(), index -> index + 1)
        .map(index -> days.get(index).toEpochDay() - days.get(index - 1).toEpochDay())
        .sorted()
        .skip(Math.max(0, days.size() - 2) * 9L / 10)
        .findFirst()
        .orElse(1L);
  }

  /** Whether it runs on under half as many days in the weeks after this one as in those before. */
  boolean givesWayOn(LocalDate day, LocalDate today) {
    long length = Math.min(DailyCosts.FOUR_WEEKS, today.toEpochDay() - day.toEpochDay());
    long span = Math.min(DailyCosts.FOUR_WEEKS, day.toEpochDay() - firstDay().toEpochDay());
    return 2 * daysIn(day.plusDays(1), length) * span < daysIn(day.minusDays(span), span) * length;
  }

  private long daysIn(LocalDate from, long length) {
    LocalDate until = from.plusDays(length);
    return days.stream().filter(day -> !day.isBefore(from) && day.isBefore(until)).count();
  }

  Traits traits() {
    return new Traits(
        all(group -> Stream.ofNullable(group.user())),
        all(group -> Stream.ofNullable(group.origin())),
        all(group -> requireNonNullElse(group.tablesRead(), List.<String>of()).stream()),
        all(group -> Stream.ofNullable(group.destination()).map(RecurringWork::withoutPartition)));
  }

  private Set<String> all(Function<JobGroup, Stream<String>> values) {
    return groups.stream()
        .map(JobSums::group)
        .flatMap(values)
        .collect(Collectors.toUnmodifiableSet());
  }
}
