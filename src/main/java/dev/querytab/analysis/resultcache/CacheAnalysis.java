package dev.querytab.analysis.resultcache;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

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
    this.withHistory =
        filter.during(
            new Period(
                period.from().minusDays(CacheMisses.LOOKBACK_DAYS), period.to(), period.zone()));
    this.history = session.selectWithCacheMisses(withHistory);
    this.selects = new SelectJobs(session, history, filter, withHistory.period());
  }

  /** Null without any successful SELECT, or where the hits cannot be traced. */
  public static @Nullable Double hitRate(ReadSession session, Filter filter) {
    if (!SelectJobs.needsTracing(filter)) {
      return hitRate(session.select(filter));
    }
    CacheAnalysis analysis = new CacheAnalysis(session, filter);
    Sums all = analysis.all();
    return all.queries == 0 || !analysis.selects.hitsKnown()
        ? null
        : (double) all.hits / all.queries;
  }

  /** Much quicker than the whole report. Null without any successful SELECT. */
  private static @Nullable Double hitRate(Usage usage) {
    long queries = usage.count(group -> group.billing().couldHit());
    return queries == 0
        ? null
        : (double) usage.count(group -> group.billing().couldHit() && group.billing().cacheHit())
            / queries;
  }

  private Sums all() {
    Sums all = new Sums();
    selects.forEach(all::add);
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
    @Nullable Sums[] records = new Sums[keys.size()];
    Arrays.stream(chosen).forEach(code -> records[code] = new Sums());
    selects.forEach(
        sums -> {
          Sums record = records[keys.indexOf(sums)];
          if (record != null) {
            record.add(sums);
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
        history.name(dimension, key),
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
          Totals totals = tally.totals(session.pricing());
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
    Grouping queries = history.grouping(Dimension.Kind.FINGERPRINT.dimension());
    long[] hits = new long[queries.size()];
    selects.forEach(
        sums -> hits[queries.indexOf(sums)] += sums.billing().cacheHit() ? sums.jobs() : 0);
    @Nullable CostAccumulator[] runs = new CostAccumulator[queries.size()];
    session
        .selectLike(history, SelectJobs.onItsTables(filter, withHistory.period()))
        .groups()
        .forEach(
            sums -> {
              BillingClass billing = sums.billing();
              int query = queries.indexOf(sums);
              if (hits[query] > 0
                  && queries.value(query) != null
                  && billing.couldHit()
                  && !billing.cacheHit()
                  && !billing.unpriced()) {
                CostAccumulator tally = requireNonNullElseGet(runs[query], CostAccumulator::new);
                tally.add(sums);
                runs[query] = tally;
              }
            });
    BigInteger units = BigInteger.ZERO;
    long unvalued = 0;
    for (int query = 0; query < hits.length; query++) {
      CostAccumulator tally = runs[query];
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
    return new HitValue(session.pricing().money(units), unvalued);
  }
}
