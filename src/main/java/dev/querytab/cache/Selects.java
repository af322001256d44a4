package dev.querytab.cache;

import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Keys;
import dev.querytab.usage.Profile;
import dev.querytab.usage.ProfileSums;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Selection;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * The successful SELECTs of a filter. BigQuery names no tables for a hit, so it passes a condition
 * on tables if the misses of its query do.
 */
final class Selects {
  private static final Dimension QUERY = Dimension.Kind.FINGERPRINT.dimension();

  private final Cube cube;
  private final Keys queries;
  private final boolean needsTracing;
  private final List<ProfileSums> parts;
  private final long untracedHits;
  private final boolean mostHitsTraced;

  /** The history takes in the filter's period, and the misses whose results it may have used. */
  Selects(Reading reading, Cube cube, Filter filter, Period history) {
    this.cube = cube;
    this.queries = cube.keys(QUERY);
    this.needsTracing = needsTracing(filter);
    ProfileSums passing = selects(reading, filter);
    IntPredicate traced;
    if (filter.conditions().stream().anyMatch(Selects::isOnTables)) {
      BitSet wanted = queriesThatMissed(selects(reading, onItsTables(filter, history)));
      BitSet known = queriesThatMissed(selects(reading, Filter.all(history)));
      parts =
          List.of(
              passing.where(profile -> !isHitWithoutTables(profile)),
              selects(reading, without(filter, Selects::isOnTables))
                  .where(
                      profile -> isHitWithoutTables(profile) && wanted.get(queries.of(profile))));
      traced = profile -> !isHitWithoutTables(profile) || known.get(queries.of(profile));
    } else {
      parts = List.of(passing);
      traced = profile -> cube.profile(profile).query() != null;
    }
    ProfileSums hits =
        selects(reading, without(filter, Selects::needsTracing))
            .where(profile -> cube.billing(profile).cacheHit());
    untracedHits = hits.where(traced.negate()).total().jobs();
    mostHitsTraced = 2 * untracedHits <= hits.total().jobs();
  }

  /** Whether a condition asks what a hit may not say of itself. */
  static boolean needsTracing(Filter filter) {
    return filter.conditions().stream().anyMatch(Selects::needsTracing);
  }

  /** Anyone's jobs on the tables that the filter names, if it names any. */
  static Filter onItsTables(Filter filter, Period period) {
    return new Filter(period, filter.conditions().stream().filter(Selects::isOnTables).toList());
  }

  void forEach(Selection.UsageVisitor visitor) {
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

  private ProfileSums selects(Reading reading, Filter filter) {
    return reading
        .select(cube, filter)
        .byProfile()
        .where(profile -> cube.billing(profile).couldHit());
  }

  private BitSet queriesThatMissed(ProfileSums selects) {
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
    Profile profile = cube.profile(number);
    return profile.billing().cacheHit()
        && (profile.tablesRead() == null || profile.tablesRead().isEmpty());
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
