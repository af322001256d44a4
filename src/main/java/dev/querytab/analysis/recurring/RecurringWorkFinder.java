package dev.querytab.analysis.recurring;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.model.filter.Dimension;
import dev.querytab.pricing.Pricing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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
  private final Function<JobSums, GroupRuns> runsOf;

  /**
   * @param covered the time for which the jobs of a group's project and location are stored
   */
  RecurringWorkFinder(Last30Days month, Function<JobGroup, CoveredTime> covered) {
    this.month = month;
    this.runsOf = month.usage().perGroup(sums -> register(sums.group()));
    // A fixed order, so that the group which names the work is not whichever ran first.
    month.usage().groups().stream().map(runsOf).forEach(runs -> runs.candidate.groups.add(runs));
    month
        .usage()
        .forEachQuarterHour(
            start -> sums -> runsOf.apply(sums).candidate.history.add(start, sums.roughCost()));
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
  @Nullable RunRate runRateOf(JobSums sums) {
    return runsOf.apply(sums).candidate.runRate;
  }

  /** Costliest first. */
  List<RecurringWork> recurringWork(Pricing pricing) {
    month.usage().forEachQuarterHour(this::counter);
    List<Map.Entry<Double, RecurringWork>> ranked = new ArrayList<>();
    for (Candidate candidate : candidates.values()) {
      List<RecurringWork.Part> parts =
          candidate.groups.stream()
              .filter(runs -> runs.counted != null && !runs.group.isIdle())
              .map(runs -> new RecurringWork.Part(requireNonNull(runs.counted), runs.days))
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
    return new GroupRuns(candidate, group);
  }

  private Consumer<JobSums> counter(Instant quarterHour) {
    int day = RunRate.dayBit(quarterHour, month.end());
    return sums -> {
      GroupRuns runs = runsOf.apply(sums);
      RunRate runRate = runs.candidate.runRate;
      if (runRate != null && (runRate.countedDays() & day) != 0) {
        runs.days |= day;
        runs.counted = runs.counted == null ? sums : runs.counted.plus(sums);
      }
    };
  }

  private static CoveredTime union(CoveredTime one, CoveredTime other) {
    return one.equals(other)
        ? one
        : new CoveredTime(ImmutableRangeSet.copyOf(one.times()).union(other.times()));
  }

  private String name(@Nullable String fingerprint, JobGroup sample) {
    if (fingerprint != null) {
      return month.usage().name(Dimension.Kind.FINGERPRINT.dimension(), fingerprint);
    }
    String kind =
        sample.isViewRefresh()
            ? "Refreshes"
            : "LOAD".equals(sample.billing().facts().jobType()) ? "Loads" : "Jobs without text";
    return kind + (sample.destination() == null ? "" : " into " + sample.destination());
  }
}
