package dev.querytab.savings.tracking;

import static java.util.Collections.disjoint;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.format.Formats;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.tracking.SpendMeter.AllocatedSpend;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Allocates spend to fixes, so that no saving is counted twice. Of two fixes to the same spend, the
 * later takes over from the earlier. Fixes too close in time to tell apart are measured as one.
 */
final class SavingsAllocation {
  private final SpendMeters meters;
  private final Map<String, Finding> findings;
  private final BillingTerms terms;
  private final Map<Fix, Optional<LocalDate>> changeDays = new HashMap<>();
  private final Map<Fix, FixOutcome> measuredAlone = new HashMap<>();

  SavingsAllocation(SpendMeters meters, Map<String, Finding> findings, BillingTerms terms) {
    this.meters = meters;
    this.findings = findings;
    this.terms = terms;
  }

  /** Measures a fix as if there were no others. */
  FixOutcome alone(Fix fix) {
    return measuredAlone.computeIfAbsent(
        fix, same -> meters.of(fix.watched()).measure(allSpendOf(fix)));
  }

  /**
   * Measures each fix by the spend that is allocated to it.
   *
   * @param tentative newly noticed fixes, which get only the spend that the recorded ones leave
   */
  Map<Fix, FixOutcome> outcomes(List<Fix> recorded, List<Fix> tentative) {
    List<AllocatedSpend> wanted =
        Stream.concat(recorded.stream(), tentative.stream()).map(this::allSpendOf).toList();

    // Spend that several fixes want goes to the first in this order.
    Comparator<Fix> precedence =
        Comparator.<Fix, Boolean>comparing(tentative::contains)
            .thenComparing(Fix::noticed)
            .thenComparing(fix -> fix.watched().keys().size())
            .thenComparing(this::isStillRaised)
            .thenComparing(this::distanceFromPromised)
            .thenComparing(Fix::key);
    Map<Fix, FixOutcome> outcomes = new HashMap<>();
    Map<Fix, Fix> sharedWith = new HashMap<>();
    List<AllocatedSpend> allocated = new ArrayList<>();
    for (AllocatedSpend spend : wanted) {
      Set<String> keys = new HashSet<>(spend.keys());
      boolean sameWork = false;
      for (AllocatedSpend other : wanted) {
        if (overlap(spend, other)
            && coincide(spend, other)
            && precedence.compare(other.fix(), spend.fix()) < 0) {
          keys.removeAll(other.keys());
          sameWork |= !disjoint(spend.fix().watched().keys(), other.fix().watched().keys());
          sharedWith.merge(spend.fix(), other.fix(), BinaryOperator.minBy(precedence));
        }
      }
      Fix other = sharedWith.get(spend.fix());
      if (keys.isEmpty() && other != null) {
        outcomes.put(
            spend.fix(), FixOutcome.sharedWith(other, sameWork || alone(other).measured() == null));
      } else {
        allocated.add(new AllocatedSpend(spend.fix(), keys, spend.window()));
      }
    }
    for (AllocatedSpend spend : allocated) {
      Fix other = sharedWith.get(spend.fix());
      FixOutcome outcome = measure(betweenOtherFixes(spend, allocated));
      outcomes.put(
          spend.fix(),
          other == null
              ? outcome
              : outcome.withNote(
                  "Part of its spend is measured with: " + other.snapshot().title() + "."));
    }
    return outcomes;
  }

  private FixOutcome measure(AllocatedSpend spend) {
    Fix fix = spend.fix();
    FixOutcome measured = meters.of(fix.watched()).measure(spend);
    return changeDay(fix)
        .filter(day -> Math.abs(ChronoUnit.DAYS.between(day, fix.fixedOn())) > 1)
        .map(day -> measured.withNote("The change shows from " + Formats.day(day) + "."))
        .orElse(measured);
  }

  /** Narrows the window to the days between the earlier and later fixes of the same spend. */
  private AllocatedSpend betweenOtherFixes(AllocatedSpend spend, List<AllocatedSpend> all) {
    MeasurementWindow window = spend.window();
    for (AllocatedSpend other : all) {
      if (overlap(spend, other) && !coincide(spend, other) && wasMade(other.fix())) {
        MeasurementWindow theirs = other.window();
        window =
            theirs.start().isAfter(window.start())
                ? window.withNextChange(theirs.start())
                : window.withPreviousChange(
                    other.fix().undoneOn() == null
                        ? theirs.start()
                        : theirs.undoneOn().minusDays(FixDetection.GRACE_DAYS));
      }
    }
    return new AllocatedSpend(spend.fix(), spend.keys(), window);
  }

  private boolean wasMade(Fix fix) {
    return fix.undoneOn() == null || changeDay(fix).isPresent();
  }

  /** The window starts when the spend shows a change, or else when the fix was marked done. */
  private AllocatedSpend allSpendOf(Fix fix) {
    return new AllocatedSpend(
        fix,
        meters.of(fix.watched()).spendOf(fix),
        new MeasurementWindow(
            LocalDate.MIN,
            changeDay(fix).orElse(meters.of(fix.watched()).assumedStart(fix.fixedOn())),
            LocalDate.MAX,
            requireNonNullElse(fix.undoneOn(), LocalDate.MAX)));
  }

  private Optional<LocalDate> changeDay(Fix fix) {
    return fix.noticed()
        ? Optional.of(fix.fixedOn())
        : changeDays.computeIfAbsent(fix, this::findChangeDay);
  }

  /** For a fix that was marked done. A much earlier fall counts only if the finding has gone. */
  private Optional<LocalDate> findChangeDay(Fix fix) {
    boolean gone = fix.undoneOn() == null && !isStillRaised(fix);
    LocalDate latest = fix.fixedOn().plusDays(FixDetection.GRACE_DAYS);
    return meters
        .changeDay(fix.watched(), fix.earliestOn(), fix.fixedOn(), latest)
        .filter(day -> gone || !day.isBefore(fix.fixedOn().minusDays(FixDetection.GRACE_DAYS)));
  }

  /** A finding that has reopened on other SQL says nothing against its earlier fix. */
  private boolean isStillRaised(Fix fix) {
    Finding finding = findings.get(fix.findingId());
    return finding != null
        && (fix.closesFinding() || !disjoint(finding.watched().keys(), fix.watched().keys()));
  }

  private double distanceFromPromised(Fix fix) {
    BeforeAndAfter measured = alone(fix).measured();
    BigDecimal promised = fix.promisedSaving(terms);
    return promised == null
        ? Double.MAX_VALUE
        : measured == null
            ? -promised.doubleValue()
            : promised.subtract(measured.monthlySaving()).abs().doubleValue();
  }

  private static boolean overlap(AllocatedSpend one, AllocatedSpend other) {
    return !one.fix().equals(other.fix())
        && one.fix().watched().kind() == other.fix().watched().kind()
        && !disjoint(one.keys(), other.keys());
  }

  /** Whether the earlier fix has too few days to itself to be measured apart from the later. */
  private static boolean coincide(AllocatedSpend one, AllocatedSpend other) {
    MeasurementWindow first = one.window();
    MeasurementWindow second = other.window();
    return Math.abs(ChronoUnit.DAYS.between(first.start(), second.start()))
            <= FixDetection.GRACE_DAYS
        && first.undoneOn().isAfter(second.start())
        && second.undoneOn().isAfter(first.start());
  }
}
