package dev.querytab.price;

import org.jspecify.annotations.Nullable;

/**
 * All that decides which rate a finished job pays. Millions of jobs share a few hundred of these.
 *
 * @param anyBytes whether bytes billed is above zero; null if it was not reported
 * @param anySlots likewise for slot time
 */
public record BillingFacts(
    String location,
    @Nullable String jobType,
    @Nullable String statementType,
    @Nullable String reservation,
    @Nullable String edition,
    @Nullable String errorReason,
    @Nullable Boolean cacheHit,
    @Nullable Boolean anyBytes,
    @Nullable Boolean anySlots) {
  /** The same job, had it run in no reservation. */
  public BillingFacts onDemand() {
    return new BillingFacts(
        location, jobType, statementType, null, null, errorReason, cacheHit, anyBytes, anySlots);
  }
}
