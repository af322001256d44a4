package dev.querytab.savings.tracking;

import dev.querytab.savings.rules.WatchedSpend;
import java.time.LocalDate;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Measures what fixes saved in one kind of {@link WatchedSpend}, whose keys it is given. */
interface SpendMeter {
  /** The day in this range on which the spend shows a change; null if it shows none. */
  @Nullable LocalDate changeDay(Set<String> keys, LocalDate earliest, LocalDate latest);

  /** When a fix that was marked done is assumed to start, if the spend shows no change. */
  default LocalDate assumedStart(LocalDate markedOn) {
    return markedOn;
  }

  /** Identifies the pieces of spend that show the fix. Fixes that share one overlap. */
  default Set<String> spendOf(Fix fix) {
    return fix.watched().keys();
  }

  FixOutcome measure(AllocatedSpend spend);

  /**
   * The spend by which one fix is measured.
   *
   * @param keys those of {@link #spendOf} that are not allocated to another fix
   */
  record AllocatedSpend(Fix fix, Set<String> keys, MeasurementWindow window) {}
}
