package dev.querytab.savings;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ledger.Formats;
import dev.querytab.price.Terms;
import dev.querytab.rules.Meter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A fix, with what it promised and what was measured.
 *
 * @param measured null while there are too few days, or if it is measured with another
 * @param sharedWith the title of a larger fix to the same spend, under which both are measured
 */
public record LedgerLine(
    Fix fix,
    @Nullable BigDecimal promised,
    @Nullable Measurement measured,
    @Nullable String sharedWith) {
  /** Newest first. No spend is measured twice. */
  static List<LedgerLine> of(List<Fix> fixes, Map<String, Measurement> measurements, Terms terms) {
    List<LedgerLine> lines = new ArrayList<>();
    for (Fix fix :
        fixes.stream()
            .sorted(
                Comparator.comparing(
                        (Fix fix) -> requireNonNullElse(fix.promise().listUsd(), BigDecimal.ZERO))
                    .reversed())
            .toList()) {
      String sharedWith =
          lines.stream()
              .filter(line -> line.sharedWith == null && overlap(line.fix, fix))
              .map(line -> line.fix.promise().title())
              .findFirst()
              .orElse(null);
      lines.add(
          new LedgerLine(
              fix,
              sharedWith == null ? fix.promise().amount(terms) : null,
              sharedWith == null ? measurements.get(fix.key()) : null,
              sharedWith));
    }
    lines.sort(Comparator.comparing((LedgerLine line) -> line.fix.fixedOn()).reversed());
    return lines;
  }

  private static boolean overlap(Fix one, Fix other) {
    Meter first = one.promise().meter();
    Meter second = other.promise().meter();
    if (endedBefore(one, other) || endedBefore(other, one)) {
      return false;
    }
    // A location's spend takes in that of the work in it, over the weeks that both are measured by.
    if (Set.of(Meter.Kind.LOCATION, Meter.Kind.COMPUTE)
        .equals(EnumSet.of(first.kind(), second.kind()))) {
      Fix ofLocation = first.kind() == Meter.Kind.LOCATION ? one : other;
      return (ofLocation.equals(one) ? other : one)
          .fixedOn()
          .isAfter(ofLocation.fixedOn().minusWeeks(4));
    }
    return first.kind() == second.kind()
        && first.keys().stream()
            .anyMatch(
                key ->
                    second.keys().stream()
                        .anyMatch(
                            that ->
                                key.equals(that)
                                    || key.startsWith(that + ".")
                                    || that.startsWith(key + ".")));
  }

  private static boolean endedBefore(Fix one, Fix other) {
    return one.undoneOn() != null && !one.undoneOn().isAfter(other.fixedOn());
  }

  /** Null if it is not measured, or has been undone. */
  public @Nullable BigDecimal monthlySaving() {
    return measured == null || fix.undoneOn() != null ? null : measured.monthlySaving();
  }

  public @Nullable BigDecimal savedSoFar() {
    return measured == null ? null : measured.savedSoFar();
  }

  public String status() {
    String how =
        (fix.noticed() ? "Spend fell on " : "Marked done on ") + Formats.day(fix.fixedOn()) + ". ";
    if (fix.undoneOn() != null) {
      return how + "It was found again on " + Formats.day(fix.undoneOn()) + ".";
    }
    if (sharedWith != null) {
      return how + "It is measured together with: " + sharedWith + ".";
    }
    if (measured == null) {
      return how
          + (fix.promise().meter().keys().isEmpty()
              ? "It has no spend to measure."
              : "There are too few whole days since to measure it.");
    }
    return how
        + "Measured over "
        + Formats.count(measured.days(), "day")
        + (measured.holds(promised) ? "." : "; the last week falls short.")
        + (fix.promise().slotTime()
            ? " It is slot time, which lowers the bill only where slots autoscale."
            : "");
  }
}
