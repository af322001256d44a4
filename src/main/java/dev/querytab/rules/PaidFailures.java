package dev.querytab.rules;

import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Pace;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import dev.querytab.sql.Fingerprint;
import dev.querytab.store.Sql;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.Inventory;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Tally;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Recurring work that is cancelled, or fails, after it has spent. */
final class PaidFailures implements Rule {
  private static final int LEAST_FAILURES = 5;

  /** Any query is cancelled now and then. */
  private static final double LEAST_SHARE = 0.1;

  private static final Predicate<Profile> PAID =
      Work.ON_DEMAND.or(Work.RESERVED).and(profile -> profile.billing().failed());

  private record Billed(
      String fingerprint, int day, BillingClass billing, long jobs, long bytes, long slotMs) {}

  @Override
  public String title() {
    return "Jobs that fail or are cancelled after spending";
  }

  @Override
  public void check(Inquiry inquiry) {
    Map<String, List<Billed>> inFailedScripts = inFailedScripts(inquiry.evidence());
    for (Work work : inquiry.recurring()) {
      Tally before = new Tally();
      int days = 0;
      for (Billed billed : inFailedScripts.getOrDefault(work.key(), List.of())) {
        if ((billed.day() & work.pace().counted()) != 0) {
          before.add(billed.billing(), billed.jobs(), billed.bytes(), billed.slotMs(), 0);
          days |= billed.day();
        }
      }
      if (isHabit(work.runs(PAID), work) && work.keepsHaving(PAID)) {
        Set<String> reasons =
            work.profiles()
                .filter(PAID)
                .map(
                    profile ->
                        "stopped".equals(profile.billing().facts().errorReason())
                            ? "cancelled or timed out"
                            : "failed with " + profile.billing().facts().errorReason())
                .collect(Collectors.toCollection(TreeSet::new));
        BigDecimal wasted = work.monthly(PAID);
        inquiry.found(
            Draft.about(
                    work,
                    "Mend or stop " + work.name() + ", which keeps failing after it has spent")
                .atStake(wasted)
                .saves(Claim.on(work, wasted))
                .because(
                    Formats.count(work.runs(PAID))
                        + " of its "
                        + Formats.count(work.runs(Work.ALL), "run")
                        + " "
                        + work.pace().seen()
                        + " "
                        + String.join(", or ", reasons)
                        + ", and were still billed.")
                .sum(
                    inquiry.spent(work, PAID)
                        + work.pace().scaling()
                        + " = "
                        + inquiry.money(wasted))
                .assuming(
                    "Those runs are not needed, being retried or given up. Runs that succeed in their place still cost money.")
                .fix(
                    "Open a failed run from the query's page to see its error. If a client gives up on it, raise that timeout or stop the schedule; if it retries, limit the retries.",
                    null)
                .risk("A run that is left to finish may bill more than one that was cancelled."));
      } else if (inquiry.evidence().isSummed(work)) {
        inquiry.couldNotCheck(work.name(), Phrases.SUMMED);
      } else if (isHabit(before.jobs(), work) && work.pace().isHabit(days)) {
        BigDecimal spent = before.totals(work.pricing()).pricedCost();
        inquiry.found(
            Draft.about(work, "Mend the script that keeps failing after it has run " + work.name())
                .atStake(work.pace().monthly(spent))
                .because(
                    "It ran "
                        + Formats.count(before.jobs(), "time")
                        + " "
                        + work.pace().seen()
                        + " in scripts that then failed, at a cost of "
                        + inquiry.money(spent)
                        + ".")
                .sum("No saving is given, because the statement's work may have been kept.")
                .fix(
                    "Open one of its runs and follow it to its script's error. Move the step that fails, or an ASSERT that foresees it, ahead of the costly one.",
                    null)
                .risk("Later statements may depend on the order of earlier ones."));
      }
    }
  }

  private static boolean isHabit(long failures, Work work) {
    return failures >= LEAST_FAILURES && failures >= LEAST_SHARE * work.runs(Work.ALL);
  }

  private static Map<String, List<Billed>> inFailedScripts(Evidence evidence) {
    Inventory inventory = evidence.reading().storedInventory();
    return evidence
        .reading()
        .query("rules/failed-scripts")
        .bind("start", evidence.daysAgo(Pace.MONTH))
        .bind("endUs", Sql.micros(evidence.end()))
        .map(
            (row, context) ->
                new Billed(
                    new Fingerprint(row.getLong("fingerprint")).toString(),
                    1 << row.getInt("days_ago"),
                    inventory.billingClass(row.getInt("billing_class")),
                    row.getLong("jobs"),
                    row.getLong("bytes_billed"),
                    row.getLong("slot_ms")))
        .collect(Collectors.groupingBy(Billed::fingerprint));
  }
}
