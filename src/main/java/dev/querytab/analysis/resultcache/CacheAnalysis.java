package dev.querytab.analysis.resultcache;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.querytab.analysis.resultcache.CacheReport.Misses;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.CacheMisses;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Grouping;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.TopN;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Result-cache hits and misses among the successful SELECTs of a filter. */
public final class CacheAnalysis {
  private static final String UNCHECKED = "UNCHECKED";

  /** The SELECTs of one user or one query, or all of them. */
  private static final class Counts {
    final Map<CacheMissReason, CostAccumulator> misses = new EnumMap<>(CacheMissReason.class);
    final Map<CacheMissReason, Set<String>> culprits = new EnumMap<>(CacheMissReason.class);
    long queries;
    long hits;
    long unchecked;

    void add(JobSums sums) {
      JobGroup group = sums.group();
      long jobs = sums.jobs();
      queries += jobs;
      hits += group.billing().cacheHit() ? jobs : 0;
      if (UNCHECKED.equals(group.cacheMiss())) {
        unchecked += jobs;
      } else if (group.cacheMiss() != null) {
        CacheMissReason reason = CacheMissReason.valueOf(group.cacheMiss());
        misses.computeIfAbsent(reason, key -> new CostAccumulator()).add(sums);
        if (reason != CacheMissReason.DESTINATION_TABLE
            && group.query() != null
            && group.query().cacheCulprit() != null) {
          culprits
              .computeIfAbsent(reason, key -> new HashSet<>())
              .add(group.query().cacheCulprit());
        }
      }
    }
  }

  private final ReadSession session;
  private final Filter filter;
  private final Filter withHistory;
  private final Usage history;
  private final SelectJobs selects;

  public CacheAnalysis(ReadSession session, Filter filter) {
    this.session = session;
    this.filter = filter;
    Period period = filter.period();
    LocalDate earliest = period.from().minusDays(CacheMisses.LOOKBACK_DAYS);
    this.withHistory = filter.during(new Period(earliest, period.to(), period.zone()));
    this.history = session.selectWithCacheMisses(withHistory);
    this.selects = new SelectJobs(session, history, filter, withHistory.period());
  }

  /** Null without any successful SELECT, or where the hits cannot be traced. */
  public static @Nullable Double hitRate(ReadSession session, Filter filter) {
    if (SelectJobs.needsTracing(filter)) {
      CacheAnalysis analysis = new CacheAnalysis(session, filter);
      Counts all = analysis.all();
      return analysis.selects.hitsKnown() ? rate(all.hits, all.queries) : null;
    }
    // Much quicker, since it needs no reasons for the misses.
    Usage usage = session.select(filter);
    long hits = usage.count(group -> group.billing().couldHit() && group.billing().cacheHit());
    return rate(hits, usage.count(group -> group.billing().couldHit()));
  }

  private static @Nullable Double rate(long hits, long queries) {
    return queries == 0 ? null : (double) hits / queries;
  }

  private Counts all() {
    Counts all = new Counts();
    selects.forEach(all::add);
    return all;
  }

  /** Costliest first. */
  public List<Misses> misses() {
    return misses(all());
  }

  public CacheReport report() {
    Counts all = all();
    List<Misses> misses = misses(all);
    long repeated = misses.stream().mapToLong(Misses::jobs).sum();
    long firstRuns = all.queries - all.hits - all.unchecked - repeated;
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
    Grouping keys = history.grouping(dimension);
    double[] rank = new double[keys.size()];
    selects.forEach(
        sums -> {
          String miss = sums.group().cacheMiss();
          rank[keys.indexOf(sums)] +=
              sums.jobs() * TopN.PRESENT
                  + (miss == null || miss.equals(UNCHECKED) ? 0 : sums.roughCost());
        });
    int[] chosen = TopN.largest(rank, limit);
    @Nullable Counts[] countsByKey = new Counts[keys.size()];
    Arrays.stream(chosen).forEach(code -> countsByKey[code] = new Counts());
    selects.forEach(
        sums -> {
          Counts counts = countsByKey[keys.indexOf(sums)];
          if (counts != null) {
            counts.add(sums);
          }
        });
    return Arrays.stream(chosen)
        .mapToObj(code -> line(dimension, keys.value(code), requireNonNull(countsByKey[code])))
        .toList();
  }

  private CacheReport.Line line(Dimension dimension, @Nullable String key, Counts counts) {
    List<Misses> misses = misses(counts);
    BigDecimal cost =
        misses.isEmpty() && counts.unchecked == 0
            ? BigDecimal.ZERO
            : Amounts.sumOrNull(misses, Misses::cost);
    Misses main = misses.isEmpty() ? null : misses.get(0);
    return new CacheReport.Line(
        key,
        history.name(dimension, key),
        counts.queries,
        counts.hits,
        selects.hitsKnownBy(dimension) ? (double) counts.hits / counts.queries : null,
        misses.stream().mapToLong(Misses::jobs).sum(),
        cost,
        main == null ? null : main.reason(),
        main == null ? null : main.culprit());
  }

  private List<Misses> misses(Counts counts) {
    List<Misses> misses = new ArrayList<>();
    counts.misses.forEach(
        (reason, cost) -> {
          Totals totals = cost.totals(session.pricing());
          Set<String> culprits = counts.culprits.getOrDefault(reason, Set.of());
          String culprit = culprits.size() == 1 ? culprits.iterator().next() : null;
          misses.add(
              new Misses(reason, totals.jobs(), totals.cost(), totals.unpricedJobs(), culprit));
        });
    misses.sort(
        Comparator.comparing(
                Misses::cost, Comparator.nullsFirst(Comparator.<BigDecimal>naturalOrder()))
            .thenComparingLong(Misses::jobs)
            .reversed());
    return misses;
  }

  private record HitValue(BigDecimal saved, long unvalued) {}

  /**
   * Values a hit at the mean cost of its query's misses, by any account, in the period or just
   * before. Under a filter on tables, only their share of that cost counts.
   */
  private HitValue valueHits() {
    Grouping queries = history.grouping(Dimension.Kind.FINGERPRINT.dimension());
    long[] hits = new long[queries.size()];
    selects.forEach(
        sums -> hits[queries.indexOf(sums)] += sums.billing().cacheHit() ? sums.jobs() : 0);
    @Nullable CostAccumulator[] runs = new CostAccumulator[queries.size()];
    Filter anyone = SelectJobs.onItsTables(filter, withHistory.period());
    for (JobSums sums : session.selectLike(history, anyone).groups()) {
      BillingClass billing = sums.billing();
      int query = queries.indexOf(sums);
      boolean pricedMiss = billing.couldHit() && !billing.cacheHit() && !billing.unpriced();
      if (pricedMiss && hits[query] > 0 && queries.value(query) != null) {
        CostAccumulator cost = requireNonNullElseGet(runs[query], CostAccumulator::new);
        cost.add(sums);
        runs[query] = cost;
      }
    }
    BigInteger units = BigInteger.ZERO;
    long unvalued = 0;
    for (int query = 0; query < hits.length; query++) {
      CostAccumulator cost = runs[query];
      if (cost == null) {
        unvalued += hits[query];
      } else {
        BigInteger scaled = cost.units().multiply(BigInteger.valueOf(hits[query]));
        units = units.add(scaled.divide(BigInteger.valueOf(cost.jobs())));
      }
    }
    return new HitValue(session.pricing().money(units), unvalued);
  }
}
