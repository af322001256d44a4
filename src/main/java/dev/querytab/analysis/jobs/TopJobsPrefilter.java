package dev.querytab.analysis.jobs;

import com.google.common.collect.Lists;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.StoreSummary;
import dev.querytab.analysis.usage.TopN;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.pricing.BillingFacts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A cheap SQL condition that the first jobs of a sorted list are sure to meet, worked out from the
 * usage in memory. It spares the store from testing the filter on, and sorting, millions of others.
 */
final class TopJobsPrefilter {
  /** A job may meet either condition. */
  record Floor(String sql, String otherSql) {
    Floor(String sql) {
      this(sql, "false");
    }
  }

  static final Floor NONE = new Floor("true");

  /** Keeps rough arithmetic on the safe side. */
  private static final double SLACK = 0.999;

  private TopJobsPrefilter() {}

  static Floor ofLatest(Usage usage, int jobs) {
    List<long[]> quarters = new ArrayList<>();
    usage.forEachCoarseQuarterHour(
        quarter -> {
          long[] startAndJobs = {quarter.getEpochSecond(), 0};
          quarters.add(startAndJobs);
          return sums ->
              // A cell of many jobs may be a single row, which is a sum.
              startAndJobs[1] += Math.min(1, sums.jobs());
        });
    long later = 0;
    for (long[] quarter : Lists.reverse(quarters)) {
      later += quarter[1];
      if (later >= jobs) {
        return new Floor("billed_at >= make_timestamp(" + quarter[0] * 1_000_000 + ")");
      }
    }
    return NONE;
  }

  /**
   * Each cell has a job at least as large as its mean, so the largest means bound the largest jobs.
   */
  static Floor ofLargest(Usage usage, StoreSummary stored, JobFinder.Sort sort, int jobs) {
    if (sort == JobFinder.Sort.COST) {
      return ofCostliest(usage, stored, jobs);
    }
    boolean byBytes = sort == JobFinder.Sort.BYTES;
    TopN ranking = new TopN(jobs);
    usage.forEachUnsplit(
        sums ->
            ranking.offer(
                0,
                sums.jobs() == 0
                    ? 0
                    : (double) (byBytes ? sums.bytes() : sums.slotMs()) / sums.jobs()));
    double floor = ranking.floor() * SLACK;
    return floor == 0
        ? NONE
        : new Floor((byBytes ? "bytes_billed" : "slot_ms") + " >= " + (long) floor);
  }

  private static Floor ofCostliest(Usage usage, StoreSummary stored, int jobs) {
    Function<JobSums, BillingClass> rates = ratesOfStore(usage, stored);
    TopN ranking = new TopN(jobs);
    usage.forEachUnsplit(
        sums ->
            ranking.offer(
                0,
                sums.jobs() == 0
                    ? 0
                    : rates.apply(sums).roughCost(sums.bytes(), sums.slotMs(), 0) / sums.jobs()));
    double[] dearest = {0, 0};
    usage
        .coarseGroups()
        .forEach(
            sums -> {
              dearest[0] = Math.max(dearest[0], rates.apply(sums).roughPerByte());
              dearest[1] = Math.max(dearest[1], rates.apply(sums).roughPerSlotMs());
            });
    return ofCost(ranking.floor(), dearest[0], dearest[1]);
  }

  /** For the jobs that cost this much, where none pays more than these rates. */
  static Floor ofCost(double cost, double perByte, double perSlotMs) {
    double floor = cost * SLACK;
    return floor == 0
        ? NONE
        : new Floor(
            perByte == 0 ? "false" : "bytes_billed >= " + (long) (floor / perByte),
            perSlotMs == 0 ? "false" : "slot_ms >= " + (long) (floor / perSlotMs));
  }

  /**
   * The store ranks by today's list prices, whatever a job's day or its share of a capacity bill.
   */
  private static Function<JobSums, BillingClass> ratesOfStore(Usage usage, StoreSummary stored) {
    Map<BillingFacts, BillingClass> byFacts = new HashMap<>();
    stored.billingClasses().values().forEach(billing -> byFacts.put(billing.facts(), billing));
    IdentityHashMap<BillingClass, BillingClass> known = new IdentityHashMap<>();
    return usage.perGroup(
        sums ->
            known.computeIfAbsent(
                sums.billing(), billing -> byFacts.getOrDefault(billing.facts(), billing)));
  }
}
