package dev.querytab.savings;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Pace;
import dev.querytab.ledger.Period;
import dev.querytab.price.Terms;
import dev.querytab.rules.Finding;
import dev.querytab.rules.Rules;
import dev.querytab.usage.Reading;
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
record FollowUp(List<Fix> noticed, List<String> regressed, Map<String, Outcome> outcomes) {
  static final FollowUp NONE = new FollowUp(List.of(), List.of(), Map.of());

  /** Older fixes leave the ledger, since so much else has changed by then. */
  static final int LEDGER_DAYS = 365;

  /** A finding can outlast its fix by a week, since the rules go by recent runs. */
  static final int GRACE_DAYS = 8;

  private static final int DAYS_BEFORE = DailyCosts.FOUR_WEEKS + 1;

  static FollowUp of(Evidence evidence, FindingLog log, List<Finding> findings, Instant asOf) {
    Reading reading = evidence.reading();
    ZoneId zone = reading.settings().zone();
    Terms terms = reading.pricing().terms();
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
    Meters meters =
        new Meters(
            reading, evidence.catalog(), new Period(earliest.minusDays(DAYS_BEFORE), today, zone));
    Credit credit = new Credit(meters, findings, terms);

    List<Fix> noticed = new ArrayList<>();
    for (FindingLog.Entry entry : gone) {
      LocalDate lastFound = LocalDate.ofInstant(entry.lastFound(), zone);
      meters
          .change(entry.promise().meter(), log.earliestFix(entry, zone), lastFound, LocalDate.MAX)
          .map(fell -> new Fix(entry.id(), entry.promise(), fell, fell, true, null))
          .filter(fix -> saves(fix, credit.atMost(fix), evidence))
          .ifPresent(noticed::add);
    }
    Map<Fix, Outcome> outcomes = outcomes(credit, fixes, noticed);
    // Those that drop out give back the spend that they were tried with.
    if (noticed.removeIf(fix -> !isNoticeable(fix, requireNonNull(outcomes.get(fix)), evidence))) {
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
    Map<String, Outcome> byKey = new HashMap<>();
    outcomes.forEach((fix, outcome) -> byKey.put(fix.key(), outcome));
    return new FollowUp(noticed, regressed, byKey);
  }

  private static Map<Fix, Outcome> outcomes(Credit credit, List<Fix> recorded, List<Fix> noticed) {
    return credit.outcomes(
        Stream.concat(recorded.stream(), noticed.stream()).toList(), noticed::contains);
  }

  private static boolean saves(Fix fix, Outcome outcome, Evidence evidence) {
    Measurement measured = outcome.measured();
    return measured != null
        && measured.holds(fix.promise().amount(evidence.reading().pricing().terms()))
        && measured.monthlySaving().compareTo(evidence.floor()) >= 0;
  }

  /** Without a promise, work that merely stopped is no saving of ours. */
  private static boolean isNoticeable(Fix fix, Outcome outcome, Evidence evidence) {
    return saves(fix, outcome, evidence)
        && (fix.promise().listUsd() != null
            || requireNonNull(outcome.measured()).afterLately().signum() > 0);
  }

  private static boolean canBeSeen(Fix fix) {
    return Rules.ALL.stream()
        .anyMatch(rule -> rule.id().equals(fix.promise().rule()) && rule.seesItsFix());
  }

  /** For a fix whose finding is still found. A gap in the data shows no failure. */
  private static boolean hasFailed(
      Fix fix, @Nullable Outcome outcome, LocalDate today, Terms terms) {
    if (!fix.fixedOn().isBefore(today.minusDays(GRACE_DAYS))) {
      return false;
    }
    // By then the rules see no job from before the fix.
    boolean monthOld = fix.fixedOn().isBefore(today.minusDays(Pace.MONTH));
    if (outcome != null && outcome.verdict() == Outcome.Verdict.WAITING) {
      return monthOld && fix.promise().meter().kind().isOfJobs();
    }
    Measurement measured = outcome == null ? null : outcome.measured();
    return fix.noticed()
        || monthOld
        || measured == null
        || !measured.holds(fix.promise().amount(terms));
  }
}
