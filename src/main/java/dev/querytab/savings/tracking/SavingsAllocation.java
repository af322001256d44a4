package dev.querytab.savings.tracking;

import static java.util.Collections.disjoint;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.WatchedSpend;
import dev.querytab.savings.tracking.SpendMeter.Share;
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
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Shares spend out among fixes, so that none is measured twice. Of two fixes to the same spend, a
 * later one takes over from an earlier. Those too close together to tell apart are measured as one.
 */
final class SavingsAllocation {
  /** Work that costs less than this share of the fixed work casts no doubt on the saving. */
  private static final double MATERIAL = 0.1;

  private final SpendMeters meters;
  private final List<Finding> found;
  private final BillingTerms terms;
  private final Map<Fix, Optional<LocalDate>> changes = new HashMap<>();
  private final Map<Fix, Judged> alone = new HashMap<>();

  private record Judged(Share share, FixOutcome outcome) {}

  SavingsAllocation(SpendMeters meters, List<Finding> found, BillingTerms terms) {
    this.meters = meters;
    this.found = found;
    this.terms = terms;
  }

  /** Without regard to other fixes, or to what replaced the work. It is quick, and errs high. */
  FixOutcome atMost(Fix fix) {
    return gauge(fix).measure(whole(fix));
  }

  /**
   * @param tentative those that get only what the others leave
   */
  Map<Fix, FixOutcome> outcomes(List<Fix> fixes, Predicate<Fix> tentative) {
    List<Share> wholes = withSuccessors(fixes.stream().map(this::whole).toList());
    Comparator<Fix> precedence =
        Comparator.comparing(tentative::test)
            .thenComparing(Fix::noticed)
            .thenComparing(fix -> fix.promise().meter().keys().size())
            .thenComparing(this::isStillRaised)
            .thenComparing(this::distanceFromPromise)
            .thenComparing(Fix::key);
    Map<Fix, FixOutcome> outcomes = new HashMap<>();
    Map<Fix, Fix> sharing = new HashMap<>();
    List<Share> shares = new ArrayList<>();
    for (Share share : wholes) {
      Set<String> keys = new HashSet<>(share.keys());
      for (Share other : wholes) {
        if (touches(share, other) && coincide(share, other)) {
          boolean yields =
              !disjoint(share.keys(), other.keys())
                  && precedence.compare(other.fix(), share.fix()) < 0;
          if (keys.removeAll(yields ? spend(other) : other.successors())) {
            sharing.merge(share.fix(), other.fix(), BinaryOperator.minBy(precedence));
          }
        }
      }
      if (keys.isEmpty()) {
        outcomes.put(share.fix(), FixOutcome.sharedWith(requireNonNull(sharing.get(share.fix()))));
      } else {
        shares.add(new Share(share.fix(), keys, Set.of(), share.window()));
      }
    }
    judge(shares)
        .forEach(
            judged -> {
              Fix other = sharing.get(judged.share.fix());
              outcomes.put(
                  judged.share.fix(),
                  other == null
                      ? judged.outcome
                      : judged.outcome.noting(
                          "Part of its spend is measured with: " + other.promise().title() + "."));
            });
    return outcomes;
  }

  private List<Judged> judge(List<Share> own) {
    SuccessorQueries.Heirs heirs = heirs(own);
    List<Share> shares = withSuccessors(own, heirs);
    return shares.stream()
        .map(
            share ->
                new Judged(
                    share,
                    explained(gauge(share.fix()).measure(among(share, shares)), share, heirs)))
        .toList();
  }

  private FixOutcome explained(FixOutcome measured, Share share, SuccessorQueries.Heirs heirs) {
    Fix fix = share.fix();
    List<WorkHistory> doubtful = heirs.doubtful().get(fix);
    if (measured.measured() != null
        && !doubtful.isEmpty()
        && dailyCost(doubtful)
            > MATERIAL * dailyCost(meters.compute().courses(share.keys()).toList())) {
      return FixOutcome.unknown(
          "What it saves is unknown: new work may have replaced it, or may be unrelated: "
              + names(doubtful)
              + ".");
    }
    FixOutcome outcome =
        change(fix)
            .filter(day -> Math.abs(ChronoUnit.DAYS.between(day, fix.fixedOn())) > 1)
            .map(day -> measured.noting("The change shows from " + Formats.day(day) + "."))
            .orElse(measured);
    return heirs.counted().containsKey(fix)
        ? outcome.noting("Set against it: " + names(heirs.counted().get(fix)) + ".")
        : outcome;
  }

