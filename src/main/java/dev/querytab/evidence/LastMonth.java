package dev.querytab.evidence;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.price.Pricing;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.CoveredTime;
import dev.querytab.usage.Inventory;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Selection;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The 30 days up to some time, by default that of the newest job.
 *
 * @param days the days that they fall on
 */
public record LastMonth(Instant end, Filter days, Selection usage, Inventory inventory) {
  public static LastMonth of(Reading reading, List<Condition> conditions, boolean withCacheMisses) {
    long quarter = Period.QUARTER.toSeconds();
    Instant end =
        Instant.ofEpochSecond(
            (reading.inventory().newest().getEpochSecond() / quarter + 1) * quarter);
    return endingAt(end, reading, conditions, withCacheMisses);
  }

  public static LastMonth endingAt(
      Instant end, Reading reading, List<Condition> conditions, boolean withCacheMisses) {
    Instant start = end.minus(Duration.ofDays(Pace.MONTH));
    ZoneId zone = reading.settings().zone();
    Filter days =
        new Filter(
            new Period(
                LocalDate.ofInstant(start, zone),
                LocalDate.ofInstant(end.minusSeconds(1), zone),
                zone),
            conditions);
    return new LastMonth(
        end,
        days,
        reading
            .select(reading.cube(days, withCacheMisses), days)
            .within(ImmutableRangeSet.of(Range.closedOpen(start, end))),
        reading.inventory());
  }

  /** The work that is still being run, costliest first. */
  public List<Work> works(Pricing pricing) {
    return Workload.of(this, coveredByPlace(), pricing);
  }

  /** Of the work that each profile belongs to; null for a one-off of over a week ago. */
  public IntFunction<@Nullable Pace> paces() {
    return Workload.pacesByProfile(this, coveredByPlace());
  }

  private Function<Profile, CoveredTime> coveredByPlace() {
    Map<List<Condition>, CoveredTime> byPlace = new HashMap<>();
    return profile ->
        byPlace.computeIfAbsent(
            List.of(
                new Condition(Dimension.Kind.PROJECT.dimension(), profile.project()),
                new Condition(
                    Dimension.Kind.LOCATION.dimension(), profile.billing().facts().location())),
            this::covered);
  }

  /** Where jobs are too few to show when their files begin and end, it is all since the first. */
  private CoveredTime covered(List<Condition> place) {
    Range<Instant> month = Range.closedOpen(end.minus(Duration.ofDays(Pace.MONTH)), end);
    Coverage coverage = new Coverage(inventory.spans(), new Filter(days.period(), place));
    return new CoveredTime(
        coverage.sparse()
            ? ImmutableRangeSet.of(Range.atLeast(inventory.oldest().minus(Period.QUARTER)))
                .subRangeSet(month)
            : coverage.completePart(month, true));
  }
}
