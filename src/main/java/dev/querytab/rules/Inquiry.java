package dev.querytab.rules;

import com.google.common.base.Suppliers;
import dev.querytab.capacity.Remainder;
import dev.querytab.capacity.WhatIf;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.QueryText;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Profile;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rule's look at the evidence: what it finds, and what it could not check. */
public final class Inquiry {
  /** A to-do list has to be short. The rest come up as these are dealt with. */
  private static final int MOST_WITHOUT_A_SAVING = 25;

  /** These make up the total, so far more are kept. */
  private static final int MOST_FINDINGS = 500;

  public static final String FAILED = "Querytab failed with ";

  private final Evidence evidence;
  private final Supplier<List<WhatIf>> whatIfs;
  private final List<Draft> drafts = new ArrayList<>();
  private final Map<String, Set<String>> unchecked = new LinkedHashMap<>();

  /**
   * What all the rules found.
   *
   * @param remaining the work that is left once the findings are fixed
   * @param whatIfs the replays of that remainder
   */
  public record Results(List<Check> checks, Remainder remaining, List<WhatIf> whatIfs) {}

  private Inquiry(Evidence evidence, Supplier<List<WhatIf>> whatIfs) {
    this.evidence = evidence;
    this.whatIfs = whatIfs;
  }

  /**
   * Runs the rules, and the one on the pricing model last, since it judges what the others leave.
   *
   * @param open the ids that take one of a rule's places
   * @param setAside the ids whose change is not going to be made
   * @param onFailure told of a rule that throws, which does not stop the others
   */
  public static Results runAll(
      List<Rule> rules,
      Evidence evidence,
      Predicate<String> open,
      Predicate<String> setAside,
      BiConsumer<Rule, RuntimeException> onFailure) {
    Map<String, Double> sharesLeft = new HashMap<>();
    Set<String> unsized = new HashSet<>();
    Remainder remaining =
        new Remainder(
            profile -> sharesLeft.getOrDefault(Work.keyOf(profile), 1.0),
            profile -> unsized.contains(Work.keyOf(profile)));
    Supplier<List<WhatIf>> whatIfs =
        Suppliers.memoize(() -> WhatIf.ofLastMonth(evidence.reading(), remaining));
    Map<Rule, Check> checks = new HashMap<>();
    for (Rule rule :
        rules.stream().sorted(Comparator.comparing(PricingModel.class::isInstance)).toList()) {
      Check check;
      try {
        check = run(rule, new Inquiry(evidence, whatIfs), open);
      } catch (RuntimeException e) {
        onFailure.accept(rule, e);
        check = failed(rule, e);
      }
      checks.put(rule, check);
      if (!(rule instanceof PricingModel)) {
        check.findings().stream()
            .filter(finding -> !setAside.test(finding.id()))
            .forEach(
                finding -> {
                  finding.claims().forEach(claim -> takeOff(claim, evidence, sharesLeft));
                  if (finding.claims().isEmpty()
                      && finding.atStake() != null
                      && finding.meter().kind() == Meter.Kind.COMPUTE) {
                    unsized.addAll(finding.meter().keys());
                  }
                });
      }
    }
    return new Results(rules.stream().map(checks::get).toList(), remaining, whatIfs.get());
  }

  /** Of the claims on one piece of work, only the largest counts. */
  private static void takeOff(Claim claim, Evidence evidence, Map<String, Double> sharesLeft) {
    Work work = claim.work(evidence);
    if (work != null && claim.amount().signum() > 0) {
      double share = claim.amount().doubleValue() / work.monthly(Work.ALL).doubleValue();
      sharesLeft.merge(work.key(), Math.max(0, 1 - share), Math::min);
    }
  }

  public static Check failed(Rule rule, RuntimeException failure) {
    return new Check(
        rule.id(),
        rule.title(),
        List.of(),
        0,
        List.of("Could not check: " + FAILED + failure + "."));
  }

