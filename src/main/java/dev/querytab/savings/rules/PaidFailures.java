package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.BillingClass;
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
  private static final int LEAST_FAILURES = 5;

  /** Any query is cancelled now and then. */
  private static final double LEAST_SHARE = 0.1;

  private static final Predicate<JobGroup> PAID =
      RecurringWork.ON_DEMAND.or(RecurringWork.RESERVED).and(group -> group.billing().failed());

  private record Billed(
      String fingerprint, int day, BillingClass billing, long jobs, long bytes, long slotMs) {}

  @Override
  public String title() {
    return "Jobs that fail or are cancelled after spending";
  }

  @Override
  public void check(RuleContext context) {
    Map<String, List<Billed>> inFailedScripts = inFailedScripts(context.inputs());
    for (RecurringWork work : context.recurring()) {
      CostAccumulator before = new CostAccumulator();
      int days = 0;
      for (Billed billed : inFailedScripts.getOrDefault(work.key(), List.of())) {
        if ((billed.day() & work.runRate().counted()) != 0) {
          before.add(billed.billing(), billed.jobs(), billed.bytes(), billed.slotMs(), 0);
          days |= billed.day();
        }
      }
      if (isHabit(work.runs(PAID), work) && work.keepsHaving(PAID)) {
        Set<String> reasons =
            work.groups()
                .filter(PAID)
                .map(
                    group ->
                        "stopped".equals(group.billing().facts().errorReason())
                            ? "cancelled or timed out"
                            : "failed with " + group.billing().facts().errorReason())
                .collect(Collectors.toCollection(TreeSet::new));
        BigDecimal wasted = work.monthly(PAID);
        context.found(
            FindingBuilder.about(
                    work,
                    "Mend or stop " + work.name() + ", which keeps failing after it has spent")
                .atStake(wasted)
                .saves(SavingClaim.on(work, wasted))
                .because(
                    Formats.count(work.runs(PAID))
                        + " of its "
                        + Formats.count(work.runs(RecurringWork.ALL), "run")
                        + " "
                        + work.runRate().seen()
                        + " "
                        + String.join(", or ", reasons)
                        + ", and were still billed.")
                .sum(
                    context.spent(work, PAID)
                        + work.runRate().scaling()
                        + " = "
                        + context.money(wasted))
                .assuming(
                    "Those runs are not needed, being retried or given up. Runs that succeed in their place still cost money.")
                .fix(
                    "Open a failed run from the query's page to see its error. If a client gives up on it, raise that timeout or stop the schedule; if it retries, limit the retries.",
                    null)
                .risk("A run that is left to finish may bill more than one that was cancelled."));
      } else if (context.inputs().isSummed(work)) {
        context.couldNotCheck(work.name(), SharedPhrases.SUMMED);
      } else if (isHabit(before.jobs(), work) && work.runRate().isHabit(days)) {
        BigDecimal spent = before.totals(work.pricing()).pricedCost();
        context.found(
            FindingBuilder.about(
                    work, "Mend the script that keeps failing after it has run " + work.name())
                .atStake(work.runRate().monthly(spent))
                .because(
                    "It ran "
                        + Formats.count(before.jobs(), "time")
                        + " "
                        + work.runRate().seen()
                        + " in scripts that then failed, at a cost of "
                        + context.money(spent)
                        + ".")
                .sum("No saving is given, because the statement's work may have been kept.")
                .fix(
                    "Open one of its runs and follow it to its script's error. Move the step that fails, or an ASSERT that foresees it, ahead of the costly one.",
                    null)
                .risk("Later statements may depend on the order of earlier ones."));
      }
    }
  }

  private static boolean isHabit(long failures, RecurringWork work) {
    return failures >= LEAST_FAILURES && failures >= LEAST_SHARE * work.runs(RecurringWork.ALL);
  }

  private static Map<String, List<Billed>> inFailedScripts(RuleInputs inputs) {
    StoreSummary summary = inputs.session().storedInventory();
    return inputs
        .session()
        .query("savings/rules/failed-scripts")
        .bind("start", inputs.daysAgo(RunRate.MONTH))
        .bind("endUs", Sql.micros(inputs.end()))
        .map(
            (row, statement) ->
                new Billed(
                    new Fingerprint(row.getLong("fingerprint")).toString(),
                    1 << row.getInt("days_ago"),
                    summary.billingClass(row.getInt("billing_class")),
                    row.getLong("jobs"),
                    row.getLong("bytes_billed"),
                    row.getLong("slot_ms")))
        .collect(Collectors.groupingBy(Billed::fingerprint));
  }
}
