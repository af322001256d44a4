package dev.querytab.cache;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.CacheMisses;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Keys;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Ranking;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Selection;
import dev.querytab.usage.Tally;
import dev.querytab.usage.Totals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The cache's record for the successful SELECTs of a filter. */
public final class CacheAnalysis {
  private static final String UNCHECKED = "UNCHECKED";

  /** The SELECTs of one user or one query, or all of them. */
  private static final class Sums {
    final Map<MissReason, Tally> misses = new EnumMap<>(MissReason.class);
    final Map<MissReason, Set<String>> culprits = new EnumMap<>(MissReason.class);
    long queries;
    long hits;
    long unchecked;

    void add(Profile profile, long jobs, long bytes, long slotMs, long charge) {
      queries += jobs;
      hits += profile.billing().cacheHit() ? jobs : 0;
      if (UNCHECKED.equals(profile.cacheMiss())) {
        unchecked += jobs;
      } else if (profile.cacheMiss() != null) {
        MissReason reason = MissReason.valueOf(profile.cacheMiss());
        misses
            .computeIfAbsent(reason, key -> new Tally())
            .add(profile.billing(), jobs, bytes, slotMs, charge);
        if (reason != MissReason.DESTINATION_TABLE
            && profile.query() != null
            && profile.query().cacheCulprit() != null) {
          culprits
              .computeIfAbsent(reason, key -> new HashSet<>())
              .add(profile.query().cacheCulprit());
        }
      }
    }
  }

  private final Reading reading;
  private final Filter filter;
  private final Filter withHistory;
  private final Cube cube;
  private final Selects selects;

  public CacheAnalysis(Reading reading, Filter filter) {
    this.reading = reading;
    this.filter = filter;
    Period period = filter.period();
    this.withHistory =
        filter.during(
            new Period(
                period.from().minusDays(CacheMisses.LOOKBACK_DAYS), period.to(), period.zone()));
    this.cube = reading.cube(withHistory, true);
    this.selects = new Selects(reading, cube, filter, withHistory.period());
  }

  /** Null without any successful SELECT, or where the hits cannot be traced. */
  public static @Nullable Double hitRate(Reading reading, Filter filter) {
    if (!Selects.needsTracing(filter)) {
      return hitRate(reading.select(filter));
    }
    CacheAnalysis analysis = new CacheAnalysis(reading, filter);
    Sums all = analysis.all();
    return all.queries == 0 || !analysis.selects.hitsKnown()
        ? null
        : (double) all.hits / all.queries;
  }

  /** Much quicker than the whole report. Null without any successful SELECT. */
  private static @Nullable Double hitRate(Selection selection) {
    long queries = selection.count(profile -> profile.billing().couldHit());
    return queries == 0
        ? null
        : (double)
                selection.count(
                    profile -> profile.billing().couldHit() && profile.billing().cacheHit())
            / queries;
  }

  private Sums all() {
    Sums all = new Sums();
    selects.forEach(
        (profile, jobs, bytes, slotMs, charge) ->
            all.add(cube.profile(profile), jobs, bytes, slotMs, charge));
    return all;
  }

  /** Costliest first. */
  public List<CacheReport.Misses> misses() {
    return misses(all());
  }

  public CacheReport report() {
    Sums all = all();
    List<CacheReport.Misses> misses = misses(all);
    long firstRuns =
        all.queries
            - all.hits
            - all.unchecked
            - misses.stream().mapToLong(CacheReport.Misses::jobs).sum();
    HitValue value = valueHits();
    BigDecimal saved =
        all.queries == 0 || !selects.hitsKnown() || (all.hits > 0 && value.unvalued() == all.hits)
            ? null
            : value.saved();
    return new CacheReport(
        all.queries,
        all.hits,
        saved,
        value.unvalued(),
        misses,
        firstRuns,
        all.unchecked,
        selects.hitsKnown(),
        selects.untracedHits());
  }

