package dev.querytab.analysis.usage;

import dev.querytab.model.facts.ChargeKind;
import dev.querytab.pricing.BillingFacts;
import dev.querytab.pricing.Certainty;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.UnitRate;

/**
 * The facts that decide what some jobs pay, with the rate that follows from them.
 *
 * @param roughPerByte in money, for ranking and drawing; a figure to quote comes from a {@link
 *     CostAccumulator}
 * @param reserved whether the jobs are paid for by slots: as a share of the capacity bill, or by an
 *     estimate of that share
 * @param failed whether the jobs ended in an error, which cancelled jobs do too
 */
public record BillingClass(
    BillingFacts facts,
    UnitRate rate,
    double roughPerByte,
    double roughPerSlotMs,
    double roughPerCharge,
    boolean reserved,
    boolean unpriced,
    boolean cacheHit,
    boolean failed) {
  static BillingClass of(BillingFacts facts, UnitRate rate, Pricing pricing) {
    return new BillingClass(
        facts,
        rate,
        pricing.money(rate.units(1, 0)).doubleValue(),
        pricing.money(rate.units(0, 1)).doubleValue(),
        pricing.moneyOfCharge(1).doubleValue(),
        rate.perSlotMs() > 0 || rate.basis().shared(),
        rate.basis().certainty() == Certainty.UNKNOWN,
        Boolean.TRUE.equals(facts.cacheHit()),
        facts.errorReason() != null);
  }

  public double roughCost(long bytes, long slotMs, long charge) {
    return bytes * roughPerByte + slotMs * roughPerSlotMs + charge * roughPerCharge;
  }

  /** Whether it counts towards a cache-hit rate: a successful SELECT that says whether it hit. */
  public boolean couldHit() {
    return "SELECT".equals(facts.statementType()) && !failed() && facts.cacheHit() != null;
  }

  /** How Google bills it. A job in a reservation is capacity even if its cost is unknown. */
  public ChargeKind chargeKind() {
    return reserved || (unpriced && facts.reservation() != null)
        ? ChargeKind.CAPACITY
        : ChargeKind.ANALYSIS;
  }
}
