package dev.querytab.savings.tracking;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * A finding that was put right.
 *
 * @param earliestOn the first day on which the change may have been made
 * @param fixedOn when it was marked, or seen
 * @param noticed whether we saw it in the spend, as opposed to being told
 * @param undoneOn when the finding came back
 */
public record Fix(
    String findingId,
    FindingSnapshot promise,
    LocalDate earliestOn,
    LocalDate fixedOn,
    boolean noticed,
    @Nullable LocalDate undoneOn) {
  Fix undone(LocalDate day) {
    return new Fix(findingId, promise, earliestOn, fixedOn, noticed, day);
  }

  boolean isInLedgerOn(LocalDate day) {
    return fixedOn.isAfter(day.minusDays(FixDetection.LEDGER_DAYS));
  }

  String key() {
    return findingId + " " + fixedOn;
  }
}
