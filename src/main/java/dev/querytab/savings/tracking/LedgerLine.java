package dev.querytab.savings.tracking;

import dev.querytab.model.format.Formats;
import dev.querytab.pricing.BillingTerms;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the savings ledger: a fix, with what it promised and what was measured.
 *
 * @param promised null if there was no estimate, or another fix to the same work has the figure
 * @param measured null if there is no figure
 * @param note why there is no figure, or what went into it
 * @param inTotal whether its saving is in the total, by its own figure or another line's
 * @param workloads the keys of those whose jobs were fixed
 */
public record LedgerLine(
    Fix fix,
    @Nullable BigDecimal promised,
    @Nullable BeforeAndAfter measured,
    String note,
    boolean inTotal,
    List<String> workloads) {

  /** There is no outcome until a review has seen the fix. */
  static LedgerLine of(Fix fix, FixDetection detection, BillingTerms terms) {
    FixOutcome outcome = detection.outcomes().get(fix.key());
    List<String> workloads = detection.workloads().getOrDefault(fix.key(), List.of());
    BigDecimal promised = fix.promisedSaving(terms);
    if (outcome == null) {
      boolean measurable = fix.snapshot().isMeasurable();
      String why = measurable ? "It is not measured yet." : "It has no spend to measure.";
      return new LedgerLine(fix, promised, null, why, false, workloads);
    }
    boolean shared = outcome.status() == FixOutcome.Status.SHARED;
    boolean counts = outcome.measured() != null || outcome.status() == FixOutcome.Status.JOINT;
    return new LedgerLine(
        fix,
        shared ? null : promised,
        outcome.measured(),
        outcome.note(),
        counts && fix.undoneOn() == null,
        workloads);
  }

  /** Null if it is not measured, or has been undone. */
  public @Nullable BigDecimal monthlySaving() {
    return measured == null || fix.undoneOn() != null ? null : measured.monthlySaving();
  }

  public @Nullable BigDecimal savedSoFar() {
    return measured == null ? null : measured.savedSoFar();
  }

  /** In sentences: when the fix was made, how it was measured, and any caveats. */
  public String status() {
    String how =
        (fix.noticed() ? "Spend fell on " : "Marked done on ") + Formats.day(fix.fixedOn()) + ". ";
    if (fix.undoneOn() != null) {
      return how + "It was found again on " + Formats.day(fix.undoneOn()) + ".";
    }
    if (measured == null) {
      return how + note;
    }
    return Stream.of(
            how
                + "Measured over "
                + Formats.count(measured.days(), "day")
                + (measured.confirms(promised) ? "." : "; the last week falls short."),
            note.isEmpty() ? null : note,
            fix.noticed() ? "It was not marked done, so another change may be the cause." : null,
            fix.snapshot().slotTime()
                ? "It is slot time, which lowers the bill only where slots autoscale."
                : null)
        .filter(Objects::nonNull)
        .collect(Collectors.joining(" "));
  }
}
