package dev.querytab.explain;

import static java.util.Objects.requireNonNull;

import dev.querytab.ledger.Dimension;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Keys;
import dev.querytab.usage.ProfileSums;
import dev.querytab.usage.Selection;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Both periods' runs of each pair of a query and an account. */
final class Runs {
  static final int BEFORE = 0;
  static final int NOW = 1;

  private static final int PERIODS = 2;
  private static final int FIGURES = 3;
  private static final List<Doubt> ODD =
      List.of(Doubt.UNPRICED, Doubt.PRICING_MODEL, Doubt.CACHE_UNKNOWN);

  /** A pair's figures lie side by side, since this is the overview's busiest loop. */
  private final double[] figures;

  private final int[] profileOfPair;
  private final Map<Integer, long[]> oddRuns = new HashMap<>();
  private final BitSet anyOdd = new BitSet();
  private final boolean[] queryRan;

  Runs(Selection before, Selection now) {
    figures = new double[now.cube().queriesByUser().size() * PERIODS * FIGURES];
    profileOfPair = new int[now.cube().queriesByUser().size()];
    queryRan =
        new boolean[now.cube().keys(Dimension.Kind.FINGERPRINT.dimension()).size() * PERIODS];
    add(before, BEFORE);
    add(now, NOW);
  }

  private void add(Selection selection, int period) {
    Cube cube = selection.cube();
    Keys pairs = cube.queriesByUser();
    Keys queries = cube.keys(Dimension.Kind.FINGERPRINT.dimension());
    ProfileSums sums = selection.byProfile();
    for (int index = 0; index < sums.size(); index++) {
      int profile = sums.profile(index);
      long jobs = sums.jobs(index);
      BillingClass billing = cube.billing(profile);
      int pair = pairs.of(profile);
      profileOfPair[pair] = profile;
      if (counts(billing)) {
        int at = (pair * PERIODS + period) * FIGURES;
        figures[at] += (double) jobs;
        figures[at + 1] += billing.cacheHit() ? 0 : (double) jobs;
        figures[at + 2] += sums.roughCost(index);
      }
      queryRan[queries.of(profile) * PERIODS + period] |= counts(billing) || billing.unpriced();
      Doubt odd = odd(billing);
      if (odd != null) {
        anyOdd.set(pair);
        oddRuns
                .computeIfAbsent(pair, key -> new long[PERIODS * ODD.size()])[
                period * ODD.size() + ODD.indexOf(odd)] +=
            jobs;
      }
    }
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
  @Nullable Doubt doubt(int pair) {
    if (!anyOdd.get(pair)) {
      return null;
    }
    long[] odd = requireNonNull(oddRuns.get(pair));
    double before = (double) runs(pair, BEFORE) + odd[0];
    double now = (double) runs(pair, NOW) + odd[ODD.size()];
    for (int kind = 0; kind < ODD.size() && before > 0 && now > 0; kind++) {
      if (Comparison.differ(odd[kind] / before, odd[ODD.size() + kind] / now)) {
        return ODD.get(kind);
      }
    }
    return null;
  }

  private static @Nullable Doubt odd(BillingClass billing) {
    if (billing.unpriced()) {
      return Doubt.UNPRICED;
    }
    if (billing.reserved()) {
      return Doubt.PRICING_MODEL;
    }
    return billing.facts().cacheHit() == null && counts(billing) ? Doubt.CACHE_UNKNOWN : null;
  }

  /** By anyone. */
  boolean queryRan(int query, int period) {
    return queryRan[query * PERIODS + period];
  }

  /** Any one of the pair's profiles, by which to name it. */
  int profile(int pair) {
    return profileOfPair[pair];
  }
}
