package dev.querytab.model.facts;

import org.jspecify.annotations.Nullable;

/** Stored bytes by tier. Active physical bytes include time travel, but not fail-safe. */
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
    Long physical = physical();
    if (logical == null || physical == null || timeTravel == null) {
      return null;
    }
    long current = physical - timeTravel;
    return current > 0 && logical > 0 ? (double) logical / current : null;
  }
}