  /** By user or by fingerprint, with the costliest repeated misses first. */
  public List<CacheReport.Line> by(Dimension dimension, int limit) {
    Keys keys = cube.keys(dimension);
    double[] rank = new double[keys.size()];
    selects.forEach(
        (profile, jobs, bytes, slotMs, charge) -> {
          String miss = cube.profile(profile).cacheMiss();
          rank[keys.of(profile)] +=
              jobs * Ranking.PRESENT
                  + (miss == null || miss.equals(UNCHECKED)
                      ? 0
                      : cube.billing(profile).roughCost(bytes, slotMs, charge));
        });
    int[] chosen = Ranking.largest(rank, limit);
    @Nullable Sums[] records = new Sums[keys.size()];
    Arrays.stream(chosen).forEach(code -> records[code] = new Sums());
    selects.forEach(
        (profile, jobs, bytes, slotMs, charge) -> {
          Sums record = records[keys.of(profile)];
          if (record != null) {
            record.add(cube.profile(profile), jobs, bytes, slotMs, charge);
          }
        });
    return Arrays.stream(chosen)
        .mapToObj(code -> line(dimension, keys.value(code), requireNonNull(records[code])))
        .toList();
  }

  private CacheReport.Line line(Dimension dimension, @Nullable String key, Sums record) {
    List<CacheReport.Misses> misses = misses(record);
    BigDecimal cost =
        misses.isEmpty() && record.unchecked == 0
            ? BigDecimal.ZERO
            : misses.stream()
                .map(CacheReport.Misses::cost)
                .filter(Objects::nonNull)
                .reduce(BigDecimal::add)
                .orElse(null);
    CacheReport.Misses main = misses.isEmpty() ? null : misses.get(0);
    return new CacheReport.Line(
        key,
        cube.name(dimension, key),
        record.queries,
        record.hits,
        selects.hitsKnownBy(dimension) ? (double) record.hits / record.queries : null,
        misses.stream().mapToLong(CacheReport.Misses::jobs).sum(),
        cost,
        main == null ? null : main.reason(),
        main == null ? null : main.culprit());
  }

  private List<CacheReport.Misses> misses(Sums record) {
    List<CacheReport.Misses> misses = new ArrayList<>();
    record.misses.forEach(
        (reason, tally) -> {
          Totals totals = tally.totals(reading.pricing());
          Set<String> culprits = record.culprits.getOrDefault(reason, Set.of());
          misses.add(
              new CacheReport.Misses(
                  reason,
                  totals.jobs(),
                  totals.cost(),
                  totals.unpricedJobs(),
                  culprits.size() == 1 ? culprits.iterator().next() : null));
        });
    misses.sort(
        Comparator.comparing(
                CacheReport.Misses::cost,
                Comparator.nullsFirst(Comparator.<BigDecimal>naturalOrder()))
            .thenComparingLong(CacheReport.Misses::jobs)
            .reversed());
    return misses;
  }

  private record HitValue(BigDecimal saved, long unvalued) {}

  /**
   * A hit is valued at the mean cost of its query's misses, anyone's, in the period or just before.
   * Under a filter on tables it is their share of that.
   */
  private HitValue valueHits() {
    Keys queries = cube.keys(Dimension.Kind.FINGERPRINT.dimension());
    long[] hits = new long[queries.size()];
    selects.forEach(
        (profile, jobs, bytes, slotMs, charge) ->
            hits[queries.of(profile)] += cube.billing(profile).cacheHit() ? jobs : 0);
    @Nullable Tally[] runs = new Tally[queries.size()];
    reading
        .select(cube, Selects.onItsTables(filter, withHistory.period()))
        .byProfile()
        .forEach(
            (profile, jobs, bytes, slotMs, charge) -> {
              BillingClass billing = cube.billing(profile);
              int query = queries.of(profile);
              if (hits[query] > 0
                  && queries.value(query) != null
                  && billing.couldHit()
                  && !billing.cacheHit()
                  && !billing.unpriced()) {
                Tally tally = requireNonNullElseGet(runs[query], Tally::new);
                tally.add(billing, jobs, bytes, slotMs, charge);
                runs[query] = tally;
              }
            });
    BigInteger units = BigInteger.ZERO;
    long unvalued = 0;
    for (int query = 0; query < hits.length; query++) {
      Tally tally = runs[query];
      if (tally == null) {
        unvalued += hits[query];
      } else {
        units =
            units.add(
                tally
                    .units()
                    .multiply(BigInteger.valueOf(hits[query]))
                    .divide(BigInteger.valueOf(tally.jobs())));
      }
    }
    return new HitValue(reading.pricing().money(units), unvalued);
  }
}
