package dev.querytab.analysis.usage;

import dev.querytab.pricing.Certainty;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.UnitRate;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Adds up jobs and their exact cost. */
public final class CostAccumulator {
  /** A sum of products in 128 bits, which is exact and, unlike BigInteger, allocates nothing. */
  private static final class Units {
    private long high;
    private long low;

    void add(long quantity, long rate) {
      long product = quantity * rate;
      low += product;
      high =
          Math.addExact(
              high,
              Math.multiplyHigh(quantity, rate) + (Long.compareUnsigned(low, product) < 0 ? 1 : 0));
    }

    BigInteger value() {
      return new BigInteger(ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array());
    }
  }

  private final Units measured = new Units();
  private final Units estimated = new Units();
  private long jobs;
  private long bytes;
  private long slotMs;
  private long cacheHits;
  private long failedJobs;
  private long unpricedJobs;
  private boolean anyPriced;
  private boolean anyReserved;
  private boolean bytesReported;
  private boolean slotsReported;

  public void add(JobSums sums) {
    add(sums.billing(), sums.jobs(), sums.bytes(), sums.slotMs(), sums.capacityCharge());
  }

  public void add(
      BillingClass billing, long jobCount, long byteCount, long slotCount, long charge) {
    UnitRate rate = billing.rate();
    Units units = rate.basis().certainty() == Certainty.ESTIMATED ? estimated : measured;
    units.add(byteCount, rate.perByte());
    units.add(slotCount, rate.perSlotMs());
    units.add(charge, Pricing.UNITS_PER_CHARGE);
    jobs += jobCount;
    bytes = Math.addExact(bytes, byteCount);
    slotMs = Math.addExact(slotMs, slotCount);
    cacheHits += billing.cacheHit() ? jobCount : 0;
    failedJobs += billing.failed() ? jobCount : 0;
    unpricedJobs += billing.unpriced() ? jobCount : 0;
    anyPriced |= !billing.unpriced();
    anyReserved |= billing.reserved() || billing.facts().reservation() != null;
    bytesReported |= billing.facts().anyBytes() != null;
    slotsReported |= billing.facts().anySlots() != null;
  }

  /** The cost in {@link Pricing}'s units. */
  public BigInteger units() {
    return measured.value().add(estimated.value());
  }

  public boolean isEmpty() {
    return jobs == 0 && !anyPriced;
  }

  public boolean anyReserved() {
    return anyReserved;
  }

  public long jobs() {
    return jobs;
  }

  /** Zero if nothing was added; whether that means "none" or "not collected" is for the caller. */
  public Totals totals(Pricing pricing) {
    if (isEmpty()) {
      return Totals.ZERO;
    }
    return new Totals(
        anyPriced ? pricing.money(units()) : null,
        pricing.money(estimated.value()),
        jobs,
        bytesReported ? bytes : null,
        slotsReported ? slotMs : null,
        cacheHits,
        failedJobs,
        unpricedJobs);
  }
}
