package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.Grouping;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Both periods' runs of each pair of a query and an account. */
final class ComparedRuns {
  static final int BEFORE = 0;
  static final int NOW = 1;

  private static final int PERIODS = 2;
  private static final int FIGURES = 3;
  private static final List<UnexplainedReason> ODD =
      List.of(
          UnexplainedReason.UNPRICED,
          UnexplainedReason.PRICING_MODEL,
          UnexplainedReason.CACHE_UNKNOWN);

  /** A pair's figures lie side by side, since this is the overview's busiest loop. */
  private final double[] figures;

  private final @Nullable JobSums[] samples;

  /** Where in oddRuns a pair's counts begin; 0 if it has none. */
  private final int[] oddAt;

  private long[] oddRuns = new long[1024];
  private int oddEnd = 1;
  private final boolean[] queryRan;

  ComparedRuns(Usage before, Usage now, Grouping pairs, Grouping queries) {
    figures = new double[pairs.size() * PERIODS * FIGURES];
    samples = new JobSums[pairs.size()];
    oddAt = new int[pairs.size()];
    queryRan = new boolean[queries.size() * PERIODS];
    add(before, BEFORE, pairs, queries);
    add(now, NOW, pairs, queries);
  }

  private void add(Usage usage, int period, Grouping pairs, Grouping queries) {
    for (JobSums sums : usage.groups()) {
      long jobs = sums.jobs();
      BillingClass billing = sums.billing();
      int pair = pairs.indexOf(sums);
      samples[pair] = sums;
      if (counts(billing)) {
        int at = (pair * PERIODS + period) * FIGURES;
        figures[at] += (double) jobs;
        figures[at + 1] += billing.cacheHit() ? 0 : (double) jobs;
        figures[at + 2] += sums.roughCost();
      }
      queryRan[queries.indexOf(sums) * PERIODS + period] |= counts(billing) || billing.unpriced();
      UnexplainedReason odd = odd(billing);
      if (odd != null) {
        addOdd(pair, period * ODD.size() + ODD.indexOf(odd), jobs);
      }
    }
  }

  private void addOdd(int pair, int figure, long jobs) {
    if (oddAt[pair] == 0) {
      oddAt[pair] = oddEnd;
      oddEnd += PERIODS * ODD.size();
      oddRuns = Longs.ensureCapacity(oddRuns, oddEnd, oddEnd);
    }
    oddRuns[oddAt[pair] + figure] += jobs;
  }

  /** A run counts if it is priced, unless it failed and cost nothing. */
  static boolean counts(BillingClass billing) {
    return !billing.unpriced() && !(billing.failed() && billing.rate().sku() == null);
  }

  long runs(int pair, int period) {
    return (long) figures[(pair * PERIODS + period) * FIGURES];
  }

  /** The runs that the cache did not answer. */
  long misses(int pair, int period) {
    return (long) figures[(pair * PERIODS + period) * FIGURES + 1];
  }

  double roughCost(int pair, int period) {
    return figures[(pair * PERIODS + period) * FIGURES + 2];
  }

  /** Not null if a kind of run makes up far more of one period than of the other. */
  @Nullable UnexplainedReason doubt(int pair) {
    int at = oddAt[pair];
    if (at == 0) {
      return null;
    }
    double before = (double) runs(pair, BEFORE) + oddRuns[at];
    double now = (double) runs(pair, NOW) + oddRuns[at + ODD.size()];
    for (int kind = 0; kind < ODD.size() && before > 0 && now > 0; kind++) {
      if (PeriodComparison.differ(
          oddRuns[at + kind] / before, oddRuns[at + ODD.size() + kind] / now)) {
        return ODD.get(kind);
      }
    }
    return null;
  }

  private static @Nullable UnexplainedReason odd(BillingClass billing) {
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

  /** By anyone. */
  boolean queryRan(int query, int period) {
    return queryRan[query * PERIODS + period];
  }

  boolean ran(int pair) {
    return samples[pair] != null;
  }

  /** Any one of the pair's groups, by which to name it. */
  JobSums sample(int pair) {
    return requireNonNull(samples[pair]);
  }
}
