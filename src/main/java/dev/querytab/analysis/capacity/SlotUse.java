package dev.querytab.analysis.capacity;

import dev.querytab.analysis.usage.CapacityBill;
import dev.querytab.analysis.usage.PoolHour;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.SharedHour;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Slots used and slots billed, hour by hour. */
public final class SlotUse {
  private static final Duration LONGEST_RUN = Duration.ofDays(2);
  private static final double MS_AN_HOUR = 3_600_000;

  /**
   * One hour, or the sum of several, in slot hours.
   *
   * @param usedOfBilled the part of the reserved use for which the bill is collected
   * @param cost of the billed slots, in the charge units of {@code Pricing}
   * @param queued jobs that waited five seconds or more to start
   */
  public record Use(
      double onDemand,
      double reserved,
      double usedOfBilled,
      double billed,
      long cost,
      long unusedCost,
      long started,
      long queued,
      long queuedMs) {
    public static final Use NONE = new Use(0, 0, 0, 0, 0, 0, 0, 0, 0);

    public Use plus(Use other) {
      return new Use(
          onDemand + other.onDemand,
          reserved + other.reserved,
          usedOfBilled + other.usedOfBilled,
          billed + other.billed,
          cost + other.cost,
          unusedCost + other.unusedCost,
          started + other.started,
          queued + other.queued,
          queuedMs + other.queuedMs);
    }

    public double used() {
      return onDemand + reserved;
    }

    /** Null if nothing was billed. */
    public @Nullable Double utilisation() {
      return billed == 0 ? null : Math.min(1, usedOfBilled / billed);
    }
  }

  /** A row of slot-hours.sql. */
  private record JobHour(
      String location,
      long hour,
      boolean reserved,
      double slotMs,
      long started,
      long queued,
      long queuedMs) {
    Use use() {
      double hours = slotMs / MS_AN_HOUR;
      return new Use(
          reserved ? 0 : hours, reserved ? hours : 0, 0, 0, 0, 0, started, queued, queuedMs);
    }
  }

  private SlotUse() {}

  /** By the start of each hour of the filter's period. Only conditions on location apply. */
  public static NavigableMap<Instant, Use> hours(ReadSession session, Filter filter) {
    NavigableMap<Instant, Use> hours = new TreeMap<>();
    Period period = filter.period();
    session
        .query("analysis/capacity/slot-hours")
        .bind("start", period.start())
        .bind("lastEnd", period.end().plus(LONGEST_RUN).plus(Duration.ofHours(1)))
        .mapTo(JobHour.class)
        .filter(row -> filter.allows(Dimension.Kind.LOCATION, row.location()))
        .forEach(
            row -> hours.merge(Instant.ofEpochSecond(row.hour() * 3600), row.use(), Use::plus));
    for (SharedHour hour : CapacityBill.of(session).hours()) {
      PoolHour bill = hour.bill();
      if (filter.allows(Dimension.Kind.LOCATION, bill.pool().location())) {
        double used = hour.usedMs() / MS_AN_HOUR;
        double billed = bill.slotSeconds() / 3600.0;
        Use use = new Use(0, 0, used, billed, bill.cost(), hour.unused(), 0, 0, 0);
        hours.merge(bill.start(), use, Use::plus);
      }
    }
    return new TreeMap<>(hours.subMap(period.start(), period.end()));
  }

  /** The jobs that came without reservation_id. Only conditions on location apply. */
  public static long jobsOfUnknownReservation(ReadSession session, Filter filter) {
    return session
        .query("analysis/capacity/unknown-reservations")
        .bind("start", filter.period().start())
        .bind("end", filter.period().end())
        .map(
            (row, context) ->
                filter.allows(Dimension.Kind.LOCATION, row.getString("location"))
                    ? row.getLong("jobs")
                    : 0)
        .reduce(0L, Long::sum);
  }
}
