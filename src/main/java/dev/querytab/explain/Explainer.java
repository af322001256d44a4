package dev.querytab.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Formats;
import dev.querytab.price.Pricing;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Keys;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Ranking;
import dev.querytab.usage.Selection;
import dev.querytab.usage.Tally;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Splits a change in spend. For each pair of a query and an account, the cost goes from the earlier
 * to the later in three steps, which therefore sum to the difference exactly: first the number of
 * runs changes, then the share of them that miss the cache, then the cost of a miss.
 */
public final class Explainer {
  private static final int STEPS = 3;

  /** Finding the day of a change needs a daily series, which is not worth keeping for every row. */
  private static final int MAX_DATED_ROWS = 1000;

  /** Rounding noise in rough costs, relative to the cost. */
  private static final double NOISE = 1e-12;

  private final Comparison comparison;
  private final Pricing pricing;
  private final Cube cube;
  private final Keys pairs;
  private final Keys queries;
  private final int[] profileOfPair;
  private final Runs before;
  private final Runs now;

  private Explainer(Comparison comparison) {
    this.comparison = comparison;
    this.pricing = comparison.now().reading().pricing();
    this.cube = comparison.comparedNow().cube();
    this.pairs = cube.queriesByUser();
    this.queries = cube.keys(Dimension.Kind.FINGERPRINT.dimension());
    this.profileOfPair = new int[pairs.size()];
    this.before = new Runs(comparison.comparedBefore(), profileOfPair);
    this.now = new Runs(comparison.comparedNow(), profileOfPair);
  }

  /** The changes beyond the limit become one row. */
  public static Explanation explain(Comparison comparison, int limit) {
    return comparison.delta() == null
        ? new Explanation(comparison, List.of(), Map.of())
        : new Explainer(comparison).split(limit);
  }

  private Explanation split(int limit) {
    double[] sizes = new double[pairs.size() * STEPS];
    double[] byCause = new double[Cause.values().length];
    int noText = queries.codeOf(null);
    int changes = 0;
    for (int pair = 0; pair < pairs.size(); pair++) {
      double earlier = before.roughCost[pair];
      double later = now.roughCost[pair];
      if (earlier == 0 && later == 0) {
        continue;
      }
      boolean whole =
          before.runs[pair] == 0
              || now.runs[pair] == 0
              || queries.of(profileOfPair[pair]) == noText;
      double afterRuns = whole ? later : earlier * now.runs[pair] / before.runs[pair];
      double afterCache =
          whole || before.misses[pair] == 0
              ? later
              : earlier * now.misses[pair] / before.misses[pair];
      for (int step = 0; step < STEPS; step++) {
        double delta =
            step == 0
                ? afterRuns - earlier
                : step == 1 ? afterCache - afterRuns : later - afterCache;
        if (Math.abs(delta) > NOISE * (earlier + later)) {
          sizes[pair * STEPS + step] = Math.abs(delta);
          byCause[cause(pair, step, delta > 0).ordinal()] += delta;
          changes++;
        }
      }
    }
    List<Explanation.Change> rows = rows(Ranking.largest(sizes, limit));
    BigDecimal listed =
        rows.stream().map(Explanation.Change::delta).reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal compared = requireNonNullElse(comparison.likeForLike(), BigDecimal.ZERO);
    if (changes > rows.size()) {
      rows.add(
          remainder(
              compared.subtract(listed),
              Formats.count(changes - rows.size(), "smaller change") + "."));
    }
    BigDecimal uncompared = requireNonNull(comparison.delta()).subtract(compared);
    if (uncompared.signum() != 0) {
      rows.add(
          remainder(
              uncompared,
              "Spend at times that only one of the two periods has in full. This is a gap in the data, not a change."));
    }
    Map<Cause, Double> causes = new EnumMap<>(Cause.class);
    Arrays.stream(Cause.values())
        .filter(cause -> byCause[cause.ordinal()] != 0)
        .forEach(cause -> causes.put(cause, byCause[cause.ordinal()]));
    return new Explanation(comparison, rows, causes);
  }

