package dev.querytab.analysis.resultcache;

import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The successful SELECTs of a filter. BigQuery names no tables for a cache hit, so a hit is traced
 * through its query: it passes a condition on tables if that query's misses do.
 */
final class SelectJobs {
  private static final Dimension QUERY = Dimension.Kind.FINGERPRINT.dimension();

  private final ReadSession session;
  private final boolean needsTracing;
  private final List<Usage> parts;
  private final Usage hits;
  private final Usage untraced;

  /** The history is the filter's period, and the days before whose results may still be cached. */
  SelectJobs(ReadSession session, Filter filter, Period history) {
    this.session = session;
    this.needsTracing = needsTracing(filter);
    Usage passing = selects(filter);
    hits = selects(without(filter, SelectJobs::needsTracing)).whereBilling(BillingClass::cacheHit);
    if (filter.conditions().stream().anyMatch(SelectJobs::isOnTables)) {
      String hitWithoutTables =
          session.sql().isKind(kind -> kind.billing().cacheHit()) + " AND tables_hash IS NULL";
      parts =
          List.of(
              passing.whereNot(hitWithoutTables),
              selects(without(filter, SelectJobs::isOnTables))
                  .where(queryMissed(onItsTables(filter, history)))
                  .where(hitWithoutTables));
      untraced = hits.whereNot(queryMissed(Filter.all(history))).where(hitWithoutTables);
    } else {
      parts = List.of(passing);
      untraced = hits.where(QUERY, null);
    }
  }

  /** Whether a condition is on the tables or the query, which a hit may not report. */
  static boolean needsTracing(Filter filter) {
    return filter.conditions().stream().anyMatch(SelectJobs::needsTracing);
  }

  /** Anyone's jobs on the tables that the filter names, if it names any. */
  static Filter onItsTables(Filter filter, Period period) {
    return new Filter(period, filter.conditions().stream().filter(SelectJobs::isOnTables).toList());
  }

  /** No job is in two of them. */
  List<Usage> parts() {
    return parts;
  }

  /** All the parts as one relation. */
  String sql() {
    return parts.stream()
        .map(Usage::sql)
        .collect(Collectors.joining(" UNION ALL BY NAME ", "(", ")"));
  }

  long count(Predicate<BillingClass> test) {
    return parts.stream().mapToLong(part -> part.count(kind -> test.test(kind.billing()))).sum();
  }

  /** The hits that may pass the filter, and are not counted. */
  long untracedHits() {
    return needsTracing ? untraced.total().jobs() : 0;
  }

  boolean hitsKnown() {
    return !needsTracing || mostHitsTraced();
  }

  boolean hitsKnownBy(Dimension dimension) {
    return dimension.equals(QUERY) ? mostHitsTraced() : hitsKnown();
  }

  private boolean mostHitsTraced() {
    return 2 * untraced.total().jobs() <= hits.total().jobs();
  }

  private Usage selects(Filter filter) {
    return session.select(filter).whereBilling(BillingClass::couldHit);
  }

  /** Whether a job's query has a miss that passes the filter. A one-off has no hit to trace. */
  private String queryMissed(Filter filter) {
    Usage misses = selects(filter).whereBilling(billing -> !billing.cacheHit());
    return "fingerprint IN (SELECT fingerprint FROM " + misses.sql() + " WHERE NOT one_off)";
  }

  private static Filter without(Filter filter, Predicate<Condition> unwanted) {
    return new Filter(
        filter.period(), filter.conditions().stream().filter(unwanted.negate()).toList());
  }

  private static boolean isOnTables(Condition condition) {
    return condition.dimension().splitsJobs();
  }

  private static boolean needsTracing(Condition condition) {
    return isOnTables(condition) || condition.dimension().equals(QUERY);
  }
}
