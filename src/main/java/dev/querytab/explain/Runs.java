package dev.querytab.explain;

import dev.querytab.ledger.Dimension;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Keys;
import dev.querytab.usage.Selection;
import java.util.BitSet;

/** Both periods' runs of each pair of a query and an account. */
final class Runs {
  static final int BEFORE = 0;
  static final int NOW = 1;

  private static final int PERIODS = 2;
  private static final int FIGURES = 3;

  /** A pair's figures lie side by side, since this is the overview's busiest loop. */
  private final double[] figures;

  private final int[] profileOfPair;
  private final BitSet anyUnpriced = new BitSet();
  private final BitSet queryRan = new BitSet();

  Runs(Selection before, Selection now) {
    figures = new double[now.cube().queriesByUser().size() * PERIODS * FIGURES];
    profileOfPair = new int[now.cube().queriesByUser().size()];
    add(before, BEFORE);
    add(now, NOW);
  }

  private void add(Selection selection, int period) {
    Cube cube = selection.cube();
    Keys pairs = cube.queriesByUser();
    Keys queries = cube.keys(Dimension.Kind.FINGERPRINT.dimension());
    selection
        .byProfile()
        .forEach(
            (profile, jobs, bytes, slotMs) -> {
              BillingClass billing = cube.billing(profile);
              int pair = pairs.of(profile);
              profileOfPair[pair] = profile;
              if (counts(billing)) {
                int at = (pair * PERIODS + period) * FIGURES;
                figures[at] += (double) jobs;
                figures[at + 1] += billing.cacheHit() ? 0 : (double) jobs;
                figures[at + 2] += billing.roughCost(bytes, slotMs);
                queryRan.set(queries.of(profile) * PERIODS + period);
              } else if (billing.unpriced()) {
                anyUnpriced.set(pair * PERIODS + period);
              }
            });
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

  /** Whether the pair ran, but none of its runs could be priced. */
  boolean costHidden(int pair, int period) {
    return runs(pair, period) == 0 && anyUnpriced.get(pair * PERIODS + period);
  }

  /** By anyone. */
  boolean queryRan(int query, int period) {
    return queryRan.get(query * PERIODS + period);
  }

  /** Any one of the pair's profiles, by which to name it. */
  int profile(int pair) {
    return profileOfPair[pair];
  }
}
