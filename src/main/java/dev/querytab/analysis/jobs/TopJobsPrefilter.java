package dev.querytab.analysis.jobs;

import com.google.common.collect.Lists;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.StoreSummary;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.analysis.usage.Usage.Weights;
import dev.querytab.pricing.BillingFacts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Cheap SQL conditions, one of which each of the first jobs of a sorted list is sure to meet. They
 * are worked out from the usage in memory, and spare the store from testing the filter on, and
 * sorting, millions of other jobs.
 */
record TopJobsPrefilter(String sql, String otherSql) {
  static final TopJobsPrefilter NONE = new TopJobsPrefilter("true");

  /** Keeps rough arithmetic on the safe side. */
  private static final double SLACK = 0.999;

  private TopJobsPrefilter(String sql) {
    this(sql, "false");
  }

  static TopJobsPrefilter ofLatest(Usage usage, int jobs) {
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
        return new TopJobsPrefilter("billed_at >= make_timestamp(" + quarter[0] * 1_000_000 + ")");
      }
    }
    return NONE;
  }

  static TopJobsPrefilter ofLargest(
      Usage usage, StoreSummary stored, JobFinder.Sort sort, int jobs) {
    if (sort == JobFinder.Sort.COST) {
      return ofCostliest(usage, stored, jobs);
    }
    boolean byBytes = sort == JobFinder.Sort.BYTES;
    Weights weights = byBytes ? new Weights(1, 0) : new Weights(0, 1);
    double least = usage.leastOfLargest(jobs, billing -> weights) * SLACK;
    return least == 0
        ? NONE
        : new TopJobsPrefilter((byBytes ? "bytes_billed" : "slot_ms") + " >= " + (long) least);
  }

  private static TopJobsPrefilter ofCostliest(Usage usage, StoreSummary stored, int jobs) {
    Function<BillingClass, Weights> rates = ratesOfStore(stored);
    List<Weights> inUse = usage.coarseGroups().stream().map(JobSums::billing).map(rates).toList();
    return ofCost(
        usage.leastOfLargest(jobs, rates),
        inUse.stream().mapToDouble(Weights::perByte).max().orElse(0),
        inUse.stream().mapToDouble(Weights::perSlotMs).max().orElse(0));
  }

  /** For the jobs that cost this much, where none pays more than these rates. */
  static TopJobsPrefilter ofCost(double cost, double perByte, double perSlotMs) {
    double least = cost * SLACK;
    return least == 0
        ? NONE
        : new TopJobsPrefilter(
            perByte == 0 ? "false" : "bytes_billed >= " + (long) (least / perByte),
            perSlotMs == 0 ? "false" : "slot_ms >= " + (long) (least / perSlotMs));
  }

  /** The store ranks by today's list prices, whatever a job's day or share of a capacity bill. */
  private static Function<BillingClass, Weights> ratesOfStore(StoreSummary stored) {
    Map<BillingFacts, BillingClass> byFacts = new HashMap<>();
    stored.billingClasses().values().forEach(billing -> byFacts.put(billing.facts(), billing));
    return billing -> {
      BillingClass today = byFacts.getOrDefault(billing.facts(), billing);
      return new Weights(today.roughPerByte(), today.roughPerSlotMs());
    };
  }
}
