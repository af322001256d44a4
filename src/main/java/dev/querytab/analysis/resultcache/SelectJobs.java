package dev.querytab.analysis.resultcache;

import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.Grouping;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The successful SELECTs of a filter. BigQuery names no tables for a cache hit, so a hit is traced
 * through its query: it passes a condition on tables if that query's misses do.
 */
final class SelectJobs {
  private static final Dimension QUERY = Dimension.Kind.FINGERPRINT.dimension();

  private final boolean needsTracing;
  private final List<Usage> parts;
  private final long untracedHits;
  private final boolean mostHitsTraced;

  /** The history is the filter's period, and the days before whose results may still be cached. */
  SelectJobs(ReadSession session, Usage loaded, Filter filter, Period history) {
    this.needsTracing = needsTracing(filter);
    Function<Filter, Usage> selects =
        some -> session.selectLike(loaded, some).whereBilling(BillingClass::couldHit);
    Usage passing = selects.apply(filter);
    Usage hits =
        selects
            .apply(without(filter, SelectJobs::needsTracing))
            .whereBilling(BillingClass::cacheHit);
    Usage untraced;
    if (filter.conditions().stream().anyMatch(SelectJobs::isOnTables)) {
      Grouping queries = loaded.grouping(QUERY);
      BitSet wanted = queriesThatMissed(selects.apply(onItsTables(filter, history)), queries);
      BitSet known = queriesThatMissed(selects.apply(Filter.all(history)), queries);
      parts =
          List.of(
              passing.where(group -> !isHitWithoutTables(group)),
              selects
                  .apply(without(filter, SelectJobs::isOnTables))
                  .where(queries, wanted::get)
                  .where(SelectJobs::isHitWithoutTables));
      untraced =
          hits.where(queries, query -> !known.get(query)).where(SelectJobs::isHitWithoutTables);
    } else {
      parts = List.of(passing);
      untraced = hits.where(QUERY, null);
    }
    untracedHits = untraced.total().jobs();
    mostHitsTraced = 2 * untracedHits <= hits.total().jobs();
  }

  /** Whether a condition is on the tables or the query, which a hit may not report. */
  static boolean needsTracing(Filter filter) {
    return filter.conditions().stream().anyMatch(SelectJobs::needsTracing);
  }

  /** Anyone's jobs on the tables that the filter names, if it names any. */
  static Filter onItsTables(Filter filter, Period period) {
    return new Filter(period, filter.conditions().stream().filter(SelectJobs::isOnTables).toList());
  }

  void forEach(Consumer<JobSums> visitor) {
    parts.forEach(part -> part.groups().forEach(visitor));
  }

  /** The hits that may pass the filter, and are not counted. */
  long untracedHits() {
    return needsTracing ? untracedHits : 0;
  }

  boolean hitsKnown() {
    return mostHitsTraced || !needsTracing;
  }

  boolean hitsKnownBy(Dimension dimension) {
    return dimension.equals(QUERY) ? mostHitsTraced : hitsKnown();
  }

  private static BitSet queriesThatMissed(Usage selects, Grouping queries) {
    BitSet missed = new BitSet();
    for (JobSums sums : selects.groups()) {
      if (!sums.billing().cacheHit() && queries.value(queries.indexOf(sums)) != null) {
        missed.set(queries.indexOf(sums));
      }
    }
    return missed;
  }

  private static boolean isHitWithoutTables(JobGroup group) {
    return group.billing().cacheHit()
        && (group.tablesRead() == null || group.tablesRead().isEmpty());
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
