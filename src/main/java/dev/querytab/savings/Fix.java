package dev.querytab.savings;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * A finding that was put right.
 *
 * @param noticed whether we saw it in the spend, as opposed to being told
 * @param undoneOn when the finding came back
 */
public record Fix(
    String findingId,
    Promise promise,
    LocalDate fixedOn,
    boolean noticed,
    @Nullable LocalDate undoneOn) {
  Fix undone(LocalDate day) {
    return new Fix(findingId, promise, fixedOn, noticed, day);
  }

  String key() {
    return findingId + " " + fixedOn;
  }
}
