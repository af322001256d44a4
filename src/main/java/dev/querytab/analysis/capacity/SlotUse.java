package dev.querytab.analysis.capacity;

import dev.querytab.analysis.usage.CapacityBill;
import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.SharedHour;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Slots used and slots billed in each hour of history. It depends on the store alone, so a server
 * keeps it.
 */
public final class SlotUse {
  private static final Memo<SlotUse> MEMO = new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS);

  private static final double MS_AN_HOUR = 3_600_000;

  /**
   * One hour, or the sum of several, in slot hours.
   *
   * @param usedOfBilled the part of the reserved use that falls under a bill that we have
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

  private final Map<String, NavigableMap<Instant, Use>> byLocation = new HashMap<>();

  private SlotUse(ReadSession session, CapacityBill bill) {
    session
        .query("analysis/capacity/slot-hours")
        .map(
            (row, context) -> {
              double hours = row.getDouble("slot_ms") / MS_AN_HOUR;
              boolean reserved = row.getBoolean("reserved");
              boolean waits = row.getBoolean("waits_known");
              return new Entry(
                  row.getString("location"),
                  Instant.ofEpochSecond(row.getLong("hour") * 3600),
                  new Use(
                      reserved ? 0 : hours,
                      reserved ? hours : 0,
                      0,
                      0,
                      0,
                      0,
                      waits ? row.getLong("started") : 0,
                      waits ? row.getLong("queued") : 0,
                      waits ? row.getLong("queued_ms") : 0));
            })
        .forEach(this::add);
    for (SharedHour hour : bill.hours()) {
      add(
          new Entry(
              hour.bill().pool().location(),
              hour.bill().start(),
              new Use(
                  0,
                  0,
                  hour.usedMs() / MS_AN_HOUR,
                  hour.bill().slotSeconds() / 3600.0,
                  hour.bill().cost(),
                  hour.unused(),
                  0,
                  0,
                  0)));
    }
  }

  private record Entry(String location, Instant hour, Use use) {}

  private void add(Entry entry) {
    byLocation
        .computeIfAbsent(entry.location(), location -> new TreeMap<>())
        .merge(entry.hour(), entry.use(), Use::plus);
  }

  public static SlotUse of(ReadSession session) {
    return MEMO.get(session, () -> new SlotUse(session, CapacityBill.of(session)));
  }

  /** Those priced as on demand for want of a column. Only conditions on location apply. */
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

  /**
   * By the start of each hour of the filter's period that has any. Only conditions on location
   * apply.
   */
  public NavigableMap<Instant, Use> hours(Filter filter) {
    NavigableMap<Instant, Use> hours = new TreeMap<>();
    byLocation.forEach(
        (location, own) -> {
          if (filter.allows(Dimension.Kind.LOCATION, location)) {
            own.subMap(filter.period().start(), filter.period().end())
                .forEach((hour, use) -> hours.merge(hour, use, Use::plus));
          }
        });
    return hours;
  }
}
