package dev.querytab.analysis.recurring;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.GroupSums;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobGroups;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.pricing.Pricing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Groups the usage of the last 30 days by piece of work, in two passes: one to find each run rate,
 * and one to sum the days that it counts. Each instance serves one call.
 */
final class RecurringWorkFinder {
  /** One query, or one kind of job without text. */
  private static final class Candidate {
    final String key;
    final RunHistory history;
    final List<GroupRuns> groups = new ArrayList<>(1);
    @Nullable RunRate runRate;

    Candidate(String key, RunHistory history) {
      this.key = key;
      this.history = history;
    }
  }

  /** One job group of a candidate, with its usage on the days that the run rate counts. */
  private static final class GroupRuns {
    final Candidate candidate;
    final JobGroup group;
    @Nullable JobSums counted;
    int days;

    GroupRuns(Candidate candidate, JobGroup group) {
      this.candidate = candidate;
      this.group = group;
    }
  }

  private final Last30Days month;
  private final Map<String, Candidate> candidates = new HashMap<>();
  private final JobGroups groups;
  private final Map<JobGroup, GroupRuns> runsOf = new HashMap<>();

  /**
   * @param covered the time for which the jobs of a group's project and location are stored
   */
  RecurringWorkFinder(Last30Days month, Function<JobGroup, CoveredTime> covered) {
    this.month = month;
    this.groups = month.usage().groups();
    // A fixed order, so that the group which names the work is not whichever ran first.
    groups.groups().forEach(group -> runsOf.computeIfAbsent(group, this::register));
    groups.forEachQuarterHour(
        (start, sums) -> runs(sums.group()).candidate.history.add(start, sums.sums().roughCost()));
    for (Candidate candidate : candidates.values()) {
      candidate.runRate =
          candidate.groups.stream()
              .map(runs -> covered.apply(runs.group))
              .reduce(RecurringWorkFinder::union)
              .map(candidate.history::runRate)
              .orElse(null);
    }
  }

  /** Null for work that never recurred and has not run for a week. */
  @Nullable RunRate runRateOf(JobGroup group) {
    return runs(group).candidate.runRate;
  }

  /** Costliest first. */
  List<RecurringWork> recurringWork(Pricing pricing) {
    groups.forEachQuarterHour(this::count);
    List<Map.Entry<Double, RecurringWork>> ranked = new ArrayList<>();
    for (Candidate candidate : candidates.values()) {
      List<RecurringWork.Part> parts =
          candidate.groups.stream()
              .filter(runs -> runs.counted != null && !runs.group.isIdle())
              .map(
                  runs ->
                      new RecurringWork.Part(runs.group, requireNonNull(runs.counted), runs.days))
              .toList();
      if (!parts.isEmpty()) {
        JobGroup sample = parts.get(0).group();
        String fingerprint = RecurringWork.fingerprintOf(sample);
        RecurringWork work =
            new RecurringWork(
                candidate.key,
                fingerprint,
                name(fingerprint, sample),
                requireNonNull(candidate.runRate),
                parts,
                pricing);
        ranked.add(Map.entry(-work.roughMonthly(), work));
      }
    }
    return ranked.stream()
        .sorted(
            Map.Entry.<Double, RecurringWork>comparingByKey()
                .thenComparing(entry -> entry.getValue().key()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private GroupRuns register(JobGroup group) {
    Candidate candidate =
        candidates.computeIfAbsent(
            RecurringWork.keyOf(group),
            key -> new Candidate(key, new RunHistory(month.end(), month.days().period().zone())));
    GroupRuns runs = new GroupRuns(candidate, group);
    candidate.groups.add(runs);
    return runs;
  }

  private GroupRuns runs(JobGroup group) {
    return requireNonNull(runsOf.get(group));
  }

  private void count(Instant quarterHour, GroupSums some) {
    int day = RunRate.dayBit(quarterHour, month.end());
    GroupRuns runs = runs(some.group());
    RunRate runRate = runs.candidate.runRate;
    if (runRate != null && (runRate.countedDays() & day) != 0) {
      runs.days |= day;
      runs.counted = runs.counted == null ? some.sums() : runs.counted.plus(some.sums());
    }
  }

  private static CoveredTime union(CoveredTime one, CoveredTime other) {
    return one.equals(other)
        ? one
        : new CoveredTime(ImmutableRangeSet.copyOf(one.times()).union(other.times()));
  }

  private String name(@Nullable String fingerprint, JobGroup sample) {
    if (fingerprint != null) {
      return requireNonNull(sample.query()).name();
    }
    String kind =
        sample.isViewRefresh()
            ? "Refreshes"
            : "LOAD".equals(sample.billing().facts().jobType()) ? "Loads" : "Jobs without text";
    return kind + (sample.destination() == null ? "" : " into " + sample.destination());
  }
}
