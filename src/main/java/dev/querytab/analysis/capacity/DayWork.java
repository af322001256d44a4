package dev.querytab.analysis.capacity;

import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Filter;
import dev.querytab.pricing.PricingBasis;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a day's jobs used, in each measure that is charged for, and their rough cost. */
record DayWork(double bytes, double slotMs, double reservedSlotMs, double paid) {
  static final DayWork NONE = new DayWork(0, 0, 0, 0);

  static NavigableMap<LocalDate, DayWork> read(ReadSession session, Filter filter) {
    TimeBuckets buckets = TimeBuckets.days(filter.period());
    DayWork[] work = new DayWork[buckets.size()];
    Arrays.fill(work, NONE);
    session
        .select(filter)
        .forEachBucket(buckets::indexOf, (day, sums) -> work[day] = work[day].plus(of(sums)));
    NavigableMap<LocalDate, DayWork> days = new TreeMap<>();
    for (int day = 0; day < work.length; day++) {
      days.put(filter.period().from().plusDays(day), work[day]);
    }
    return days;
  }

  static DayWork of(JobSums sums) {
    BillingClass billing = sums.billing();
    PricingBasis basis = billing.rate().basis();
    return basis == PricingBasis.FREE_POOL || basis == PricingBasis.FREE_TYPE
        ? NONE
        : new DayWork(
            (double) sums.bytes(),
            (double) sums.slotMs(),
            billing.reserved() ? (double) sums.slotMs() : 0,
            sums.roughCost());
  }

  static DayWork sum(Stream<DayWork> work) {
    return work.reduce(NONE, DayWork::plus);
  }

  DayWork plus(DayWork other) {
    return new DayWork(
        bytes + other.bytes,
        slotMs + other.slotMs,
        reservedSlotMs + other.reservedSlotMs,
        paid + other.paid);
  }

  DayWork times(double factor) {
    return new DayWork(bytes * factor, slotMs * factor, reservedSlotMs * factor, paid * factor);
  }

  /** Subtracts, but takes no measure below zero. */
  DayWork minus(DayWork other) {
    return new DayWork(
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