  private static Check run(Rule rule, Inquiry inquiry, Predicate<String> isOpen) {
    rule.check(inquiry);
    Comparator<BigDecimal> largestFirst =
        Comparator.nullsLast(Comparator.<BigDecimal>reverseOrder());
    inquiry.drafts.sort(
        Comparator.comparing(Draft::saving, largestFirst)
            .thenComparing(draft -> draft.atStake(), largestFirst)
            .thenComparingDouble(draft -> -draft.touched()));
    List<Finding> findings = new ArrayList<>();
    int open = 0;
    while (findings.size() < inquiry.drafts.size()
        && open
            < (inquiry.drafts.get(findings.size()).saving() == null
                ? MOST_WITHOUT_A_SAVING
                : MOST_FINDINGS)) {
      Finding finding = inquiry.drafts.get(findings.size()).finish(rule.id(), inquiry.evidence);
      findings.add(finding);
      open += isOpen.test(finding.id()) ? 1 : 0;
    }
    List<String> gaps =
        inquiry.unchecked.entrySet().stream()
            .map(
                gap ->
                    "Could not check"
                        + (gap.getValue().isEmpty()
                            ? ""
                            : " " + Formats.some(List.copyOf(gap.getValue())))
                        + ": "
                        + gap.getKey()
                        + ".")
            .toList();
    return new Check(
        rule.id(), rule.title(), findings, inquiry.drafts.size() - findings.size(), gaps);
  }

  Evidence evidence() {
    return evidence;
  }

  /** The replays of what remains, for the rule that runs last. */
  List<WhatIf> whatIfs() {
    return whatIfs.get();
  }

  /** Dropped if the money in it is too little to be worth anyone's time. */
  void found(Draft draft) {
    BigDecimal money = draft.saving() != null ? draft.saving() : draft.atStake();
    if (money == null || money.compareTo(evidence.floor()) >= 0) {
      drafts.add(draft);
    }
  }

  void couldNotCheck(String reason) {
    unchecked.computeIfAbsent(reason, key -> new LinkedHashSet<>());
  }

  void couldNotCheck(String subject, String reason) {
    unchecked.computeIfAbsent(reason, key -> new LinkedHashSet<>()).add(subject);
  }

  /** The costly queries that keep being run, with a note where the data cannot show any. */
  List<Work> recurring() {
    evidence.gapsInWork().forEach(this::couldNotCheck);
    return evidence.recurring();
  }

  /** Null, with a note, unless its text is there and parses. */
  @Nullable QueryText parsed(Work work) {
    QueryText text = evidence.parsed(work);
    if (text == null) {
      couldNotCheck(
          work.name(),
          evidence.texts().containsKey(work.key())
              ? "the SQL does not parse"
              : "there is no query text");
    }
    return text;
  }

  /** Every table of the newest snapshots, with a note if there is none. */
  List<StoredTable> tables() {
    if (evidence.tables().isEmpty()) {
      couldNotCheck("there are no table sizes");
    }
    return evidence.tables();
  }

  /** Notes why if not. */
  boolean seesEveryAccount() {
    boolean onlyOwn =
        new Coverage(evidence.reading().inventory().spans(), evidence.month())
            .onlyOwnJobs(evidence.month().period());
    if (onlyOwn) {
      couldNotCheck("only one account's jobs were collected");
    }
    return !onlyOwn;
  }

  /** Whether every read of the last so many days is known; notes why if not. */
  boolean seesReads(int days) {
    String gap = evidence.sight().gap(days);
    if (gap != null) {
      couldNotCheck(gap);
    }
    return gap == null;
  }

  String money(@Nullable BigDecimal amount) {
    return evidence.reading().settings().formats().money(amount);
  }

  /** "$12.50 in 300 runs in the last 30 days". */
  String spent(Work work, Predicate<Profile> which) {
    return money(work.cost(which))
        + " in "
        + Formats.count(work.runs(which), "run")
        + " "
        + work.pace().seen();
  }

  /** Claims a share of some of the work's runs, and shows the sum. */
  Draft saveRuns(Draft draft, Work work, Predicate<Profile> which, long avoided) {
    long runs = work.runs(which);
    BigDecimal saving =
        work.pace()
            .monthly(
                work.cost(which)
                    .multiply(BigDecimal.valueOf(Math.min(avoided, runs)))
                    .divide(BigDecimal.valueOf(runs), MathContext.DECIMAL64));
    return draft
        .saves(Claim.on(work, saving))
        .atStake(work.monthly(which))
        .sum(
            money(work.cost(which))
                + " × "
                + Formats.count(Math.min(avoided, runs))
                + " of "
                + Formats.count(runs, "run")
                + work.pace().scaling()
                + " = "
                + money(saving));
  }

  static BigDecimal monthly(Collection<Work> works, Predicate<Profile> which) {
    return works.stream().map(work -> work.monthly(which)).reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
