package dev.querytab.savings.tracking;

import java.time.LocalDate;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one kind of meter. */
interface SpendMeter {
  /** The day between these two on which the spend shows a change; null if it shows none. */
  @Nullable LocalDate change(Set<String> keys, LocalDate earliest, LocalDate latest);

  /** Where the spend shows no change, the start of a fix that was marked on this day. */
  default LocalDate startOfUnseen(LocalDate markedOn) {
    return markedOn;
  }

  FixOutcome measure(Share share);

  /**
   * The spend that one fix answers for.
   *
   * @param keys those of its meter that no other fix is measured by
   * @param successors the keys of the work that took their place
   */
  record Share(Fix fix, Set<String> keys, Set<String> successors, MeasurementWindow window) {}
}
