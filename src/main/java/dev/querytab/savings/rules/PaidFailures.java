package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.StoreSummary;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Recurring work that is cancelled, or fails, after it has spent. */
final class PaidFailures implements SavingsRule {
  private static final int MIN_FAILURES = 5;

  /** The fraction of runs that must fail, since any query is cancelled now and then. */
  private static final double MIN_SHARE = 0.1;

  private static final Predicate<JobGroup> PAID =
      RecurringWork.ON_DEMAND.or(RecurringWork.RESERVED).and(group -> group.billing().failed());

  /** A query's runs on one day, in scripts that then failed. */
  private record ScriptRuns(
      long fingerprint, int daysAgo, int billingClass, long jobs, long bytesBilled, long slotMs) {}

  @Override
  public String title() {
    return "Jobs that fail or are cancelled after spending";
  }

  @Override
  public void check(RuleContext context) {
    Map<String, List<ScriptRuns>> inFailedScripts = inFailedScripts(context.inputs());
    StoreSummary summary = context.inputs().session().summary();
    for (RecurringWork work : context.recurring()) {
      CostAccumulator inScripts = new CostAccumulator();
      int days = 0;
      for (ScriptRuns runs : inFailedScripts.getOrDefault(work.key(), List.of())) {
        int day = 1 << runs.daysAgo();
        if ((day & work.runRate().countedDays()) != 0) {
          inScripts.add(
              summary.billingClass(runs.billingClass()),
              runs.jobs(),
              runs.bytesBilled(),
              runs.slotMs(),
              0);
          days |= day;
        }
      }
      if (failsOften(work.runs(PAID), work) && work.keepsHappening(PAID)) {
        Set<String> reasons =
            work.groups()
                .filter(PAID)
                .map(group -> group.billing().facts().errorReason())
                .map(why -> "stopped".equals(why) ? "cancelled or timed out" : "failed with " + why)
                .collect(Collectors.toCollection(TreeSet::new));
        BigDecimal wasted = work.monthly(PAID);
        context.found(
            FindingBuilder.about(
                    work,
                    "Mend or stop " + work.name() + ", which keeps failing after it has spent")
                .atStake(wasted)
                .saves(SavingClaim.on(work, wasted))
                .because(
                    "%s of its %s %s %s, and were still billed.",
                    Formats.count(work.runs(PAID)),
                    Formats.count(work.runs(RecurringWork.ALL), "run"),
                    work.runRate().periodPhrase(),
                    String.join(", or ", reasons))
                .arithmetic(
                    context.spent(work, PAID)
                        + work.runRate().scalingPhrase()
                        + " = "
                        + context.money(wasted))
                .assuming(
                    "Those runs are not needed, being retried or given up. Runs that succeed in their place still cost money.")
                .fix(
                    "Open a failed run from the query's page to see its error. If a client gives up on it, raise that timeout or stop the schedule; if it retries, limit the retries.")
                .risk("A run that is left to finish may bill more than one that was cancelled."));
      } else if (context.inputs().isSummed(work)) {
        context.couldNotCheck(work.name(), SharedPhrases.SUMMED);
      } else if (failsOften(inScripts.jobs(), work) && work.runRate().isRegular(days)) {
        BigDecimal spent = inScripts.totals(work.pricing()).pricedCost();
        context.found(
            FindingBuilder.about(
                    work, "Fix the script that keeps failing after it has run " + work.name())
                .atStake(work.runRate().monthly(spent))
                .because(
                    "It ran %s %s in scripts that then failed, at a cost of %s.",
                    Formats.count(inScripts.jobs(), "time"),
                    work.runRate().periodPhrase(),
                    context.rounded(spent))
                .noSavingBecause("the statement's work may have been kept.")
                .fix(
                    "Open one of its runs and follow it to its script's error. Move the step that fails, or an ASSERT that foresees it, ahead of the costly one.")
                .risk("Later statements may depend on the order of earlier ones."));
      }
    }
  }

  private static boolean failsOften(long failures, RecurringWork work) {
    return failures >= MIN_FAILURES && failures >= MIN_SHARE * work.runs(RecurringWork.ALL);
  }

  private static Map<String, List<ScriptRuns>> inFailedScripts(RuleInputs inputs) {
    return inputs
        .session()
        .query("savings/rules/failed-scripts")
        .bind("start", inputs.daysAgo(RunRate.MONTH))
        .bind("endUs", Sql.micros(inputs.end()))
        .mapTo(ScriptRuns.class)
        .collect(Collectors.groupingBy(runs -> new Fingerprint(runs.fingerprint()).toString()));
  }
}
