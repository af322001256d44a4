package dev.querytab.savings.tracking;

import org.jspecify.annotations.Nullable;

/**
 * What the data says of a fix.
 *
 * @param measured null unless the verdict is that it is
 * @param note sentences that say why there is no figure, or what went into it; may be empty
 */
record FixOutcome(Verdict verdict, @Nullable BeforeAndAfter measured, String note) {
  /** Whether there is a figure, and if not, whether one can come. */
  enum Verdict {
    MEASURED,
    /** More data will tell. */
    WAITING,
    /** Its spend is measured under another fix. */
    SHARED,
    UNKNOWN
  }

  static FixOutcome of(BeforeAndAfter measured) {
    return new FixOutcome(Verdict.MEASURED, measured, "");
  }

  static FixOutcome waiting(String why) {
    return new FixOutcome(Verdict.WAITING, null, why);
  }

  static FixOutcome unknown(String why) {
    return new FixOutcome(Verdict.UNKNOWN, null, why);
  }

  static FixOutcome sharedWith(Fix other) {
    return new FixOutcome(
        Verdict.SHARED, null, "It is measured together with: " + other.promise().title() + ".");
  }

  /** Only a figure is explained further. */
  FixOutcome noting(String sentence) {
    return measured == null
        ? this
        : new FixOutcome(verdict, measured, (note + " " + sentence).strip());
  }
}
