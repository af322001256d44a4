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
    BillingFacts facts, Rate rate, double roughPerByte, double roughPerSlotMs) {
  static BillingClass of(BillingFacts facts, Pricing pricing) {
    Rate rate = pricing.rate(facts);
    return new BillingClass(
        facts,
        rate,
        pricing.money(rate.units(1, 0)).doubleValue(),
        pricing.money(rate.units(0, 1)).doubleValue());
  }

  public double roughCost(long bytes, long slotMs) {
    return bytes * roughPerByte + slotMs * roughPerSlotMs;
  }

  public boolean unpriced() {
    return rate.basis().certainty() == Certainty.UNKNOWN;
  }

  public boolean cacheHit() {
    return Boolean.TRUE.equals(facts.cacheHit());
  }

  public boolean failed() {
    return facts.errorReason() != null;
  }

  /** Whether it counts towards a cache-hit rate: a successful SELECT that says whether it hit. */
  public boolean couldHit() {
    return "SELECT".equals(facts.statementType()) && !failed() && facts.cacheHit() != null;
  }
}
