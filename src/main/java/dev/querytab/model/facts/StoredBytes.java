package dev.querytab.model.facts;

import org.jspecify.annotations.Nullable;

/**
 * Stored bytes by tier.
 *
 * @param activePhysical includes time travel, but not fail-safe
 */
public record StoredBytes(
    @Nullable Long activeLogical,
    @Nullable Long longTermLogical,
    @Nullable Long activePhysical,
    @Nullable Long longTermPhysical,
    @Nullable Long timeTravel,
    @Nullable Long failSafe) {

  public @Nullable Long logical() {
    return activeLogical == null || longTermLogical == null
        ? null
        : activeLogical + longTermLogical;
  }

  /** Physical bytes with time travel, and without fail-safe. */
  public @Nullable Long physical() {
    return activePhysical == null || longTermPhysical == null
        ? null
        : activePhysical + longTermPhysical;
  }

  /** Logical bytes for each physical byte of the same data, so without time travel. */
  public @Nullable Double compression() {
    Long logical = logical();
    if (logical == null
        || activePhysical == null
        || longTermPhysical == null
        || timeTravel == null) {
      return null;
    }
    long physical = activePhysical - timeTravel + longTermPhysical;
    return physical > 0 && logical > 0 ? (double) logical / physical : null;
  }
}
