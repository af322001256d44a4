package dev.querytab.savings.rules;

import java.util.Set;

/**
 * The spend that is measured to tell whether a fix worked. It is stored as JSON.
 *
 * @param keys the keys of pieces of work, or the names of locations, tables or datasets
 */
public record WatchedSpend(Kind kind, Set<String> keys) {
  public static final WatchedSpend NONE = new WatchedSpend(Kind.COMPUTE, Set.of());

  /** The kinds of charge. */
  public enum Kind {
    COMPUTE,
    /** All the compute in some locations. */
    LOCATION,
    STORAGE,
    /** What some datasets cost to store, against the same bytes under their earlier model. */
    STORAGE_MODEL,
    /** Only the old versions that some datasets keep. */
    TIME_TRAVEL,
    STREAMING;

    public boolean isOfJobs() {
      return this == COMPUTE || this == LOCATION;
    }
  }
}
