package dev.querytab.evidence;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.price.Pricing;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Selection;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/**
 * The 30 days that end with the newest job.
 *
 * @param days the days that they fall on
 */
public record LastMonth(Instant end, Filter days, Selection usage) {
  public static LastMonth of(Reading reading, List<Condition> conditions, boolean withCacheMisses) {
    long quarter = Period.QUARTER.toSeconds();
    Instant end =
        Instant.ofEpochSecond(
            (reading.inventory().newest().getEpochSecond() / quarter + 1) * quarter);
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
            .within(ImmutableRangeSet.of(Range.closedOpen(start, end))));
  }

  /** The work that is still being run, costliest first. */
  public List<Work> works(Pricing pricing) {
    return Workload.of(usage, end, pricing);
  }
}
