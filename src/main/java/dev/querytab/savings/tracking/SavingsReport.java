package dev.querytab.savings.tracking;

import dev.querytab.analysis.capacity.RemainingWork;
import dev.querytab.analysis.capacity.WhatIf;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.RuleResult;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest findings as the user has left them: those to do, those set aside, and those fixed. */
public final class SavingsReport {
  private static final Memo<SavingsReport> MEMO = new Memo<>(Memo.Lifetime.UNTIL_ANY_WRITE);

  private final LatestReview review;
  private final RuleRun assessment;
  private final FindingLog log;
  private final List<OpenFinding> todos;
  private final List<LedgerLine> ledger;

  private SavingsReport(LatestReview review, ReadSession session, Instant now) {
    this.review = review;
    this.assessment = review.assessment();
    LocalDate today = LocalDate.ofInstant(assessment.asOf(), session.settings().zone());
    FindingLog stored = FindingLog.read(session.handle());
    this.log = review.recorded() ? stored : stored.after(assessment.followUp(), today);
    this.todos =
        OpenFinding.rank(
            assessment.findings().stream()
                .filter(finding -> log.isOpen(finding.id(), now))
                .toList(),
            assessment.findings().stream()
                .filter(finding -> log.fixOf(finding.id()).isPresent())
                .toList(),
            finding ->
                Optional.ofNullable(log.entries().get(finding.id()))
                    .map(FindingLog.Entry::reopenedAt)
                    .orElse(null));
    this.ledger =
        log.fixes().stream()
            .filter(fix -> fix.isInLedgerOn(today))
            .sorted(Comparator.comparing(Fix::fixedOn).reversed().thenComparing(Fix::findingId))
            .map(
                fix ->
                    LedgerLine.of(
                        fix,
                        assessment.followUp().outcomes().get(fix.key()),
                        session.pricing().terms()))
            .toList();
  }

  /** From the last review, or where these books have had none, from one that records nothing. */
  public static SavingsReport of(ReadSession session) {
    return MEMO.get(
        session, () -> new SavingsReport(SavingsReviewer.latest(session), session, session.now()));
  }

  /** Why the findings are not those of the data that is stored now, as a sentence; else null. */
  public @Nullable String pending() {
    return review.failed()
        ? "The last check of the data failed, and the log says why. It will be tried again."
        : review.outdated().getAsBoolean() ? "New data is being checked." : null;
  }

  /**
   * Largest saving first, then those without one by what is at stake. Each is whole, not the
   * conditions' share.
   */
  public List<OpenFinding> todos(List<Condition> conditions) {
    return conditions.isEmpty()
        ? todos
        : todos.stream().filter(todo -> todo.finding().concerns(conditions)).toList();
  }

  /** Null if none of these has an estimate, or there are none and nothing has been looked at. */
  public @Nullable BigDecimal total(List<OpenFinding> some) {
    return some.isEmpty() && hasLooked()
        ? BigDecimal.ZERO
        : sum(some.stream().map(OpenFinding::counted)).orElse(null);
  }

  /** Whether to have found nothing means that there is nothing. */
  public boolean hasLooked() {
    return assessment.anyData()
        && pending() == null
        && checks().stream()
            .anyMatch(check -> check.gaps().isEmpty() || !check.findings().isEmpty());
  }

  public String headline(List<OpenFinding> some, Formats formats) {
    String pending = pending();
    if (some.isEmpty() && !hasLooked()) {
      return pending == null
          ? "What can be saved is unknown: "
              + (assessment.anyData()
                  ? "every rule lacks some of its data."
                  : "no rule could check anything.")
          : "What can be saved is not known yet. " + pending;
    }
    return summary(some, formats) + (pending == null ? "" : " " + pending);
  }

  private String summary(List<OpenFinding> some, Formats formats) {
    long changes = some.stream().filter(OpenFinding::saves).count();
    if (changes > 0) {
      return Formats.count(changes, "change")
          + " would save about "
          + formats.money(total(some))
          + " a month"
          + sum(some.stream()
                  .filter(todo -> todo.finding().savesSlotTime())
                  .map(OpenFinding::counted))
              .filter(slots -> slots.signum() > 0)
              .map(slots -> "; " + formats.money(slots) + " of that only where slots autoscale.")
              .orElse(".");
    }
    return some.isEmpty()
        ? todos.isEmpty()
            ? assessment.findings().isEmpty()
                ? "The rules that could check found nothing to save."
                : "Nothing is left to do: each finding is done, dismissed or snoozed."
            : "No finding touches this filter."
        : (total(some) == null
                ? "No saving can be estimated, but "
                : "No further saving is on offer, but ")
            + Formats.count(some.size(), "finding")
            + (some.size() == 1 ? " is" : " are")
            + " worth a look.";
  }

