package dev.querytab.analysis.resultcache;

import dev.querytab.analysis.usage.Cube;
import dev.querytab.analysis.usage.DimensionIndex;
import dev.querytab.analysis.usage.GroupSums;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * The successful SELECTs of a filter. BigQuery names no tables for a hit, so it passes a condition
 * on tables if the misses of its query do.
 */
final class SelectJobs {
  private static final Dimension QUERY = Dimension.Kind.FINGERPRINT.dimension();

  private final Cube cube;
  private final DimensionIndex queries;
  private final boolean needsTracing;
  private final List<GroupSums> parts;
  private final long untracedHits;
  private final boolean mostHitsTraced;

  /** The history takes in the filter's period, and the misses whose results it may have used. */
  SelectJobs(ReadSession session, Cube cube, Filter filter, Period history) {
    this.cube = cube;
    this.queries = cube.keys(QUERY);
    this.needsTracing = needsTracing(filter);
    GroupSums passing = selects(session, filter);
    IntPredicate traced;
    if (filter.conditions().stream().anyMatch(SelectJobs::isOnTables)) {
      BitSet wanted = queriesThatMissed(selects(session, onItsTables(filter, history)));
      BitSet known = queriesThatMissed(selects(session, Filter.all(history)));
      parts =
          List.of(
              passing.where(profile -> !isHitWithoutTables(profile)),
              selects(session, without(filter, SelectJobs::isOnTables))
                  .where(
                      profile -> isHitWithoutTables(profile) && wanted.get(queries.of(profile))));
      traced = profile -> !isHitWithoutTables(profile) || known.get(queries.of(profile));
    } else {
      parts = List.of(passing);
      traced = profile -> cube.profile(profile).query() != null;
    }
    GroupSums hits =
        selects(session, without(filter, SelectJobs::needsTracing))
            .where(profile -> cube.billing(profile).cacheHit());
    untracedHits = hits.where(traced.negate()).total().jobs();
    mostHitsTraced = 2 * untracedHits <= hits.total().jobs();
  }

  /** Whether a condition asks what a hit may not say of itself. */
  static boolean needsTracing(Filter filter) {
    return filter.conditions().stream().anyMatch(SelectJobs::needsTracing);
  }

  /** Anyone's jobs on the tables that the filter names, if it names any. */
  static Filter onItsTables(Filter filter, Period period) {
    return new Filter(period, filter.conditions().stream().filter(SelectJobs::isOnTables).toList());
  }

  void forEach(Usage.UsageVisitor visitor) {
    parts.forEach(part -> part.forEach(visitor));
  }

  /** Those that may pass the filter, and are not counted. */
  long untracedHits() {
    return needsTracing ? untracedHits : 0;
  }

  boolean hitsKnown() {
    return mostHitsTraced || !needsTracing;
  }

  boolean hitsKnownBy(Dimension dimension) {
    return dimension.equals(QUERY) ? mostHitsTraced : hitsKnown();
  }

  private GroupSums selects(ReadSession session, Filter filter) {
    return session
        .select(cube, filter)
        .byProfile()
        .where(profile -> cube.billing(profile).couldHit());
  }

  private BitSet queriesThatMissed(GroupSums selects) {
    BitSet missed = new BitSet();
    selects.forEach(
        (profile, jobs, bytes, slotMs, charge) -> {
          if (!cube.billing(profile).cacheHit() && cube.profile(profile).query() != null) {
            missed.set(queries.of(profile));
          }
        });
    return missed;
  }

  private boolean isHitWithoutTables(int number) {
    JobGroup group = cube.profile(number);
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
