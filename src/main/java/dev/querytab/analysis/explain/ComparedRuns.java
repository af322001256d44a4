package dev.querytab.analysis.explain;

import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobKind;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.model.filter.Dimension;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One account's runs of one query, in the earlier period and the later. */
record ComparedRuns(@Nullable String fingerprint, @Nullable String user, Runs before, Runs now) {
  /** The kinds of run whose cost cannot be compared with that of an ordinary run. */
  private static final List<UnexplainedReason> SPECIAL =
      List.of(
          UnexplainedReason.UNPRICED,
          UnexplainedReason.PRICING_MODEL,
          UnexplainedReason.CACHE_UNKNOWN);

  /** The runs of one period. */
  static final class Runs {
    private final List<JobSums> byKind = new ArrayList<>(2);
    private long counted;
    private long misses;
    private double roughCost;

    void add(JobSums sums) {
      byKind.add(sums);
      if (counts(sums.billing())) {
        counted += sums.jobs();
        misses += sums.billing().cacheHit() ? 0 : sums.jobs();
        roughCost += sums.roughCost();
      }
    }

    /** Those that {@link ComparedRuns#counts}. */
    long count() {
      return counted;
    }

    /** The runs that the cache did not answer. */
    long misses() {
      return misses;
    }

    double roughCost() {
      return roughCost;
    }

    /** The exact cost, in the units of {@code Pricing}. */
    BigInteger units() {
      CostAccumulator cost = new CostAccumulator();
      byKind.forEach(cost::add);
      return cost.units();
    }

    /** Whether the query ran, other than to fail at no cost. */
    boolean any() {
      for (JobSums sums : byKind) {
        if (counts(sums.billing()) || sums.billing().unpriced()) {
          return true;
        }
      }
      return false;
    }

    long jobs(Predicate<JobKind> which) {
      long jobs = 0;
      for (JobSums sums : byKind) {
        jobs += which.test(sums.kind()) ? sums.jobs() : 0;
      }
      return jobs;
    }

    /** NaN if there are no runs. */
    private double share(UnexplainedReason special) {
      return (double) jobs(kind -> specialKind(kind.billing()) == special)
          / (counted + jobs(kind -> kind.billing().unpriced()));
    }
  }

  ComparedRuns(@Nullable String fingerprint, @Nullable String user) {
    this(fingerprint, user, new Runs(), new Runs());
  }

  /** A run counts if it is priced, unless it failed and cost nothing. */
  static boolean counts(BillingClass billing) {
    return !billing.unpriced() && !(billing.failed() && billing.rate().sku() == null);
  }

  boolean isIdle() {
    return JobGroup.IDLE.equals(fingerprint);
  }

  /** The later period's jobs of some kinds, less the earlier's. */
  long changeInJobs(Predicate<JobKind> which) {
    return now.jobs(which) - before.jobs(which);
  }

  boolean lacks(Dimension.Kind column) {
    return before.jobs(kind -> kind.lacks(column)) + now.jobs(kind -> kind.lacks(column)) > 0;
  }

  /** The special kind of run, if any, that is far more of one period's runs than of the other's. */
  @Nullable UnexplainedReason unevenKind() {
    for (UnexplainedReason special : SPECIAL) {
      if (PeriodComparison.differ(before.share(special), now.share(special))) {
        return special;
      }
    }
    return null;
  }

  private static @Nullable UnexplainedReason specialKind(BillingClass billing) {
    if (billing.unpriced()) {
      return UnexplainedReason.UNPRICED;
    }
    if (billing.reserved()) {
      return UnexplainedReason.PRICING_MODEL;
    }
    return billing.facts().cacheHit() == null && counts(billing)
        ? UnexplainedReason.CACHE_UNKNOWN
        : null;
  }
}