  private Cause cause(int pair, int step, boolean rose) {
    int query = queries.of(profileOfPair[pair]);
    boolean costHidden =
        (before.runs[pair] == 0 && before.anyUnpriced[pair])
            || (now.runs[pair] == 0 && now.anyUnpriced[pair]);
    if (costHidden || queries.value(query) == null) {
      return Cause.OTHER;
    }
    return switch (step) {
      case 0 ->
          !before.queryRan[query]
              ? Cause.NEW_QUERY
              : !now.queryRan[query]
                  ? Cause.STOPPED_QUERY
                  : rose ? Cause.MORE_RUNS : Cause.FEWER_RUNS;
      case 1 -> rose ? Cause.LOST_CACHE_HITS : Cause.MORE_CACHE_HITS;
      default -> rose ? Cause.HEAVIER_RUNS : Cause.LIGHTER_RUNS;
    };
  }

  private List<Explanation.Change> rows(int[] chosen) {
    int[] chosenPairs =
        Arrays.stream(chosen).map(position -> position / STEPS).distinct().toArray();
    Map<Integer, Tally> earlier = tallies(comparison.comparedBefore(), chosenPairs);
    Map<Integer, Tally> later = tallies(comparison.comparedNow(), chosenPairs);
    ChangeDays days =
        new ChangeDays(
            comparison, Arrays.copyOf(chosenPairs, Math.min(chosenPairs.length, MAX_DATED_ROWS)));
    Sentences sentences = new Sentences(comparison.now().reading().settings().formats());
    List<Explanation.Change> rows = new ArrayList<>();
    for (int position : chosen) {
      int pair = position / STEPS;
      BigInteger from = requireNonNull(earlier.get(pair)).units();
      BigInteger to = requireNonNull(later.get(pair)).units();
      Profile profile = cube.profile(profileOfPair[pair]);
      String fingerprint = profile.query() == null ? null : profile.query().fingerprint();
      List<BigInteger> costs = costsAfterEachStep(pair, from, to, fingerprint == null);
      BigDecimal delta =
          pricing
              .money(costs.get(position % STEPS + 1))
              .subtract(pricing.money(costs.get(position % STEPS)));
      Cause cause = cause(pair, position % STEPS, delta.signum() > 0);
      LocalDate firstDay = days.find(pair, cause);
      String name =
          fingerprint == null
              ? null
              : cube.name(Dimension.Kind.FINGERPRINT.dimension(), fingerprint);
      Sentences.Side was =
          new Sentences.Side(before.runs[pair], before.misses[pair], pricing.money(from));
      Sentences.Side is = new Sentences.Side(now.runs[pair], now.misses[pair], pricing.money(to));
      rows.add(
          new Explanation.Change(
              fingerprint,
              name,
              profile.user(),
              cause,
              delta,
              firstDay,
              sentences.write(cause, name, profile.user(), was, is, firstDay)));
    }
    return rows;
  }

  /** The exact form of the steps by which {@link #split} ranks. */
  private List<BigInteger> costsAfterEachStep(
      int pair, BigInteger from, BigInteger to, boolean noText) {
    if (before.runs[pair] == 0 || now.runs[pair] == 0 || noText) {
      return List.of(from, to, to, to);
    }
    BigInteger afterCache =
        before.misses[pair] == 0 ? to : scale(from, now.misses[pair], before.misses[pair]);
    return List.of(from, scale(from, now.runs[pair], before.runs[pair]), afterCache, to);
  }

  private static BigInteger scale(BigInteger units, long times, long over) {
    return units.multiply(BigInteger.valueOf(times)).divide(BigInteger.valueOf(over));
  }

  private Map<Integer, Tally> tallies(Selection selection, int[] chosenPairs) {
    Map<Integer, Tally> tallies = new HashMap<>();
    BitSet wanted = new BitSet();
    for (int pair : chosenPairs) {
      tallies.put(pair, new Tally());
      wanted.set(pair);
    }
    selection
        .byProfile()
        .forEach(
            (profile, jobs, bytes, slotMs) -> {
              if (wanted.get(pairs.of(profile))) {
                requireNonNull(tallies.get(pairs.of(profile)))
                    .add(cube.billing(profile), jobs, bytes, slotMs);
              }
            });
    return tallies;
  }

  private static Explanation.Change remainder(BigDecimal delta, String sentence) {
    return new Explanation.Change(null, null, null, Cause.OTHER, delta, null, sentence);
  }
}