  /** With the days that belong to earlier and later fixes of the same spend taken off. */
  private Share among(Share share, List<Share> all) {
    MeasurementWindow window = share.window();
    for (Share other : all) {
      if (touches(share, other) && !coincide(share, other) && wasMade(other.fix())) {
        MeasurementWindow theirs = other.window();
        window =
            theirs.start().isAfter(window.start())
                ? window.endingBy(theirs.start())
                : window.notBefore(
                    other.fix().undoneOn() == null
                        ? theirs.start()
                        : theirs.end().minusDays(FixDetection.GRACE_DAYS));
      }
    }
    return new Share(share.fix(), share.keys(), share.successors(), window);
  }

  private boolean wasMade(Fix fix) {
    return fix.undoneOn() == null || change(fix).isPresent();
  }

  /** It starts when the spend shows it, and otherwise when it was marked. */
  private Share whole(Fix fix) {
    return new Share(
        fix,
        fix.promise().meter().keys(),
        Set.of(),
        new MeasurementWindow(
            LocalDate.MIN,
            change(fix).orElse(gauge(fix).startOfUnseen(fix.fixedOn())),
            LocalDate.MAX,
            requireNonNullElse(fix.undoneOn(), LocalDate.MAX)));
  }

  private Optional<LocalDate> change(Fix fix) {
    return fix.noticed()
        ? Optional.of(fix.fixedOn())
        : changes.computeIfAbsent(fix, this::changeOfMarked);
  }

  private Optional<LocalDate> changeOfMarked(Fix fix) {
    boolean gone =
        fix.undoneOn() == null
            && found.stream().noneMatch(finding -> finding.id().equals(fix.findingId()));
    LocalDate latest = fix.fixedOn().plusDays(FixDetection.GRACE_DAYS);
    return meters
        .change(fix.promise().meter(), fix.earliestOn(), fix.fixedOn(), latest)
        .filter(day -> gone || !day.isBefore(fix.fixedOn().minusDays(FixDetection.GRACE_DAYS)));
  }

  private SuccessorQueries.Heirs heirs(List<Share> shares) {
    List<Share> ofWork =
        shares.stream().filter(share -> kind(share) == WatchedSpend.Kind.COMPUTE).toList();
    return ofWork.isEmpty() ? SuccessorQueries.Heirs.NONE : meters.compute().heirs(ofWork);
  }

  private List<Share> withSuccessors(List<Share> shares) {
    return withSuccessors(shares, heirs(shares));
  }

  private static List<Share> withSuccessors(List<Share> shares, SuccessorQueries.Heirs heirs) {
    return shares.stream()
        .map(
            share ->
                new Share(
                    share.fix(),
                    share.keys(),
                    heirs.counted().get(share.fix()).stream()
                        .map(WorkHistory::key)
                        .collect(Collectors.toSet()),
                    share.window()))
        .toList();
  }

  private Judged alone(Fix fix) {
    return alone.computeIfAbsent(fix, same -> judge(List.of(whole(fix))).get(0));
  }

  /** If its rule finds the same fault in the replacement, then the change was another one. */
  private boolean isStillRaised(Fix fix) {
    Set<String> successors = alone(fix).share.successors();
    return found.stream()
        .anyMatch(
            finding ->
                finding.rule().equals(fix.promise().rule())
                    && !disjoint(finding.meter().keys(), successors));
  }

  private double distanceFromPromise(Fix fix) {
    BeforeAndAfter measured = alone(fix).outcome.measured();
    BigDecimal promised = fix.promise().amount(terms);
    return promised == null
        ? Double.MAX_VALUE
        : measured == null
            ? -promised.doubleValue()
            : promised.subtract(measured.monthlySaving()).abs().doubleValue();
  }

  private SpendMeter gauge(Fix fix) {
    return meters.of(fix.promise().meter());
  }

  private static WatchedSpend.Kind kind(Share share) {
    return share.fix().promise().meter().kind();
  }

  private static Set<String> spend(Share share) {
    return Sets.union(share.keys(), share.successors());
  }

  private static boolean touches(Share one, Share other) {
    return !one.fix().equals(other.fix())
        && kind(one) == kind(other)
        && !disjoint(spend(one), spend(other));
  }

  /** Whether the earlier has too few days to itself to be measured apart. */
  private static boolean coincide(Share one, Share other) {
    MeasurementWindow first = one.window();
    MeasurementWindow second = other.window();
    return Math.abs(ChronoUnit.DAYS.between(first.start(), second.start()))
            <= FixDetection.GRACE_DAYS
        && first.end().isAfter(second.start())
        && second.end().isAfter(first.start());
  }

  private static double dailyCost(List<WorkHistory> courses) {
    return courses.stream().distinct().mapToDouble(WorkHistory::roughDailyCost).sum();
  }

  private static String names(List<WorkHistory> courses) {
    return Formats.some(
        courses.stream()
            .sorted(Comparator.comparingDouble(WorkHistory::roughDailyCost).reversed())
            .map(WorkHistory::name)
            .distinct()
            .toList());
  }
}
