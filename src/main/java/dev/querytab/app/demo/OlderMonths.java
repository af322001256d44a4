package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.Accounts;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.JobOrSum;
import dev.querytab.pricing.Pricing;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * The months before the single jobs begin, as sums. They repeat the first four simulated weeks,
 * which must therefore be free of stories, with less of the cheap work.
 */
final class OlderMonths {
  static final int PATTERN_DAYS = 28;

  private static final String INVOCATION = "dbt_invocation_id";
  private static final Set<String> RUN_LABELS = Set.of(INVOCATION, "dts_run_id");

  /** Ten runs would make it recur. */
  private static final int RUNS_OF_A_ONE_OFF = 9;

  /** Work that bills this much a day has been there from the start; the rest came later. */
  private static final double OLDEST_WORK_BYTES = 1100.0 * Pricing.GIB;

  /** The jobs of one day that are alike. */
  private static final class Sum {
    final SimulatedDay.Ran first;
    long jobs;
    long bytes;
    long slotMs;

    Sum(SimulatedDay.Ran first) {
      this.first = first;
    }

    void add(Job job, int times) {
      jobs += times;
      bytes += times * requireNonNullElse(job.bytesBilled(), 0L);
      slotMs += times * requireNonNullElse(job.slotMs(), 0L);
    }
  }

  private final Map<Integer, Collection<Sum>> patterns = new HashMap<>();
  private final Map<String, Double> dailyBytes = new HashMap<>();
  private final ZonedDateTime today;

  OlderMonths(ZonedDateTime now) {
    today = now.truncatedTo(ChronoUnit.DAYS);
  }

  void learn(int daysAgo, List<SimulatedDay.Ran> day) {
    Map<List<?>, Sum> sums = new LinkedHashMap<>();
    for (SimulatedDay.Ran ran : day) {
      Job job = ran.job();
      if (!"SCRIPT".equals(job.statementType()) && Accounts.isService(requireNonNull(job.user()))) {
        List<?> key =
            Arrays.asList(
                ran.run().work(),
                job.statementType(),
                job.destination(),
                job.cacheHit(),
                job.errorReason(),
                job.parentId() == null ? null : ran.labels().get(INVOCATION));
        sums.computeIfAbsent(key, same -> new Sum(ran)).add(job, 1);
        dailyBytes.merge(
            work(ran),
            (double) requireNonNullElse(job.bytesBilled(), 0L) / PATTERN_DAYS,
            Double::sum);
      }
    }
    patterns.put(daysAgo, sums.values());
  }

  List<JobOrSum> sums(int daysAgo) {
    int back = PATTERN_DAYS * (1 + (daysAgo - Demo.DETAILED_DAYS) / PATTERN_DAYS);
    Duration shift = Duration.between(today.minusDays(daysAgo), today.minusDays(daysAgo - back));
    double age = (double) (daysAgo - Demo.DETAILED_DAYS) / (Demo.DAYS - Demo.DETAILED_DAYS);
    double scale = new Random(daysAgo * 7919L).nextDouble(0.97, 1.03);
    return requireNonNull(patterns.get(daysAgo - back)).stream()
        .filter(
            sum ->
                requireNonNull(dailyBytes.get(work(sum.first)))
                    >= OLDEST_WORK_BYTES * Math.sqrt(age))
        .map(sum -> new JobOrSum(job(sum, shift, scale), sum.jobs, false))
        .toList();
  }

  /** A person's query would recur if it were repeated, so a few new ones stand for many. */
  static JobOrSum standingForMany(SimulatedDay.Ran query) {
    Sum sum = new Sum(query);
    sum.add(query.job(), RUNS_OF_A_ONE_OFF);
    return new JobOrSum(job(sum, Duration.ZERO, 1), sum.jobs, false);
  }

  private static String work(SimulatedDay.Ran ran) {
    return ran.job().user() + ran.run().work();
  }

  private static Job job(Sum sum, Duration back, double scale) {
    Job job = sum.first.job();
    Map<String, String> labels = new HashMap<>(sum.first.labels());
    // A sum with the id of a run would count as one run.
    if (sum.jobs > 1) {
      labels.keySet().removeAll(RUN_LABELS);
    }
    labels.replaceAll(
        (key, value) -> RUN_LABELS.contains(key) ? Placeholders.idOf(value + back) : value);
    Long bytes = job.bytesBilled() == null ? null : (long) (sum.bytes * scale);
    String comment = job.parentId() == null ? "" : sum.first.comment();
    return new Job(
        job.project(),
        job.location(),
        job.id(),
        null,
        true,
        null,
        requireNonNull(job.startedAt()).minus(back),
        job.billedAt().minus(back),
        job.user(),
        job.jobType(),
        job.statementType(),
        job.cacheHit(),
        bytes,
        bytes,
        (long) (sum.slotMs * scale),
        job.reservation(),
        job.edition(),
        job.errorReason(),
        null,
        labels,
        job.tablesRead(),
        job.destination(),
        job.query() == null ? null : comment + job.query(),
        Job.Details.NONE);
  }
}
