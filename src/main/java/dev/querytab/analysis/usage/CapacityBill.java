package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.querytab.model.time.Period;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** What Google bills for slots, hour by hour, and whose jobs bear it. */
public final class CapacityBill {
  private static final Memo<CapacityBill> MEMO = new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS);

  /** A job's slot time is spread over no more of its run than this, here and in stage-hours.sql. */
  static final Duration LONGEST_RUN = Duration.ofDays(2);

  private static final String TASK = "share out the capacity bill";

  private record ReservationHour(int id, SharedHour hour, int reservation) {
    double rate() {
      return hour.rate(reservation);
    }
  }

  private final List<SharedHour> hours = new ArrayList<>();
  private final Set<String> problems = new TreeSet<>();

  private CapacityBill() {}

  /** For all of history. */
  public static CapacityBill of(ReadSession session) {
    return MEMO.get(session, () -> read(session));
  }

  private static CapacityBill read(ReadSession session) {
    CapacityBill bill = new CapacityBill();
    StoreSummary summary = session.summary();
    if (summary.hasCapacityBill()) {
      ZoneId zone = session.settings().zone();
      Range<Instant> time = around(Range.closed(summary.oldest(), summary.newest()), zone);
      PoolHours poolHours = new PoolHours(session.handle(), summary, time);
      Map<List<Object>, Double> used = new HashMap<>();
      session.forEachRow(
          "FROM derived.slot_use",
          row -> used.put(List.of(requireNonNull(row.text(0)), row.number(1)), row.real(2)));
      bill.divide(
          poolHours,
          poolHours.hours.stream()
              .flatMap(
                  hour ->
                      hour.reservations().stream()
                          .map(reservation -> List.<Object>of(reservation.id(), hour.hour())))
              .mapToDouble(hour -> used.getOrDefault(hour, 0.0))
              .toArray(),
          summary,
          zone);
    }
    return bill;
  }

  /**
   * Works out the bill around a time from its jobs. It stores their slot use, and leaves the
   * temporary tables that charges.sql needs.
   */
  static CapacityBill share(
      Handle handle, StoreSummary summary, ZoneId zone, Range<Instant> slice) {
    Range<Instant> time = around(slice, zone);
    PoolHours poolHours = new PoolHours(handle, summary, time);
    Sql.run(
        handle,
        "analysis/usage/build/stage-hours",
        Map.of(
            "<start>", Sql.literal(time.lowerEndpoint()),
            "<end>", Sql.literal(time.upperEndpoint().plus(LONGEST_RUN))));
    CapacityBill bill = new CapacityBill();
    StagingTable.fill(
        handle,
        "hourly_rates",
        TASK,
        bill.divide(poolHours, used(handle, poolHours.hours, zone), summary, zone),
        (row, entry) ->
            row.append(entry.id)
                .append(entry.rate())
                .append(entry.hour.bill().listRate())
                .append(entry.hour.usedMs(entry.reservation)));
    return bill;
  }

  /** Whole days, which take in the runs of all the jobs that ran at this time. */
  private static Range<Instant> around(Range<Instant> time, ZoneId zone) {
    return Range.closedOpen(
        dayOf(time.lowerEndpoint().minus(LONGEST_RUN), zone).start().truncatedTo(ChronoUnit.HOURS),
        dayOf(time.upperEndpoint().plus(LONGEST_RUN), zone)
            .end()
            .plus(Duration.ofHours(1))
            .truncatedTo(ChronoUnit.HOURS));
  }

  private static Period dayOf(Instant instant, ZoneId zone) {
    return Period.endingOn(LocalDate.ofInstant(instant, zone), 1, zone);
  }

  /** The slot time used in each reservation of each hour. A position in this order is its id. */
  private static double[] used(Handle handle, List<PoolHour> hours, ZoneId zone) {
    int count = 0;
    try (StagingTable rows = new StagingTable(handle, "billed_hours", TASK)) {
      for (PoolHour hour : hours) {
        long until = Sql.micros(hour.known().upperEndpoint());
        long dayEnd = Math.max(Sql.micros(dayOf(hour.start(), zone).end()), until);
        for (PoolHour.Reservation reservation : hour.reservations()) {
          rows.add(
              count++,
              (row, id) ->
                  row.append(id.intValue())
                      .append(reservation.id())
                      .append(hour.hour())
                      .append(Sql.micros(hour.known().lowerEndpoint()))
                      .append(until)
                      .append(dayEnd)
                      .append(hour.share().code()));
        }
      }
    }
    double[] used = new double[count];
    handle
        .createQuery("SELECT id, sum(slot_ms) AS slot_ms FROM pieces GROUP BY id")
        .map((row, context) -> Map.entry(row.getInt("id"), row.getDouble("slot_ms")))
        .forEach(sum -> used[sum.getKey()] = sum.getValue());
    return used;
  }

  private List<ReservationHour> divide(
      PoolHours poolHours, double[] used, StoreSummary summary, ZoneId zone) {
    problems.addAll(poolHours.problems);
    List<ReservationHour> entries = new ArrayList<>();
    for (PoolHour hour : poolHours.hours) {
      int first = entries.size();
      int count = hour.reservations().size();
      SharedHour shared = new SharedHour(hour, Arrays.copyOfRange(used, first, first + count));
      hours.add(shared);
      for (int index = 0; index < count; index++) {
        entries.add(new ReservationHour(first + index, shared, index));
      }
    }
    if (summary.rateTable().pricing().terms().spreadIdle()) {
      hours.stream()
          .collect(
              Collectors.groupingBy(
                  hour -> List.of(hour.bill().pool(), dayOf(hour.bill().start(), zone))))
          .values()
          .forEach(SharedHour::spread);
    }
    return entries;
  }

  /** Pool by pool, in order of time. */
  public List<SharedHour> hours() {
    return hours;
  }

  /** Sentences on what could not be priced. */
  public List<String> problems() {
    return List.copyOf(problems);
  }
}
