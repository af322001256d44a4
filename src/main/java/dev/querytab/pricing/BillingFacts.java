package dev.querytab.pricing;

import org.jspecify.annotations.Nullable;

/**
 * All that decides which rate a finished job pays. Millions of jobs share a few hundred of these.
 *
 * @param anyBytes whether bytes billed is above zero; null if it was not reported
 * @param anySlots whether slot time is above zero; null if it was not reported
 * @param training of the model that its text creates; null if there is none, or its type is unknown
 * @param callsService whether its text calls a function that another service bills for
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
    @Nullable Boolean anySlots,
    @Nullable ModelFamily training,
    boolean callsService) {
  /** The statement type of a job whose row BigQuery sent in a form that we could not read. */
  public static final String UNREADABLE = "UNREADABLE";

  /** Completes a sentence that begins "It" or "3 jobs". */
  public static final String BILLED_ELSEWHERE =
      "called AI or ML functions. The service behind them, such as Vertex AI, bills for that too; its charge is not counted here, and can be far larger.";

  /** The same job, had it run in no reservation. */
  public BillingFacts onDemand() {
    return new BillingFacts(
        location,
        jobType,
        statementType,
        null,
        null,
        errorReason,
        cacheHit,
        anyBytes,
        anySlots,
        training,
        callsService);
  }

  /** A result from the cache, or a query that never started, called nothing. */
  public boolean billedElsewhere() {
    return callsService && !Boolean.TRUE.equals(cacheHit) && !"invalidQuery".equals(errorReason);
  }
}
