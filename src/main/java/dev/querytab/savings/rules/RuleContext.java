package dev.querytab.savings.rules;

import com.google.common.base.Suppliers;
import dev.querytab.analysis.capacity.RemainingWork;
import dev.querytab.analysis.capacity.WhatIf;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.ParsedQuery;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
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
public final class RuleContext {
  /** A to-do list has to be short. The rest come up as these are dealt with. */
  private static final int MOST_WITHOUT_A_SAVING = 25;

  /** These make up the total, so far more are kept. */
  private static final int MOST_FINDINGS = 500;

  public static final String FAILED = "Querytab failed with ";

  private final RuleInputs inputs;
  private final Supplier<List<WhatIf>> whatIfs;
  private final List<FindingBuilder> drafts = new ArrayList<>();
  private final Map<String, Set<String>> unchecked = new LinkedHashMap<>();

  /**
   * What all the rules found.
   *
   * @param remaining the work that is left once the findings are fixed
   * @param whatIfs the replays of that remainder
   */
  public record Results(List<RuleResult> checks, RemainingWork remaining, List<WhatIf> whatIfs) {}

  private RuleContext(RuleInputs inputs, Supplier<List<WhatIf>> whatIfs) {
    this.inputs = inputs;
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
      List<SavingsRule> rules,
      RuleInputs inputs,
      Predicate<String> open,
      Predicate<String> setAside,
      BiConsumer<SavingsRule, RuntimeException> onFailure) {
    Map<String, Double> sharesLeft = new HashMap<>();
    Set<String> unsized = new HashSet<>();
    RemainingWork remaining =
        new RemainingWork(
            group -> sharesLeft.getOrDefault(RecurringWork.keyOf(group), 1.0),
            group -> unsized.contains(RecurringWork.keyOf(group)));
    Supplier<List<WhatIf>> whatIfs =
        Suppliers.memoize(() -> WhatIf.ofLastMonth(inputs.session(), remaining));
    Map<SavingsRule, RuleResult> checks = new HashMap<>();
    for (SavingsRule rule :
        rules.stream().sorted(Comparator.comparing(PricingModel.class::isInstance)).toList()) {
      RuleResult check;
      try {
        check = run(rule, new RuleContext(inputs, whatIfs), open);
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
                  finding.claims().forEach(claim -> takeOff(claim, inputs, sharesLeft));
                  if (finding.claims().isEmpty()
                      && finding.atStake() != null
                      && finding.meter().kind() == WatchedSpend.Kind.COMPUTE) {
                    unsized.addAll(finding.meter().keys());
                  }
                });
      }
    }
    return new Results(rules.stream().map(checks::get).toList(), remaining, whatIfs.get());
  }

  /** Of the claims on one piece of work, only the largest counts. */
  private static void takeOff(
      SavingClaim claim, RuleInputs inputs, Map<String, Double> sharesLeft) {
    RecurringWork work = claim.work(inputs);
    if (work != null && claim.amount().signum() > 0) {
      double share = claim.amount().doubleValue() / work.monthly(RecurringWork.ALL).doubleValue();
      sharesLeft.merge(work.key(), Math.max(0, 1 - share), Math::min);
    }
  }

  public static RuleResult failed(SavingsRule rule, RuntimeException failure) {
    return new RuleResult(
        rule.id(),
        rule.title(),
        List.of(),
        0,
        List.of("Could not check: " + FAILED + failure + "."));
  }

  private static RuleResult run(SavingsRule rule, RuleContext context, Predicate<String> isOpen) {
    rule.check(context);
    Comparator<BigDecimal> largestFirst =
        Comparator.nullsLast(Comparator.<BigDecimal>reverseOrder());
    context.drafts.sort(
        Comparator.comparing(FindingBuilder::saving, largestFirst)
            .thenComparing(draft -> draft.atStake(), largestFirst)
            .thenComparingDouble(draft -> -draft.touched()));
    List<Finding> findings = new ArrayList<>();
    int open = 0;
    while (findings.size() < context.drafts.size()
        && open
            < (context.drafts.get(findings.size()).saving() == null
                ? MOST_WITHOUT_A_SAVING
                : MOST_FINDINGS)) {
      Finding finding = context.drafts.get(findings.size()).finish(rule.id(), context.inputs);
      findings.add(finding);
      open += isOpen.test(finding.id()) ? 1 : 0;
    }
    List<String> gaps =
        context.unchecked.entrySet().stream()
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
    return new RuleResult(
        rule.id(), rule.title(), findings, context.drafts.size() - findings.size(), gaps);
  }

  RuleInputs inputs() {
    return inputs;
  }

  /** The replays of what remains, for the rule that runs last. */
  List<WhatIf> whatIfs() {
    return whatIfs.get();
  }

  /** Dropped if the money in it is too little to be worth anyone's time. */
  void found(FindingBuilder draft) {
    BigDecimal money = draft.saving() != null ? draft.saving() : draft.atStake();
    if (money == null || money.compareTo(inputs.floor()) >= 0) {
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
  List<RecurringWork> recurring() {
    inputs.gapsInWork().forEach(this::couldNotCheck);
    return inputs.recurring();
  }

  /** Null, with a note, unless its text is there and parses. */
  @Nullable ParsedQuery parsed(RecurringWork work) {
    ParsedQuery text = inputs.parsed(work);
    if (text == null) {
      couldNotCheck(
          work.name(),
          inputs.texts().containsKey(work.key())
              ? "the SQL does not parse"
              : "there is no query text");
    }
    return text;
  }

  /** Every table of the newest snapshots, with a note if there is none. */
  List<StoredTable> tables() {
    if (inputs.tables().isEmpty()) {
      couldNotCheck("there are no table sizes");
    }
    return inputs.tables();
  }

  /** Notes why if not. */
  boolean seesEveryAccount() {
    boolean onlyOwn =
        new Coverage(inputs.session().summary().spans(), inputs.month())
            .onlyOwnJobs(inputs.month().period());
    if (onlyOwn) {
      couldNotCheck("only one account's jobs were collected");
    }
    return !onlyOwn;
  }

  /** Whether every read of the last so many days is known; notes why if not. */
  boolean seesReads(int days) {
    String gap = inputs.visibility().gap(days);
    if (gap != null) {
      couldNotCheck(gap);
    }
    return gap == null;
  }

  String money(@Nullable BigDecimal amount) {
    return inputs.session().settings().formats().money(amount);
  }

  /** "$12.50 in 300 runs in the last 30 days". */
  String spent(RecurringWork work, Predicate<JobGroup> which) {
    return money(work.cost(which))
        + " in "
        + Formats.count(work.runs(which), "run")
        + " "
        + work.runRate().seen();
  }

  /** Claims a share of some of the work's runs, and shows the sum. */
  FindingBuilder saveRuns(
      FindingBuilder draft, RecurringWork work, Predicate<JobGroup> which, long avoided) {
    long runs = work.runs(which);
    BigDecimal saving =
        work.runRate()
            .monthly(
                work.cost(which)
                    .multiply(BigDecimal.valueOf(Math.min(avoided, runs)))
                    .divide(BigDecimal.valueOf(runs), MathContext.DECIMAL64));
    return draft
        .saves(SavingClaim.on(work, saving))
        .atStake(work.monthly(which))
        .sum(
            money(work.cost(which))
                + " × "
                + Formats.count(Math.min(avoided, runs))
                + " of "
                + Formats.count(runs, "run")
                + work.runRate().scaling()
                + " = "
                + money(saving));
  }

  static BigDecimal monthly(Collection<RecurringWork> works, Predicate<JobGroup> which) {
    return works.stream().map(work -> work.monthly(which)).reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
