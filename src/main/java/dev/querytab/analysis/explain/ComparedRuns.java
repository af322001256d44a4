package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.Grouping;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runs of each pair of a query and an account in both periods, by {@link Grouping} index. */
final class ComparedRuns {
  static final int BEFORE = 0;
  static final int NOW = 1;

  private static final int PERIODS = 2;
  private static final int FIGURES = 3;

  /** The kinds of run whose cost cannot be compared with that of an ordinary run. */
  private static final List<UnexplainedReason> SPECIAL =
      List.of(
          UnexplainedReason.UNPRICED,
          UnexplainedReason.PRICING_MODEL,
          UnexplainedReason.CACHE_UNKNOWN);

  /** Runs, misses and cost by pair and period. One array, as this is the overview's hot loop. */
  private final double[] figures;

  private final @Nullable JobGroup[] groupOfPair;
  private final Grouping queries;
  private final int[] queryOfPair;

  /** By pair, where its counts begin in specialRuns; 0 if it has none. */
  private final int[] specialAt;

  private long[] specialRuns = new long[1024];
  private int specialEnd = 1;
  private final boolean[] queryRan;

  ComparedRuns(Usage before, Usage now) {
    Grouping pairs = now.queryAndUserGrouping();
    queries = now.grouping(Dimension.Kind.FINGERPRINT.dimension());
    figures = new double[pairs.size() * PERIODS * FIGURES];
    groupOfPair = new JobGroup[pairs.size()];
    queryOfPair = new int[pairs.size()];
    specialAt = new int[pairs.size()];
    queryRan = new boolean[queries.size() * PERIODS];
    add(before, BEFORE, pairs);
    add(now, NOW, pairs);
  }

  private void add(Usage usage, int period, Grouping pairs) {
    for (JobSums sums : usage.groups()) {
      long jobs = sums.jobs();
      BillingClass billing = sums.billing();
      int pair = pairs.indexOf(sums);
      int query = queries.indexOf(sums);
      groupOfPair[pair] = sums.group();
      queryOfPair[pair] = query;
      if (counts(billing)) {
        int at = (pair * PERIODS + period) * FIGURES;
        figures[at] += (double) jobs;
        figures[at + 1] += billing.cacheHit() ? 0 : (double) jobs;
        figures[at + 2] += sums.roughCost();
      }
      queryRan[query * PERIODS + period] |= counts(billing) || billing.unpriced();
      UnexplainedReason special = specialKind(billing);
      if (special != null) {
        addSpecial(pair, period * SPECIAL.size() + SPECIAL.indexOf(special), jobs);
      }
    }
  }

  private void addSpecial(int pair, int figure, long jobs) {
    if (specialAt[pair] == 0) {
      specialAt[pair] = specialEnd;
      specialEnd += PERIODS * SPECIAL.size();
      specialRuns = Longs.ensureCapacity(specialRuns, specialEnd, specialEnd);
    }
    specialRuns[specialAt[pair] + figure] += jobs;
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

  /** The special kind of run, if any, that is far more of one period's runs than of the other's. */
  @Nullable UnexplainedReason unevenKind(int pair) {
    int at = specialAt[pair];
    if (at == 0) {
      return null;
    }
    double before = (double) runs(pair, BEFORE) + specialRuns[at];
    double now = (double) runs(pair, NOW) + specialRuns[at + SPECIAL.size()];
    for (int kind = 0; kind < SPECIAL.size() && before > 0 && now > 0; kind++) {
      if (PeriodComparison.differ(
          specialRuns[at + kind] / before, specialRuns[at + SPECIAL.size() + kind] / now)) {
        return SPECIAL.get(kind);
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

  /** Whether any account ran the pair's query. */
  boolean queryRan(int pair, int period) {
    return queryRan[queryOfPair[pair] * PERIODS + period];
  }

  boolean hasQuery(int pair) {
    return queries.value(queryOfPair[pair]) != null;
  }

  boolean ran(int pair) {
    return groupOfPair[pair] != null;
  }

  /** Any one of the pair's groups, by which to name it. */
  JobGroup group(int pair) {
    return requireNonNull(groupOfPair[pair]);
  }
}
