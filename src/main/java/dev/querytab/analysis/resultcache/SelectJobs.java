package dev.querytab.analysis.resultcache;

import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
        some -> session.selectLike(loaded, some).where(group -> group.billing().couldHit());
    Usage passing = selects.apply(filter);
    Predicate<JobGroup> traced;
    if (filter.conditions().stream().anyMatch(SelectJobs::isOnTables)) {
      Predicate<JobGroup> wanted = queryMissedIn(selects.apply(onItsTables(filter, history)));
      Predicate<JobGroup> hitWithoutTables = SelectJobs::isHitWithoutTables;
      parts =
          List.of(
              passing.where(hitWithoutTables.negate()),
              selects
                  .apply(without(filter, SelectJobs::isOnTables))
                  .where(hitWithoutTables.and(wanted)));
      traced = hitWithoutTables.negate().or(queryMissedIn(selects.apply(Filter.all(history))));
    } else {
      parts = List.of(passing);
      traced = group -> group.query() != null;
    }
    Usage hits =
        selects
            .apply(without(filter, SelectJobs::needsTracing))
            .where(group -> group.billing().cacheHit());
    untracedHits = hits.where(traced.negate()).total().jobs();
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

  private static Predicate<JobGroup> queryMissedIn(Usage selects) {
    Set<String> missed = new HashSet<>();
    for (JobSums sums : selects.groups()) {
      if (!sums.billing().cacheHit() && sums.group().query() != null) {
        missed.add(sums.group().query().fingerprint());
      }
    }
    return group -> group.query() != null && missed.contains(group.query().fingerprint());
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