  /** Whether it is open or not. */
  public Optional<Finding> finding(String id) {
    return assessment.findings().stream().filter(finding -> finding.id().equals(id)).findFirst();
  }

  public FindingLog log() {
    return log;
  }

  public List<FindingLog.Entry> setAside(Instant now) {
    return log.entries().values().stream()
        .filter(entry -> entry.setAside(now))
        .sorted(Comparator.comparing(FindingLog.Entry::id))
        .toList();
  }

  public List<LedgerLine> ledger() {
    return ledger;
  }

  /** A month's, over the fixes that are measured; null if none is. */
  public @Nullable BigDecimal realised() {
    return sum(ledger.stream().map(LedgerLine::monthlySaving)).orElse(null);
  }

  /** By those same fixes; null if none of them had an estimate. */
  public @Nullable BigDecimal promised() {
    return sum(ledger.stream()
            .filter(line -> line.monthlySaving() != null)
            .map(LedgerLine::promised))
        .orElse(null);
  }

  public @Nullable BigDecimal savedSoFar() {
    return sum(ledger.stream().map(LedgerLine::savedSoFar)).orElse(null);
  }

  /** What to know before quoting what was realised. */
  public List<String> ledgerNotes() {
    long without =
        ledger.stream()
            .filter(line -> line.measured() == null && line.fix().undoneOn() == null)
            .count();
    return without == 0
        ? List.of()
        : List.of(
            "Lines of the ledger that have no figure of their own, and say why: "
                + without
                + " of "
                + ledger.size()
                + ".");
  }

  public List<RuleResult> checks() {
    return assessment.checks();
  }

  /** Each sentence on what could not be checked, with the rules that say it. */
  public Map<String, List<RuleResult>> gaps() {
    Map<String, List<RuleResult>> gaps = new LinkedHashMap<>();
    checks()
        .forEach(
            check ->
                check
                    .gaps()
                    .forEach(
                        gap -> gaps.computeIfAbsent(gap, key -> new ArrayList<>()).add(check)));
    return gaps;
  }

  /** The replays that the review made, which are too slow to make for each request. */
  public List<WhatIf> whatIfs() {
    return assessment.whatIfs();
  }

  /** The work that is left once the findings are fixed. */
  public RemainingWork remaining() {
    return assessment.remaining();
  }

  public SqlCoverage sql() {
    return assessment.sql();
  }

  /** What to know before quoting the total. */
  public List<String> notes(List<Condition> conditions, Formats formats) {
    if (!assessment.anyData() && pending() != null) {
      return List.of();
    }
    long blind = checks().stream().filter(check -> !check.gaps().isEmpty()).count();
    BigDecimal compute = WhatIf.paidNow(whatIfs());
    return Stream.of(
            !whatIfs().isEmpty() && assessment.daysOfJobs() < RunRate.WEEK
                ? "The jobs cover only "
                    + Formats.count(assessment.daysOfJobs(), "day")
                    + ", too few to tell what recurs. A month's figures are scaled up little or not at all, and may be far too low."
                : compute == null || compute.signum() == 0
                    ? "Savings are estimates for 30 days."
                    : "Savings are estimates for 30 days at the recent pace, at which all compute costs "
                        + formats.money(compute)
                        + (assessment.monthlyStorage() == null
                            ? "; the cost of storage is unknown."
                            : " and storage " + formats.money(assessment.monthlyStorage()) + "."),
            "They are from the data up to "
                + formats.time(assessment.asOf())
                + ", whatever period is chosen. Where findings touch the same spend, only the largest counts.",
            conditions.isEmpty()
                ? null
                : "Each finding that touches the filter is shown whole, not at the filter's share.",
            blind == 0
                ? null
                : blind
                    + " of "
                    + checks().size()
                    + " rules could not check everything, so more may be on offer.",
            sql().sentence())
        .filter(Objects::nonNull)
        .toList();
  }

  private static Optional<BigDecimal> sum(Stream<@Nullable BigDecimal> amounts) {
    return amounts.filter(Objects::nonNull).reduce(BigDecimal::add);
  }
}
