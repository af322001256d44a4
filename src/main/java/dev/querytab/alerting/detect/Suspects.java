package dev.querytab.alerting.detect;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.Amount;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The few queries, accounts and projects that spent enough lately to be an anomaly. Only their jobs
 * are looked at apart, so a check does not grow with the number of queries.
 */
final class Suspects {
  /**
   * The least that an anomaly costs.
   *
   * @param job for an expensive job, or an account's or project's unusual day
   * @param month for a recurring query, at its rate
   */
  record Floors(double job, double month) {}

  /**
   * Some jobs of one quarter-hour. Only a followed value has all its jobs among these; another may
   * be left null.
   */
  record Spent(
      @Nullable String query,
      @Nullable String user,
      @Nullable String project,
      Set<Kind> followed,
      long jobs,
      double cost) {
    Spent plus(Spent other) {
      return new Spent(query, user, project, followed, jobs + other.jobs, cost + other.cost);
    }

    @Nullable String value(Kind kind) {
      return kind == Kind.FINGERPRINT ? query : kind == Kind.USER ? user : project;
    }
  }

  /** Rough costs from SQL may fall just short of the same costs summed here. */
  private static final double SLACK = 0.999;

  private final ReadSession session;
  private final Floors floors;
  private final String isQuery;
  private final String isUser;
  private final String isProject;

  Suspects(ReadSession session, Usage usage, TimeBuckets days, int firstDay, Floors floors) {
    this.session = session;
    this.floors = new Floors(SLACK * floors.job, SLACK * floors.month);
    Usage recent =
        usage.within(ImmutableRangeSet.of(Range.atLeast(days.range(firstDay).lowerEndpoint())));
    this.isQuery = queries(recent);
    this.isUser = withCostlyDay(usage, recent, days, Kind.USER.dimension());
    this.isProject = withCostlyDay(usage, recent, days, Kind.PROJECT.dimension());
  }

  /** The usage by quarter-hour, in order of time, without the jobs in which nothing is followed. */
  ListMultimap<Instant, Spent> spending(Usage usage) {
    return spending(usage, isQuery, isUser, isProject, floors.job);
  }

  /** Follows every job. */
  static ListMultimap<Instant, Spent> allSpending(Usage usage) {
    return spending(usage, "true", "true", "true", 0);
  }

  private static ListMultimap<Instant, Spent> spending(
      Usage usage, String isQuery, String isUser, String isProject, double expensive) {
    Key<Boolean> ofQuery = Key.flag(isQuery);
    Key<Boolean> ofUser = Key.flag(isUser);
    Key<Boolean> ofProject = Key.flag(isProject);
    Key<String> query = usage.key(Kind.FINGERPRINT.dimension()).onlyIf(ofQuery.sql());
    Key<String> user = usage.key(Kind.USER.dimension()).onlyIf(isQuery + " OR " + isUser);
    Key<String> project = usage.key(Kind.PROJECT.dimension()).onlyIf(isQuery + " OR " + isProject);
    // An expensive job is kept apart, and comes first, so that cheaper runs do not hide it.
    Key<Boolean> cheap = Key.flag("coalesce(cost < jobs * " + Sql.literal(expensive) + ", true)");
    Map<Kind, Key<Boolean>> flags =
        Map.of(Kind.FINGERPRINT, ofQuery, Kind.USER, ofUser, Kind.PROJECT, ofProject);
    ListMultimap<Instant, Spent> byQuarter =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    usage
        .where(String.join(" OR ", isQuery, isUser, isProject))
        .forEachCell(
            (cell, sums) -> {
              Set<Kind> followed =
                  Sets.immutableEnumSet(Maps.filterValues(flags, cell::get).keySet());
              byQuarter.put(
                  cell.get(Key.QUARTER_HOUR),
                  new Spent(
                      cell.orNull(query),
                      cell.orNull(user),
                      cell.orNull(project),
                      followed,
                      sums.jobs(),
                      sums.roughCost()));
            },
            Key.QUARTER_HOUR,
            cheap,
            query,
            user,
            project,
            ofQuery,
            ofUser,
            ofProject);
    return byQuarter;
  }

  /** Those with one costly job, or with two hours or three days at the monthly rate. */
  private String queries(Usage recent) {
    Dimension dimension = Kind.FINGERPRINT.dimension();
    List<@Nullable String> found = new ArrayList<>();
    session.forEachRow(
        Sql.filled(
            "alerting/detect/suspect-queries",
            Map.of(
                "<jobs>", recent.sql(),
                "<job>", Sql.literal(floors.job),
                "<month>", Sql.literal(floors.month))),
        row -> found.add(row.isNull(0) ? null : new Fingerprint(row.number(0)).toString()));
    return session.sql().isAnyOf(dimension, found);
  }

  /** Those with a day above the floor that also cost twice as much as a week before. */
  private String withCostlyDay(Usage usage, Usage recent, TimeBuckets days, Dimension dimension) {
    Key<String> key = recent.key(dimension);
    Key<Integer> day = recent.key(days::indexOf);
    String costly = "if(sum(cost) >= " + Sql.literal(floors.job) + ", sum(cost), 0)";
    List<Amount> costlyDays = recent.largest(costly, Spend.ALL_ROWS, key, day);
    Usage theirs =
        usage.whereAny(
            dimension,
            costlyDays.stream().map(each -> each.values().orNull(key)).distinct().toList());
    Key<Integer> anyDay = theirs.key(days::indexOf);
    Map<List<@Nullable Object>, Double> costs = new HashMap<>();
    theirs.forEachCell(
        (cell, sums) -> costs.merge(cell.values(), sums.roughCost(), Double::sum), key, anyDay);
    Set<@Nullable String> found = new HashSet<>();
    for (Amount each : costlyDays) {
      String value = each.values().orNull(key);
      double weekBefore = costs.getOrDefault(Arrays.asList(value, each.values().get(day) - 7), 0.0);
      if (each.amount() > SLACK * AnomalyDetector.TIMES_USUAL * weekBefore) {
        found.add(value);
      }
    }
    return session.sql().isAnyOf(dimension, found);
  }
}
