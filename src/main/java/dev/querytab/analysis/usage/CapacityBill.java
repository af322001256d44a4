package dev.querytab.analysis.usage;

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
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What Google bills for slots, hour by hour, and whose jobs bear it. */
public final class CapacityBill {
  private static final Memo<CapacityBill> MEMO = new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS);

  /** A job's slot time is spread over no more of its run than this, here and in stage-hours.sql. */
  static final Duration LONGEST_RUN = Duration.ofDays(2);

  private static final String TASK = "share out the capacity bill";

  /** One job's part of the bill, in the charge units of {@code Pricing}. */
  public record Part(RateTable.Share share, long charge) {
    static final Part NONE = new Part(RateTable.Share.NONE, 0);
  }

  private record ReservationHour(int id, SharedHour hour, int reservation) {
    double rate() {
      return hour.rate(reservation);
    }
  }

  private final List<SharedHour> hours = new ArrayList<>();
  private final Set<String> problems = new TreeSet<>();
  private final Map<String, Map<Long, ReservationHour>> byReservation = new HashMap<>();

  private CapacityBill() {}

  /** For all of history. */
  public static CapacityBill of(ReadSession session) {
    return MEMO.get(
        session,
        () -> {
          StoreSummary summary = session.storedSummary();
          return read(
              session.handle(),
              summary,
              session.settings().zone(),
              Range.closedOpen(summary.oldest(), summary.newest().plusSeconds(1)));
        });
  }

  /** Reads whole days around this time, and leaves the temporary tables that charges.sql needs. */
  static CapacityBill read(
      Handle handle, StoreSummary summary, ZoneId zone, Range<Instant> around) {
    CapacityBill bill = new CapacityBill();
    if (!summary.hasCapacityBill()) {
      return bill;
    }
    Range<Instant> time =
        Range.closedOpen(
            dayOf(around.lowerEndpoint().minus(LONGEST_RUN), zone)
                .start()
                .truncatedTo(ChronoUnit.HOURS),
            dayOf(around.upperEndpoint().plus(LONGEST_RUN), zone)
                .end()
                .plus(Duration.ofHours(1))
                .truncatedTo(ChronoUnit.HOURS));
    PoolHours poolHours = new PoolHours(handle, summary, time);
    bill.problems.addAll(poolHours.problems);
    handle
        .createUpdate(
            "SET VARIABLE billed = {'first': CAST(:start AS TIMESTAMP), 'last': CAST(:end AS TIMESTAMP)}")
        .bind("start", time.lowerEndpoint())
        .bind("end", time.upperEndpoint().plus(LONGEST_RUN))
        .execute();
    Sql.runScript(handle, "analysis/usage/stage-hours");
    List<ReservationHour> entries =
        bill.share(poolHours.hours, used(handle, poolHours.hours, zone));
    if (summary.rateTable().pricing().terms().spreadIdle()) {
      bill.hours.stream()
          .collect(
              Collectors.groupingBy(
                  hour -> List.of(hour.bill().pool(), dayOf(hour.bill().start(), zone))))
          .values()
          .forEach(SharedHour::spread);
    }
    StagingTable.fill(
        handle,
        "hourly_rates",
        TASK,
        entries,
        (row, entry) ->
            row.append(entry.id).append(entry.rate()).append(entry.hour.bill().listRate()));
    return bill;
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

  private List<ReservationHour> share(List<PoolHour> poolHours, double[] used) {
    List<ReservationHour> entries = new ArrayList<>();
    for (PoolHour hour : poolHours) {
      int first = entries.size();
      int count = hour.reservations().size();
      SharedHour shared = new SharedHour(hour, Arrays.copyOfRange(used, first, first + count));
      hours.add(shared);
      for (int index = 0; index < count; index++) {
        ReservationHour entry = new ReservationHour(first + index, shared, index);
        entries.add(entry);
        byReservation
            .computeIfAbsent(shared.id(index), key -> new HashMap<>())
            .put(hour.hour(), entry);
      }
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

  /** By reservation, the range of what these jobs paid for a slot millisecond. */
  public Map<String, Range<Double>> ratesOfJobsEnding(Range<Instant> time) {
    Range<Instant> running =
        Range.closedOpen(time.lowerEndpoint().minus(LONGEST_RUN), time.upperEndpoint());
    Map<String, Range<Double>> rates = new HashMap<>();
    byReservation.forEach(
        (id, byHour) -> {
          for (ReservationHour entry : byHour.values()) {
            if (entry.hour.usedMs(entry.reservation) > 0
                && entry.hour.bill().known().isConnected(running)) {
              rates.merge(id, Range.singleton(entry.rate()), Range::span);
            }
          }
        });
    return rates;
  }

  /**
   * One job's part of the bill. The cube gets the same from charges.sql, for all jobs at once, and
   * {@code UsagePropertiesTest} checks that the two agree.
   */
  public Part partOf(@Nullable String reservation, Instant started, Instant ended, long slotMs) {
    Map<Long, ReservationHour> byHour =
        reservation == null || slotMs == 0
            ? null
            : byReservation.get(reservation.toLowerCase(Locale.ROOT));
    if (byHour == null) {
      return Part.NONE;
    }
    long end = Sql.micros(ended);
    long start =
        Math.max(Math.min(Sql.micros(started), end - 1), Sql.micros(ended.minus(LONGEST_RUN)));
    long hourMicros = PoolHour.SECONDS * 1_000_000;
    long covered = 0;
    double charge = 0;
    double listRates = 0;
    RateTable.Share share = RateTable.Share.BILLED;
    for (long hour = start / hourMicros; hour <= (end - 1) / hourMicros; hour++) {
      ReservationHour entry = byHour.get(hour);
      long piece = entry == null ? 0 : entry.hour().bill().microsKnownBetween(start, end);
      if (entry != null && piece > 0) {
        covered += piece;
        listRates += piece * entry.hour().bill().listRate();
        charge += (double) slotMs * piece / (end - start) * entry.rate();
        share = Collections.max(List.of(share, entry.hour().bill().share()));
      }
    }
    if (covered == 0) {
      return Part.NONE;
    }
    // The rest of the run pays the mean pay-as-you-go rate of the part that has a bill.
    double unbilledSlotMs = (double) slotMs * (end - start - covered) / (end - start);
    return new Part(
        covered == end - start ? share : RateTable.Share.PARTLY_BILLED,
        Math.round(charge + unbilledSlotMs * listRates / covered));
  }
}
