package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.googlesql.lint.SqlRule;
import dev.querytab.pricing.Pricing;
import dev.querytab.savings.evidence.ParsedQuery;
import dev.querytab.savings.evidence.RuleInputs;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Runs one of the SQL rules over the costly queries, as a savings rule. */
public record SqlFault(SqlRule rule) implements SavingsRule {
  static final String ONLY_FASTER =
      "It saves slot time, for which on-demand queries are not billed. They get faster, not cheaper.";

  @Override
  public String id() {
    return rule.id();
  }

  @Override
  public String title() {
    return rule.title();
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    if (inputs.withSqlRead().stream().allMatch(work -> inputs.queries().get(work.key()) == null)) {
      context.couldNotCheck("there is no query text");
    } else if (rule.needsLayouts() && !inputs.tables().anyLayouts()) {
      context.couldNotCheck(SharedPhrases.NO_LAYOUTS);
    }
    if (inputs.costliest().anyUnpriced()) {
      context.couldNotCheck(RuleInputs.UNPRICED);
    }
    for (RecurringWork work : inputs.costly()) {
      if (!inputs.queries().wasRead(work.key())) {
        continue;
      }
      if (rule.needsLayouts() && inputs.tables().anyLayouts()) {
        work.tablesRead().stream()
            .filter(table -> requireNonNullElse(inputs.size(table), 0L) >= Pricing.GIB)
            .filter(table -> inputs.layout(table) == null)
            .forEach(table -> context.couldNotCheck(table, SharedPhrases.NO_LAYOUT));
      }
      ParsedQuery query = inputs.queries().get(work.key());
      List<ParsedQuery.Fault> remarks =
          query == null
              ? List.of()
              : query.faults().stream().filter(fault -> fault.rule().equals(id())).toList();
      // A query that ran only once is not worth fixing.
      if (!remarks.isEmpty() && work.runs(RecurringWork.EXECUTED) > 1 && !isIntended(work)) {
        context.found(describe(context, work, remarks));
      }
    }
  }

  /** A job that fills a table wants every column, and one that rebuilds it every partition. */
  private boolean isIntended(RecurringWork work) {
    return work.buildsTable() && Set.of("select-star", "missing-partition-filter").contains(id());
  }

  private FindingBuilder describe(
      RuleContext context, RecurringWork work, List<ParsedQuery.Fault> remarks) {
    FindingBuilder finding =
        FindingBuilder.about(work, work.name() + ": " + rule.title())
            .fix(rule.fix())
            .risk(rule.risk());
    remarks.stream()
        .limit(SharedPhrases.MAX_LISTED)
        .forEach(remark -> finding.because("Line " + remark.line() + ": " + remark.message()));
    boolean reserved = work.usesReservation();
    return switch (rule.effect()) {
      case RESULT -> finding.arithmetic(benefit(rule));
      case SLOTS ->
          reserved
              ? atStake(context, finding, work, RecurringWork.RESERVED)
              : finding.arithmetic(ONLY_FASTER);
      case BYTES -> atStake(context, finding, work, RecurringWork.ALL);
    };
  }

  private static FindingBuilder atStake(
      RuleContext context, FindingBuilder finding, RecurringWork work, Predicate<JobGroup> which) {
    if (!work.recurs()) {
      return finding.arithmetic(SharedPhrases.tooRare(context, work, which));
    }
    return finding
        .atStake(work.monthly(which))
        .arithmetic(
            "The query cost "
                + context.spent(work, which)
                + ". How much of that the change removes cannot be told from its text; ./querytab check prices the new version with a dry run.");
  }

  /** What following the rule is worth, in a sentence. */
  public static String benefit(SqlRule rule) {
    return switch (rule.effect()) {
      case BYTES -> "It lowers the bytes billed.";
      case SLOTS -> ONLY_FASTER;
      case RESULT -> "This is about the result, not the cost.";
    };
  }
}
