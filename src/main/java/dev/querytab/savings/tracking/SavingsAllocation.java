package dev.querytab.savings.tracking;

import static java.util.Collections.disjoint;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.format.Formats;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.WatchedSpend;
import dev.querytab.savings.tracking.SpendMeter.AllocatedSpend;
import dev.querytab.savings.tracking.SuccessorQueries.Successors;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Allocates spend to fixes, so that no saving is counted twice. Of two fixes to the same spend, the
 * later takes over from the earlier. Fixes too close in time to tell apart are measured as one.
 */
final class SavingsAllocation {
  /** Doubtful successors are ignored if they cost less than this fraction of the fixed work. */
  private static final double MAX_DOUBTFUL_FRACTION = 0.1;

  private final SpendMeters meters;
  private final List<Finding> findings;
  private final BillingTerms terms;
  private final Map<Fix, Optional<LocalDate>> changeDays = new HashMap<>();
  private final Map<Fix, Measured> measuredAlone = new HashMap<>();

  private record Measured(AllocatedSpend spend, FixOutcome outcome) {}

  SavingsAllocation(SpendMeters meters, List<Finding> findings, BillingTerms terms) {
    this.meters = meters;
    this.findings = findings;
    this.terms = terms;
  }

  /** Measures a fix while ignoring other fixes and any successors. It is quick, and errs high. */
  FixOutcome upperBound(Fix fix) {
    return meters.of(fix.watched()).measure(allSpendOf(fix));
  }

  /**
   * Measures each fix by the spend that is allocated to it.
   *
   * @param tentative newly noticed fixes, which get only the spend that the recorded ones leave
   */
  Map<Fix, FixOutcome> outcomes(List<Fix> recorded, List<Fix> tentative) {
    List<AllocatedSpend> own =
        Stream.concat(recorded.stream(), tentative.stream()).map(this::allSpendOf).toList();
    List<AllocatedSpend> wanted = withSuccessors(own, successorsOf(own));
    // Spend that several fixes want goes to the first in this order.
    Comparator<Fix> precedence =
        Comparator.<Fix, Boolean>comparing(tentative::contains)
            .thenComparing(Fix::noticed)
            .thenComparing(fix -> fix.watched().keys().size())
            .thenComparing(this::isRaisedOnSuccessor)
            .thenComparing(this::distanceFromPromised)
            .thenComparing(Fix::key);
    Map<Fix, FixOutcome> outcomes = new HashMap<>();
    Map<Fix, Fix> sharedWith = new HashMap<>();
    List<AllocatedSpend> allocated = new ArrayList<>();
    for (AllocatedSpend spend : wanted) {
      Set<String> keys = new HashSet<>(spend.keys());
      for (AllocatedSpend other : wanted) {
        if (overlap(spend, other) && coincide(spend, other)) {
          boolean yields =
              !disjoint(spend.keys(), other.keys())
                  && precedence.compare(other.fix(), spend.fix()) < 0;
          if (keys.removeAll(yields ? other.keysAndSuccessors() : other.successors())) {
            sharedWith.merge(spend.fix(), other.fix(), BinaryOperator.minBy(precedence));
          }
        }
      }
      if (keys.isEmpty()) {
        outcomes.put(
            spend.fix(), FixOutcome.sharedWith(requireNonNull(sharedWith.get(spend.fix()))));
      } else {
        allocated.add(new AllocatedSpend(spend.fix(), keys, Set.of(), spend.window()));
      }
    }
    for (Measured measured : measure(allocated)) {
      Fix other = sharedWith.get(measured.spend.fix());
      outcomes.put(
          measured.spend.fix(),
          other == null
              ? measured.outcome
              : measured.outcome.withNote(
                  "Part of its spend is measured with: " + other.snapshot().title() + "."));
    }
    return outcomes;
  }

  private List<Measured> measure(List<AllocatedSpend> own) {
    Successors successors = successorsOf(own);
    List<AllocatedSpend> all = withSuccessors(own, successors);
    return all.stream().map(spend -> new Measured(spend, measure(spend, all, successors))).toList();
  }

