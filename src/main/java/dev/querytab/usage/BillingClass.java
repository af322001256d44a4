package dev.querytab.usage;

import dev.querytab.price.BillingFacts;
import dev.querytab.price.Certainty;
import dev.querytab.price.Pricing;
import dev.querytab.price.Rate;

/**
 * Jobs that pay one rate.
 *
 * @param roughPerByte in money, for ranking and drawing; a figure to quote comes from a {@link
 *     Tally}
 */
public record BillingClass(
    BillingFacts facts,
    Rate rate,
    double roughPerByte,
    double roughPerSlotMs,
    boolean unpriced,
    boolean cacheHit,
    boolean failed) {
  static BillingClass of(BillingFacts facts, Pricing pricing) {
    Rate rate = pricing.rate(facts);
    return new BillingClass(
        facts,
        rate,
        pricing.money(rate.units(1, 0)).doubleValue(),
        pricing.money(rate.units(0, 1)).doubleValue(),
        rate.basis().certainty() == Certainty.UNKNOWN,
        Boolean.TRUE.equals(facts.cacheHit()),
        facts.errorReason() != null);
  }

  public double roughCost(long bytes, long slotMs) {
    return bytes * roughPerByte + slotMs * roughPerSlotMs;
  }

  /** Whether it counts towards a cache-hit rate: a successful SELECT that says whether it hit. */
  public boolean couldHit() {
    return "SELECT".equals(facts.statementType()) && !failed() && facts.cacheHit() != null;
  }
}
