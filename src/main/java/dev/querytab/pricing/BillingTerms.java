package dev.querytab.pricing;

import dev.querytab.model.facts.Edition;
import java.math.BigDecimal;

/**
 * How list dollars become the user's money.
 *
 * @param perUsd units of the currency for one US dollar
 * @param assumedEdition for a reservation job that does not name its edition
 * @param spreadIdle whether jobs bear the cost of idle slots too
 */
public record BillingTerms(
    BigDecimal discountPercent,
    String currency,
    BigDecimal perUsd,
    Edition assumedEdition,
    boolean spreadIdle) {
  /** Google treats reservations from before editions as Enterprise. */
  public static final BillingTerms LIST =
      new BillingTerms(BigDecimal.ZERO, "USD", BigDecimal.ONE, Edition.ENTERPRISE, false);

  /** The part of a list price that is left after the discount. */
  public BigDecimal paidShare() {
    return BigDecimal.ONE.subtract(discountPercent.movePointLeft(2));
  }

  public BigDecimal apply(BigDecimal listUsd) {
    return listUsd.multiply(paidShare()).multiply(perUsd);
  }
}
