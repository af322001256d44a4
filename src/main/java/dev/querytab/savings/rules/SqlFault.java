package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.googlesql.lint.Remark;
import dev.querytab.googlesql.lint.SqlRule;
import dev.querytab.pricing.Pricing;
import dev.querytab.savings.evidence.ParsedQuery;
import dev.querytab.savings.evidence.RuleInputs;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** One of the SQL rules, run over the queries that cost enough to matter. */
public record SqlFault(SqlRule rule) implements SavingsRule {
  static final String NO_MONEY =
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
    if (inputs.texts().isEmpty()) {
      context.couldNotCheck("there is no query text");
    } else if (rule.needsLayouts() && inputs.catalog().layouts().isEmpty()) {
      context.couldNotCheck("there is no COLUMNS data on how tables are partitioned");
    }
    if (inputs.works().stream().anyMatch(work -> work.keepsHaving(RecurringWork.UNPRICED))) {
      context.couldNotCheck(RuleInputs.UNPRICED);
    }
    for (RecurringWork work : inputs.costly()) {
      if (rule.needsLayouts() && !inputs.catalog().layouts().isEmpty()) {
        work.tablesRead().stream()
            .filter(table -> requireNonNullElse(inputs.size(table), 0L) >= Pricing.GIB)
            .filter(table -> !inputs.catalog().layouts().containsKey(table))
            .forEach(table -> context.couldNotCheck(table, SharedPhrases.NO_LAYOUT));
      }
      ParsedQuery text = inputs.texts().get(work.key());
      List<Remark> remarks =
          text == null
              ? List.of()
              : text.remarks().stream().filter(remark -> remark.rule().id().equals(id())).toList();
      // What ran once is past mending.
      if (!remarks.isEmpty() && work.runs(RecurringWork.EXECUTED) > 1 && !isMeant(work)) {
        context.found(draft(context, work, remarks));
      }
    }
  }

  /** A job that fills a table wants every column, and one that rebuilds it every partition. */
  private boolean isMeant(RecurringWork work) {
    return !work.tablesWritten().isEmpty()
        && work.is("SELECT", "CREATE_TABLE_AS_SELECT")
        && Set.of("select-star", "missing-partition-filter").contains(id());
  }

  private FindingBuilder draft(RuleContext context, RecurringWork work, List<Remark> remarks) {
    FindingBuilder draft =
        FindingBuilder.about(work, work.name() + ": " + rule.title())
            .fix(rule.fix(), null)
            .risk(rule.risk());
    remarks.stream()
        .limit(SharedPhrases.LISTED)
        .forEach(remark -> draft.because("Line " + remark.line() + ": " + remark.message()));
    boolean reserved = work.runs(RecurringWork.RESERVED) > 0;
    return switch (rule.effect()) {
      case RESULT -> draft.sum(worth(rule));
      case SLOTS ->
          reserved ? atStake(context, draft, work, RecurringWork.RESERVED) : draft.sum(NO_MONEY);
      case BYTES -> atStake(context, draft, work, RecurringWork.ALL);
    };
  }

  private static FindingBuilder atStake(
      RuleContext context, FindingBuilder draft, RecurringWork work, Predicate<JobGroup> which) {
    if (!work.runRate().recurring()) {
      return draft.sum(SharedPhrases.tooRare(context, work, which));
    }
    return draft
        .atStake(work.monthly(which))
        .sum(
            "The query cost "
                + context.spent(work, which)
                + ". How much of that the change removes cannot be told from its text; ./querytab check prices the new version with a dry run.");
  }

  /** What following the rule is worth, in a sentence. */
  public static String worth(SqlRule rule) {
    return switch (rule.effect()) {
      case BYTES -> "It lowers the bytes billed.";
      case SLOTS -> NO_MONEY;
      case RESULT -> "This is about the result, not the cost.";
    };
  }
}
