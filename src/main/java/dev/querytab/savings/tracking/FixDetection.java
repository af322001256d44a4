package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.FindingSubject;
import dev.querytab.savings.rules.SavingsRule;
import dev.querytab.savings.rules.WatchedSpend;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one review makes of the findings and fixes in the log.
 *
 * @param noticed new fixes that nobody marked done: the finding has gone, and its spend fell
 * @param ended the fixes whose findings have come back, each now undone or reopened
 * @param outcomes by {@link Fix#key}, for each fix in the ledger that has spend to measure
 * @param workloads by the same key, the workloads whose jobs were fixed
 */
record FixDetection(
    List<Fix> noticed,
    List<Fix> ended,
    Map<String, FixOutcome> outcomes,
    Map<String, List<String>> workloads) {
  static final FixDetection NONE = new FixDetection(List.of(), List.of(), Map.of(), Map.of());

  /** Older fixes leave the ledger, since so much else has changed by then. */
  static final int LEDGER_DAYS = 365;

  /** A finding can still be raised a week after its fix, since the rules look at recent runs. */
  static final int GRACE_DAYS = 8;

  /** How many findings that have gone are measured. Those on compute are all read at once. */
  private static final int MAX_GONE_ON_COMPUTE = 2000;

  private static final int MAX_OTHERS_GONE = 100;

  private static final int BASELINE_DAYS = DailyCosts.FOUR_WEEKS + 1;

  static FixDetection of(RuleInputs inputs, FindingLog log, List<Finding> findings, Instant asOf) {
    ReadSession session = inputs.session();
    ZoneId zone = session.settings().zone();
    BillingTerms terms = session.pricing().terms();
    LocalDate today = LocalDate.ofInstant(asOf, zone);
    Map<String, Finding> found =
        findings.stream()
            .collect(Collectors.toMap(Finding::id, finding -> finding, (first, other) -> first));
    List<Fix> fixes =
        log.fixes().stream()
            .filter(fix -> fix.isInLedgerOn(today) && fix.snapshot().isMeasurable())
            .toList();
    List<FindingLog.Entry> gone = gone(inputs, log, found);
    LocalDate earliest =
        Stream.concat(
                fixes.stream().map(Fix::earliestOn),
                gone.stream().map(entry -> log.earliestFix(entry, zone)))
            .reduce(today, Comparators::min);
    SpendMeters meters =
        new SpendMeters(
            session,
            new Period(earliest.minusDays(BASELINE_DAYS), today, zone),
            Stream.concat(
                    fixes.stream().map(Fix::watched),
                    gone.stream().map(entry -> entry.snapshot().meter()))
                .toList());
    SavingsAllocation allocation = new SavingsAllocation(meters, found, terms);

    List<Fix> noticed = new ArrayList<>();
    for (FindingLog.Entry entry : gone) {
      LocalDate lastFound = LocalDate.ofInstant(entry.lastFound(), zone);
      meters
          .changeDay(
              entry.snapshot().meter(), log.earliestFix(entry, zone), lastFound, LocalDate.MAX)
          .map(fell -> Fix.made(entry.id(), entry.snapshot(), fell, fell, true))
          .map(fix -> found.containsKey(entry.id()) ? fix.reopened(today) : fix)
          .filter(fix -> isNoticeable(fix, allocation.alone(fix), meters, inputs))
          .ifPresent(noticed::add);
    }
    Map<Fix, FixOutcome> tentative = allocation.outcomes(fixes, noticed);
    // A rejected candidate may have taken spend from the other fixes, so allocate it again.
    Map<Fix, FixOutcome> outcomes =
        noticed.removeIf(
                fix -> !isNoticeable(fix, requireNonNull(tentative.get(fix)), meters, inputs))
            ? allocation.outcomes(fixes, noticed)
            : tentative;
    List<Fix> ended = new ArrayList<>();
    // Where findings that became one had a fix each, the one with a figure decides.
    Set<String> decided = new HashSet<>();
    Comparator<Fix> measuredFirst =
        Comparator.comparing(
            fix -> outcomes.getOrDefault(fix, FixOutcome.unknown("")).measured() == null);
    for (Fix fix : log.fixes().stream().filter(Fix::closesFinding).sorted(measuredFirst).toList()) {
      Finding finding = found.get(fix.findingId());
      FixOutcome outcome = outcomes.get(fix);
      if (finding != null
          && decided.add(fix.findingId())
          && fix.isOfRule(SavingsRule::seesItsFix)
          && hasFailed(fix, outcome, today, terms)) {
        // As when an edit halved a model's cost and left the fault.
        BeforeAndAfter measured = outcome == null ? null : outcome.measured();
        boolean stillSaves =
            measured != null
                && measured.confirms(fix.promisedSaving(terms))
                && hasMovedOn(finding, fix.snapshot());
        ended.add(stillSaves ? fix.reopened(today) : fix.undone(today));
      }
    }
    Map<String, FixOutcome> byKey = new HashMap<>();
    Map<String, List<String>> workloads = new HashMap<>();
    outcomes.forEach((fix, outcome) -> byKey.put(fix.key(), outcome));
    outcomes.keySet().forEach(fix -> workloads.put(fix.key(), meters.workloadsOf(fix)));
    return new FixDetection(noticed, ended, byKey, workloads);
  }

  /**
   * The findings that may have been fixed, since they are no longer raised on the same SQL. Of
   * many, the latest to go.
   */
  private static List<FindingLog.Entry> gone(
      RuleInputs inputs, FindingLog log, Map<String, Finding> found) {
    Map<Boolean, List<FindingLog.Entry>> byCompute =
        log.entries().values().stream()
            .filter(
                entry ->
                    (!found.containsKey(entry.id())
                            || (entry.snapshot().listUsd() != null
                                && hasMovedOn(found.get(entry.id()), entry.snapshot())))
                        && entry.mark() != FindingLog.Mark.DISMISSED
                        && log.fixOf(entry.id()).isEmpty()
                        && entry.snapshot().isMeasurable())
            .sorted(
                Comparator.comparing(FindingLog.Entry::lastFound)
                    .reversed()
                    .thenComparing(FindingLog.Entry::id))
            .collect(
                Collectors.partitioningBy(
                    entry -> entry.snapshot().meter().kind() == WatchedSpend.Kind.COMPUTE));
    List<FindingLog.Entry> others = requireNonNull(byCompute.get(false));
    inputs
        .tables()
        .expect(
            others.stream().flatMap(entry -> entry.snapshot().meter().keys().stream()).toList());
    return Stream.concat(
            requireNonNull(byCompute.get(true)).stream().limit(MAX_GONE_ON_COMPUTE),
            others.stream()
                .filter(entry -> !isUnchanged(entry.snapshot().meter(), inputs))
                .limit(MAX_OTHERS_GONE))
        .sorted(Comparator.comparing(FindingLog.Entry::id))
        .toList();
  }

  /** Most findings on idle tables go because one was read, and measuring each takes a scan. */
  private static boolean isUnchanged(WatchedSpend watched, RuleInputs inputs) {
    return watched.kind() == WatchedSpend.Kind.STORAGE
        && watched.keys().stream()
            .map(inputs::table)
            .allMatch(table -> table != null && table.resizedOn() == null);
  }

  /**
   * Work that simply stopped is not credited to a finding that had no estimate, nor to one on a
   * query that may have been edited into anything.
   */
  private static boolean isNoticeable(
      Fix fix, FixOutcome outcome, SpendMeters meters, RuleInputs inputs) {
    BeforeAndAfter measured = outcome.measured();
    if (measured == null
        || !measured.confirms(fix.promisedSaving(inputs.pricing().terms()))
        || inputs.isNegligible(measured.monthlySaving())) {
      return false;
    }
    List<WorkHistory> fixed =
        fix.isOfRule(SavingsRule::isFixedByStopping) ? List.of() : meters.workOf(fix);
    boolean mayStop =
        fix.snapshot().listUsd() != null
            && fixed.stream().allMatch(history -> history.account() == null);
    // Runs in CI and development come and go by themselves.
    return (mayStop || measured.afterLastWeek().signum() > 0)
        && (fixed.isEmpty() || fixed.stream().anyMatch(WorkHistory::production));
  }

  /** Whether a workload's finding has left some of the SQL that it was raised on. */
  private static boolean hasMovedOn(Finding finding, FindingSnapshot earlier) {
    return finding.subject().kind() == FindingSubject.Kind.WORKLOAD
        && !finding.watched().keys().containsAll(earlier.meter().keys());
  }

  /** Whether a fix whose finding is still raised has failed. Missing data is no sign of that. */
  private static boolean hasFailed(
      Fix fix, @Nullable FixOutcome outcome, LocalDate today, BillingTerms terms) {
    if (!fix.fixedOn().isBefore(today.minusDays(GRACE_DAYS))) {
      return false;
    }
    // By then the rules see no job from before the fix.
    boolean monthOld = fix.fixedOn().isBefore(today.minusDays(RunRate.MONTH));
    if (outcome != null && outcome.status() == FixOutcome.Status.WAITING) {
      return monthOld && fix.watched().kind().isOfJobs();
    }
    BeforeAndAfter measured = outcome == null ? null : outcome.measured();
    return fix.noticed()
        || monthOld
        || measured == null
        || !measured.confirms(fix.promisedSaving(terms));
  }
}
