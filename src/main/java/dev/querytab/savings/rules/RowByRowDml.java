package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.ParsedQuery;

/** DML that changes one row at a time, and each time pays for the table. */
final class RowByRowDml implements SavingsRule {
  private static final int LEAST_RUNS_AN_HOUR = 5;

  @Override
  public String title() {
    return "Row-at-a-time DML";
  }

  @Override
  public void check(RuleContext context) {
    for (RecurringWork work : context.recurring()) {
      long runs = work.runs(RecurringWork.EXECUTED);
      int hours = work.runRate().activeHours();
      ParsedQuery text =
          work.is("INSERT", "UPDATE", "DELETE", "MERGE")
                  && runs >= (long) LEAST_RUNS_AN_HOUR * hours
              ? context.parsed(work)
              : null;
      if (text != null && text.singleRowDml() && context.inputs().isSummed(work)) {
        context.couldNotCheck(work.name(), SharedPhrases.SUMMED);
        continue;
      }
      // The same value each time, as in status = 'pending', picks no one row.
      if (text == null
          || !text.singleRowDml()
          || requireNonNull(context.inputs().repeats(work)).questions() * 2 < runs) {
        continue;
      }

      FindingBuilder draft =
          FindingBuilder.about(work, "Batch " + work.name() + ", which changes a row at a time")
              .because(
                  "It cost "
                      + context.spent(work, RecurringWork.EXECUTED)
                      + ", about "
                      + Formats.count(runs / hours)
                      + " in each of the "
                      + Formats.count(hours, "hour")
                      + " in which it ran.")
              .assuming(
                  "One statement for an hour's rows costs what one for a single row does. On a partitioned or clustered table it may touch more.")
              .risk(
                  "Changes show up to an hour later. Two changes to one row in a batch make a MERGE fail, so keep only the last.");
      context.found(
          context.saveRuns(
              draft.fix(
                  work.is("INSERT")
                      ? "Write the rows to a file, and load it once an hour, which is free."
                      : "Load each hour's changes into a table of their own, which is free, and apply them with one MERGE on the rows' key.",
                  null),
              work,
              RecurringWork.EXECUTED,
              runs - hours));
    }
  }
}
