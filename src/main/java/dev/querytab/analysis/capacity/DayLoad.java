package dev.querytab.analysis.capacity;

import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Filter;
import dev.querytab.pricing.PricingBasis;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a day's jobs used, in each measure that some way of paying goes by, and roughly cost. */
record DayLoad(double bytes, double slotMs, double reservedSlotMs, double paid) {
  static final DayLoad NONE = new DayLoad(0, 0, 0, 0);

  /** For every day of the filter's period. */
  static NavigableMap<LocalDate, DayLoad> read(ReadSession session, Filter filter) {
    Usage usage = session.select(filter);
    TimeBuckets buckets = TimeBuckets.days(filter.period());
    DayLoad[] loads = new DayLoad[buckets.size()];
    Arrays.fill(loads, NONE);
    usage.forEachCoarseBucket(
        buckets::indexOf, (day, sums) -> loads[day] = loads[day].plus(of(sums)));
    NavigableMap<LocalDate, DayLoad> days = new TreeMap<>();
    for (int day = 0; day < loads.length; day++) {
      days.put(filter.period().from().plusDays(day), loads[day]);
    }
    return days;
  }

  static DayLoad of(JobSums sums) {
    BillingClass billing = sums.billing();
    PricingBasis basis = billing.rate().basis();
    return basis == PricingBasis.FREE_POOL || basis == PricingBasis.FREE_TYPE
        ? NONE
        : new DayLoad(
            (double) sums.bytes(),
            (double) sums.slotMs(),
            billing.reserved() ? (double) sums.slotMs() : 0,
            sums.roughCost());
  }

  static DayLoad sum(Stream<DayLoad> loads) {
    return loads.reduce(NONE, DayLoad::plus);
  }

  DayLoad plus(DayLoad other) {
    return new DayLoad(
        bytes + other.bytes,
        slotMs + other.slotMs,
        reservedSlotMs + other.reservedSlotMs,
        paid + other.paid);
  }

  DayLoad times(double factor) {
    return new DayLoad(bytes * factor, slotMs * factor, reservedSlotMs * factor, paid * factor);
  }

  /** No measure falls below nothing. */
  DayLoad less(DayLoad other) {
    return new DayLoad(
        Math.max(0, bytes - other.bytes),
        Math.max(0, slotMs - other.slotMs),
        Math.max(0, reservedSlotMs - other.reservedSlotMs),
        Math.max(0, paid - other.paid));
  }

  boolean anyWork() {
    return bytes > 0 || slotMs > 0;
  }

  double reservedShare() {
    return reservedSlotMs / Math.max(1, slotMs);
  }
}
