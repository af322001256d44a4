package dev.querytab.analysis.resultcache;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.resultcache.CacheReport.Misses;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.usage.Amount;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.PagedList;
import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Result-cache hits and misses among the successful SELECTs of a filter. */
public final class CacheAnalysis {
  private static final String UNCHECKED = "UNCHECKED";
  private static final Key<String> MISS = Key.text("cache_miss");
  private static final Key<String> CULPRIT = Key.text("cache_culprit");

  /** The SELECTs of one user or one query, or all of them. */
  private static final class Counts {
    final Map<CacheMissReason, CostAccumulator> misses = new EnumMap<>(CacheMissReason.class);
    final Map<CacheMissReason, Set<String>> culprits = new EnumMap<>(CacheMissReason.class);
    long queries;
    long hits;
    long unchecked;

    void add(Key.Values cell, JobSums sums) {
      long jobs = sums.jobs();
      String miss = cell.orNull(MISS);
      String culprit = cell.orNull(CULPRIT);
      queries += jobs;
      hits += sums.billing().cacheHit() ? jobs : 0;
      if (UNCHECKED.equals(miss)) {
        unchecked += jobs;
      } else if (miss != null) {
        CacheMissReason reason = CacheMissReason.valueOf(miss);
        misses.computeIfAbsent(reason, key -> new CostAccumulator()).add(sums);
        if (reason != CacheMissReason.DESTINATION_TABLE && culprit != null) {
          Set<String> known = culprits.computeIfAbsent(reason, key -> new HashSet<>());
          // A second is enough to tell that there is no single one.
          if (known.size() < 2) {
            known.add(culprit);
          }
        }
      }
    }
  }

  private final ReadSession session;
  private final Filter filter;
  private final Period history;
  private final SelectJobs selects;

  public CacheAnalysis(ReadSession session, Filter filter) {
    this.session = session;
    this.filter = filter;
    Period period = filter.period();
    LocalDate earliest = period.from().minusDays(Usage.CACHE_LOOKBACK_DAYS);
    this.history = new Period(earliest, period.to(), period.zone());
    this.selects = new SelectJobs(session, filter, history);
  }

  /** Null without any successful SELECT, or where the hits cannot be traced. */
  public static @Nullable Double hitRate(ReadSession session, Filter filter) {
    SelectJobs selects = new CacheAnalysis(session, filter).selects;
    long queries = selects.count(billing -> true);
    return queries == 0 || !selects.hitsKnown()
        ? null
        : (double) selects.count(BillingClass::cacheHit) / queries;
  }

  private Counts all() {
    Counts all = new Counts();
    selects.parts().forEach(part -> part.forEachCell(all::add, MISS, CULPRIT));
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
    Key<String> key = session.select(filter).key(dimension);
    // The count ranks those without repeated misses, below any real cost.
    String measure =
        "coalesce(sum(cost) FILTER (cache_miss != 'UNCHECKED'), 0) + sum(jobs) * 1e-200";
    return PagedList.mapPages(
        Amount.largest(session, selects.sql(), measure, limit, key),
        page ->
            lines(dimension, key, page.stream().map(each -> each.values().orNull(key)).toList()));
  }

  private List<CacheReport.Line> lines(
      Dimension dimension, Key<String> key, List<@Nullable String> values) {
    Map<@Nullable String, Counts> counts = new HashMap<>();
    values.forEach(value -> counts.put(value, new Counts()));
    for (Usage part : selects.parts()) {
      part.whereAny(dimension, values)
          .forEachCell(
              (cell, sums) -> requireNonNull(counts.get(cell.orNull(key))).add(cell, sums),
              key,
              MISS,
              CULPRIT);
    }
    session.names().lookUp(dimension, values);
    return values.stream()
        .map(value -> line(dimension, value, requireNonNull(counts.get(value))))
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
        session.names().of(dimension, key),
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
    Usage misses =
        session
            .select(SelectJobs.onItsTables(filter, history))
            .whereBilling(
                billing -> billing.couldHit() && !billing.cacheHit() && !billing.unpriced());
    HitValuer valuer = new HitValuer();
    session.forEachRow(
        Sql.filled(
            "analysis/resultcache/hits-and-misses",
            Map.of(
                "<selects>", selects.sql(),
                "<is_hit>", session.sql().isKind(kind -> kind.billing().cacheHit()),
                "<misses>", misses.sql(),
                "<sums>", JobSums.COLUMNS)),
        row -> valuer.add(row.number(0), row.number(1), session.sums(row, 2)));
    valuer.endQuery();
    return new HitValue(
        session.pricing().money(valuer.units),
        selects.count(BillingClass::cacheHit) - valuer.valued);
  }

  /** Takes the misses of the queries that have hits, a query at a time. */
  private static final class HitValuer {
    BigInteger units = BigInteger.ZERO;
    long valued;
    private long query;
    private long hits;
    private CostAccumulator misses = new CostAccumulator();

    void add(long fingerprint, long itsHits, JobSums some) {
      if (fingerprint != query) {
        endQuery();
      }
      query = fingerprint;
      hits = itsHits;
      misses.add(some);
    }

    void endQuery() {
      if (misses.jobs() > 0) {
        BigInteger scaled = misses.units().multiply(BigInteger.valueOf(hits));
        units = units.add(scaled.divide(BigInteger.valueOf(misses.jobs())));
        valued += hits;
      }
      misses = new CostAccumulator();
    }
  }
}