  private FixOutcome measure(
      AllocatedSpend spend, List<AllocatedSpend> all, Successors successors) {
    Fix fix = spend.fix();
    FixOutcome measured = meters.of(fix.watched()).measure(betweenOtherFixes(spend, all));
    List<WorkHistory> doubtful = successors.doubtful().get(fix);
    if (measured.measured() != null
        && !doubtful.isEmpty()
        && dailyCost(doubtful)
            > MAX_DOUBTFUL_FRACTION
                * dailyCost(meters.compute().histories(spend.keys()).toList())) {
      return FixOutcome.unknown(
          "What it saves is unknown: new work may have replaced it, or may be unrelated: "
              + names(doubtful)
              + ".");
    }
    FixOutcome outcome =
        changeDay(fix)
            .filter(day -> Math.abs(ChronoUnit.DAYS.between(day, fix.fixedOn())) > 1)
            .map(day -> measured.withNote("The change shows from " + Formats.day(day) + "."))
            .orElse(measured);
    return successors.confirmed().containsKey(fix)
        ? outcome.withNote("Set against it: " + names(successors.confirmed().get(fix)) + ".")
        : outcome;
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
    return new AllocatedSpend(spend.fix(), spend.keys(), spend.successors(), window);
  }

  private boolean wasMade(Fix fix) {
    return fix.undoneOn() == null || changeDay(fix).isPresent();
  }

  /** The window starts when the spend shows a change, or else when the fix was marked done. */
  private AllocatedSpend allSpendOf(Fix fix) {
    return new AllocatedSpend(
        fix,
        fix.watched().keys(),
        Set.of(),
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
    boolean gone =
        fix.undoneOn() == null
            && findings.stream().noneMatch(finding -> finding.id().equals(fix.findingId()));
    LocalDate latest = fix.fixedOn().plusDays(FixDetection.GRACE_DAYS);
    return meters
        .changeDay(fix.watched(), fix.earliestOn(), fix.fixedOn(), latest)
        .filter(day -> gone || !day.isBefore(fix.fixedOn().minusDays(FixDetection.GRACE_DAYS)));
  }

  private Successors successorsOf(List<AllocatedSpend> spends) {
    List<AllocatedSpend> compute =
        spends.stream()
            .filter(spend -> spend.fix().watched().kind() == WatchedSpend.Kind.COMPUTE)
            .toList();
    return compute.isEmpty() ? Successors.NONE : meters.compute().successorsOf(compute);
  }

  private static List<AllocatedSpend> withSuccessors(
      List<AllocatedSpend> spends, Successors successors) {
    List<AllocatedSpend> all = new ArrayList<>();
    for (AllocatedSpend spend : spends) {
      List<WorkHistory> confirmed = successors.confirmed().get(spend.fix());
      Set<String> keys = confirmed.stream().map(WorkHistory::key).collect(Collectors.toSet());
      all.add(new AllocatedSpend(spend.fix(), spend.keys(), keys, spend.window()));
    }
    return all;
  }

  private Measured measuredAlone(Fix fix) {
    return measuredAlone.computeIfAbsent(fix, same -> measure(List.of(allSpendOf(fix))).get(0));
  }

  /** If the fix's rule finds the same fault in a successor, then some other fix made the change. */
  private boolean isRaisedOnSuccessor(Fix fix) {
    Set<String> successors = measuredAlone(fix).spend.successors();
    return findings.stream()
        .anyMatch(
            finding ->
                finding.rule().equals(fix.snapshot().rule())
                    && !disjoint(finding.watched().keys(), successors));
  }

  private double distanceFromPromised(Fix fix) {
    BeforeAndAfter measured = measuredAlone(fix).outcome.measured();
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
        && !disjoint(one.keysAndSuccessors(), other.keysAndSuccessors());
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

  private static double dailyCost(List<WorkHistory> histories) {
    return histories.stream().distinct().mapToDouble(WorkHistory::roughDailyCost).sum();
  }

  private static String names(List<WorkHistory> histories) {
    return Formats.some(
        histories.stream()
            .sorted(Comparator.comparingDouble(WorkHistory::roughDailyCost).reversed())
            .map(WorkHistory::name)
            .distinct()
            .toList());
  }
}
