package dev.querytab.explain;

import dev.querytab.ledger.Dimension;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Keys;
import dev.querytab.usage.Selection;

/** One period's runs of each pair of a query and an account. */
final class Runs {
  /** Priced runs, leaving out failures that cost nothing. */
  final long[] runs;

  /** Those of them that the cache did not answer. */
  final long[] misses;

  final double[] roughCost;
  final boolean[] anyUnpriced;

  /** By query: whether anyone ran it. */
  final boolean[] queryRan;

  /** Also notes a profile of each pair, by which to name it. */
  Runs(Selection selection, int[] profileOfPair) {
    Cube cube = selection.cube();
    Keys pairs = cube.queriesByUser();
    Keys queries = cube.keys(Dimension.Kind.FINGERPRINT.dimension());
    runs = new long[pairs.size()];
    misses = new long[pairs.size()];
    roughCost = new double[pairs.size()];
    anyUnpriced = new boolean[pairs.size()];
    queryRan = new boolean[queries.size()];
    selection
        .byProfile()
        .forEach(
            (profile, jobs, bytes, slotMs) -> {
              BillingClass billing = cube.billing(profile);
              int pair = pairs.of(profile);
              profileOfPair[pair] = profile;
              anyUnpriced[pair] |= billing.unpriced();
              if (counts(billing)) {
                runs[pair] += jobs;
                misses[pair] += billing.cacheHit() ? 0 : jobs;
                roughCost[pair] += billing.roughCost(bytes, slotMs);
                queryRan[queries.of(profile)] = true;
              }
            });
  }

  static boolean counts(BillingClass billing) {
    return !billing.unpriced() && !(billing.failed() && billing.rate().sku() == null);
  }
}
