package dev.querytab.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.cache.MissReason;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.QueryText;
import dev.querytab.evidence.Repeats;
import dev.querytab.evidence.Work;
import dev.querytab.jobs.Cadence;
import dev.querytab.jobs.JobFinder;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Formats;

/** A scheduled query that runs far more often than its tables change. */
final class RunsTooOften implements Rule {
  private static final int TIMES_TOO_OFTEN = 4;

  @Override
  public String title() {
    return "Queries that run more often than their tables change";
  }

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    for (Work work : inquiry.recurring()) {
      // An INSERT that runs less often writes fewer rows. A miss without a cause is a change that
      // we did not see.
      if (!work.is("SELECT", "CREATE_TABLE_AS_SELECT", "MERGE")
          || work.tablesRead().isEmpty()
          || work.runs(Work.missed(MissReason.UNKNOWN)) * 2 > work.runs(Work.EXECUTED)) {
        continue;
      }
      Repeats repeats = requireNonNull(evidence.repeats(work));
      if (repeats.summed()) {
        inquiry.couldNotCheck(work.name(), Phrases.SUMMED);
      } else if (repeats.unchecked()) {
        inquiry.couldNotCheck(work.name(), Phrases.STORED_TOO_EARLY);
      } else if (repeats.runs() >= TIMES_TOO_OFTEN * repeats.withNews()) {
        examine(inquiry, work, repeats);
      }
    }
  }

  private static void examine(Inquiry inquiry, Work work, Repeats repeats) {
    Evidence evidence = inquiry.evidence();
    QueryText text = evidence.texts().get(work.key());
    if (text == null
        || text.random()
        || work.tablesRead().stream().anyMatch(evidence::isStreamedInto)) {
      return;
    }
    Cadence cadence =
        new JobFinder(evidence.reading())
            .cadence(
                evidence
                    .month()
                    .and(new Condition(Dimension.Kind.FINGERPRINT.dimension(), work.key())));
    if (cadence.interval() == null) {
      return;
    }
    if (!work.tablesRead().stream().allMatch(evidence::seesChangesTo)) {
      inquiry.couldNotCheck(
          work.name(), "some of its tables may change in ways that we do not see");
      return;
    }
    String tables = Formats.some(work.tablesRead().stream().map(Phrases::brief).toList());
    Draft draft =
        Draft.about(work, "Run " + work.name() + " when its tables change, not " + cadence)
            .because(
                "It cost "
                    + inquiry.spent(work, Work.EXECUTED)
                    + ". Only "
                    + Formats.count(repeats.withNews())
                    + " of them were the first after a write to "
                    + tables
                    + ", or after a day without one.")
            .assuming(Phrases.WRITES_SEEN)
            .fix(
                "Trigger it from the job that writes "
                    + tables
                    + ", or lower its schedule to about "
                    + Formats.count(
                        Math.max(
                            1, Math.round((double) repeats.withNews() / work.pace().activeDays())),
                        "run")
                    + " a day, just after those writes.",
                null)
            .risk(
                "On a slower schedule, a late write waits for the next run. A result that depends on the clock goes stale in between, and a query that appends its result appends less.");
    inquiry.found(
        inquiry.saveRuns(draft, work, Work.EXECUTED, repeats.runs() - repeats.withNews()));
  }
}
