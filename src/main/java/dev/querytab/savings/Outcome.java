package dev.querytab.savings;

import org.jspecify.annotations.Nullable;

/**
 * What the data says of a fix.
 *
 * @param measured null unless the verdict is that it is
 * @param note sentences that say why there is no figure, or what went into it; may be empty
 */
record Outcome(Verdict verdict, @Nullable Measurement measured, String note) {
  /** Whether there is a figure, and if not, whether one can come. */
  enum Verdict {
    MEASURED,
    /** More data will tell. */
    WAITING,
    /** Its spend is measured under another fix. */
    SHARED,
    UNKNOWN
  }

  static Outcome of(Measurement measured) {
    return new Outcome(Verdict.MEASURED, measured, "");
  }

  static Outcome waiting(String why) {
    return new Outcome(Verdict.WAITING, null, why);
  }

  static Outcome unknown(String why) {
    return new Outcome(Verdict.UNKNOWN, null, why);
  }

  static Outcome sharedWith(Fix other) {
    return new Outcome(
        Verdict.SHARED, null, "It is measured together with: " + other.promise().title() + ".");
  }

  /** Only a figure is explained further. */
  Outcome noting(String sentence) {
    return measured == null
        ? this
        : new Outcome(verdict, measured, (note + " " + sentence).strip());
  }
}
