package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.ParsedQuery;

/** DML that changes one row at a time, and each time pays for the table. */
final class RowByRowDml implements SavingsRule {
  private static final int MIN_RUNS_AN_HOUR = 5;

  @Override
  public String title() {
    return "Row-at-a-time DML";
  }

  @Override
  public void check(RuleContext context) {
    for (RecurringWork work : context.recurring()) {
      long runs = work.runs(RecurringWork.EXECUTED);
      int hours = work.runRate().activeHours();
      ParsedQuery query =
          work.isOnly("INSERT", "UPDATE", "DELETE", "MERGE")
                  && runs >= (long) MIN_RUNS_AN_HOUR * hours
              ? context.parsed(work)
              : null;
      if (query != null && query.singleRowDml() && context.inputs().isSummed(work)) {
        context.couldNotCheck(work.name(), SharedPhrases.SUMMED);
        continue;
      }
      // A filter with the same value each time, as in status = 'pending', is not for a single row.
      if (query == null
          || !query.singleRowDml()
          || requireNonNull(context.inputs().repeats(work)).distinctRuns() * 2 < runs) {
        continue;
      }

      FindingBuilder finding =
          FindingBuilder.about(work, "Batch " + work.name() + ", which changes a row at a time")
              .because(
                  "It cost %s, about %s in each of the %s in which it ran.",
                  context.spent(work, RecurringWork.EXECUTED),
                  Formats.count(runs / hours),
                  Formats.count(hours, "hour"))
              .assuming(
                  "One statement for an hour's rows costs what one for a single row does. On a partitioned or clustered table it may touch more.")
              .risk(
                  "Changes show up to an hour later. Two changes to one row in a batch make a MERGE fail, so keep only the last.");
      finding.fix(
          work.isOnly("INSERT")
              ? "Write the rows to a file, and load it once an hour, which is free."
              : "Load each hour's changes into a table of their own, which is free, and apply them with one MERGE on the rows' key.");
      context.found(context.claimAvoidedRuns(finding, work, RecurringWork.EXECUTED, runs - hours));
    }
  }
}
