package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.SavingsRules;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has become of earlier findings.
 *
 * @param noticed fixes that nobody told us of
 * @param regressed the ids of fixed findings that are back
 * @param outcomes by the key of each fix of the last year that has spend to measure
 */
record FixDetection(List<Fix> noticed, List<String> regressed, Map<String, FixOutcome> outcomes) {
  static final FixDetection NONE = new FixDetection(List.of(), List.of(), Map.of());

  /** Older fixes leave the ledger, since so much else has changed by then. */
  static final int LEDGER_DAYS = 365;

  /** A finding can outlast its fix by a week, since the rules go by recent runs. */
  static final int GRACE_DAYS = 8;

  private static final int DAYS_BEFORE = DailyCosts.FOUR_WEEKS + 1;

  static FixDetection of(RuleInputs inputs, FindingLog log, List<Finding> findings, Instant asOf) {
    ReadSession session = inputs.session();
    ZoneId zone = session.settings().zone();
    BillingTerms terms = session.pricing().terms();
    LocalDate today = LocalDate.ofInstant(asOf, zone);
    Set<String> found = findings.stream().map(Finding::id).collect(Collectors.toSet());
    List<Fix> fixes =
        log.fixes().stream()
            .filter(fix -> fix.isInLedgerOn(today) && fix.promise().isMetered())
            .toList();
    List<FindingLog.Entry> gone =
        log.entries().values().stream()
            .filter(
                entry ->
                    !found.contains(entry.id())
                        && entry.mark() != FindingLog.Mark.DISMISSED
                        && log.fixOf(entry.id()).isEmpty()
                        && entry.promise().isMetered())
            .sorted(Comparator.comparing(FindingLog.Entry::id))
            .toList();
    LocalDate earliest =
        Stream.concat(
                fixes.stream().map(Fix::earliestOn),
                gone.stream().map(entry -> log.earliestFix(entry, zone)))
            .reduce(today, Comparators::min);
    SpendMeters meters =
        new SpendMeters(
            session, inputs.catalog(), new Period(earliest.minusDays(DAYS_BEFORE), today, zone));
    SavingsAllocation credit = new SavingsAllocation(meters, findings, terms);

    List<Fix> noticed = new ArrayList<>();
    for (FindingLog.Entry entry : gone) {
      LocalDate lastFound = LocalDate.ofInstant(entry.lastFound(), zone);
      meters
          .change(entry.promise().meter(), log.earliestFix(entry, zone), lastFound, LocalDate.MAX)
          .map(fell -> new Fix(entry.id(), entry.promise(), fell, fell, true, null))
          .filter(fix -> saves(fix, credit.atMost(fix), inputs))
          .ifPresent(noticed::add);
    }
    Map<Fix, FixOutcome> outcomes = outcomes(credit, fixes, noticed);
    // Those that drop out give back the spend that they were tried with.
    if (noticed.removeIf(fix -> !isNoticeable(fix, requireNonNull(outcomes.get(fix)), inputs))) {
      outcomes.clear();
      outcomes.putAll(outcomes(credit, fixes, noticed));
    }
    List<String> regressed =
        log.fixes().stream()
            .filter(
                fix ->
                    fix.undoneOn() == null
                        && found.contains(fix.findingId())
                        && canBeSeen(fix)
                        && hasFailed(fix, outcomes.get(fix), today, terms))
            .map(Fix::findingId)
            .toList();
    Map<String, FixOutcome> byKey = new HashMap<>();
    outcomes.forEach((fix, outcome) -> byKey.put(fix.key(), outcome));
    return new FixDetection(noticed, regressed, byKey);
  }

  private static Map<Fix, FixOutcome> outcomes(
      SavingsAllocation credit, List<Fix> recorded, List<Fix> noticed) {
    return credit.outcomes(
        Stream.concat(recorded.stream(), noticed.stream()).toList(), noticed::contains);
  }

  private static boolean saves(Fix fix, FixOutcome outcome, RuleInputs inputs) {
    BeforeAndAfter measured = outcome.measured();
    return measured != null
        && measured.holds(fix.promise().amount(inputs.session().pricing().terms()))
        && measured.monthlySaving().compareTo(inputs.floor()) >= 0;
  }

  /** Without a promise, work that merely stopped is no saving of ours. */
  private static boolean isNoticeable(Fix fix, FixOutcome outcome, RuleInputs inputs) {
    return saves(fix, outcome, inputs)
        && (fix.promise().listUsd() != null
            || requireNonNull(outcome.measured()).afterLately().signum() > 0);
  }

  private static boolean canBeSeen(Fix fix) {
    return SavingsRules.ALL.stream()
        .anyMatch(rule -> rule.id().equals(fix.promise().rule()) && rule.seesItsFix());
  }

  /** For a fix whose finding is still found. A gap in the data shows no failure. */
  private static boolean hasFailed(
      Fix fix, @Nullable FixOutcome outcome, LocalDate today, BillingTerms terms) {
    if (!fix.fixedOn().isBefore(today.minusDays(GRACE_DAYS))) {
      return false;
    }
    // By then the rules see no job from before the fix.
    boolean monthOld = fix.fixedOn().isBefore(today.minusDays(RunRate.MONTH));
    if (outcome != null && outcome.verdict() == FixOutcome.Verdict.WAITING) {
      return monthOld && fix.promise().meter().kind().isOfJobs();
    }
    BeforeAndAfter measured = outcome == null ? null : outcome.measured();
    return fix.noticed()
        || monthOld
        || measured == null
        || !measured.holds(fix.promise().amount(terms));
  }
}
