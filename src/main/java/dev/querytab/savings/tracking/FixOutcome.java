package dev.querytab.savings.tracking;

import org.jspecify.annotations.Nullable;

/**
 * The result of measuring a fix: a figure, or the reason why there is none.
 *
 * @param measured null unless the status is MEASURED
 * @param note sentences that say why there is no figure, or what went into it; may be empty
 */
record FixOutcome(Status status, @Nullable BeforeAndAfter measured, String note) {
  /** Whether there is a figure, and if not, whether one can come. */
  enum Status {
    MEASURED,
    /** It can be measured once there is more data. */
    WAITING,
    /** Its spend is measured under another fix. */
    SHARED,
    /** Likewise, but it fixed other queries, so its promise adds to that fix's. */
    JOINT,
    UNKNOWN
  }

  static FixOutcome of(BeforeAndAfter measured) {
    return new FixOutcome(Status.MEASURED, measured, "");
  }

  static FixOutcome waiting(String why) {
    return new FixOutcome(Status.WAITING, null, why);
  }

  static FixOutcome unknown(String why) {
    return new FixOutcome(Status.UNKNOWN, null, why);
  }

  static FixOutcome sharedWith(Fix other, boolean sameWork) {
    return new FixOutcome(
        sameWork ? Status.SHARED : Status.JOINT,
        null,
        "It is measured together with: " + other.snapshot().title() + ".");
  }

  /** Adds to the note of a measured outcome. Any other outcome keeps its reason as it is. */
  FixOutcome withNote(String sentence) {
    return measured == null
        ? this
        : new FixOutcome(status, measured, (note + " " + sentence).strip());
  }
}
