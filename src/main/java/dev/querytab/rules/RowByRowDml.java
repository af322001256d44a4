package dev.querytab.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.evidence.QueryText;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;

/** DML that changes one row at a time, and each time pays for the table. */
final class RowByRowDml implements Rule {
  private static final int LEAST_RUNS_AN_HOUR = 5;

  @Override
  public String title() {
    return "Row-at-a-time DML";
  }

  @Override
  public void check(Inquiry inquiry) {
    for (Work work : inquiry.recurring()) {
      long runs = work.runs(Work.EXECUTED);
      int hours = work.pace().activeHours();
      QueryText text =
          work.is("INSERT", "UPDATE", "DELETE", "MERGE")
                  && runs >= (long) LEAST_RUNS_AN_HOUR * hours
              ? inquiry.parsed(work)
              : null;
      if (text != null && text.singleRowDml() && inquiry.evidence().isSummed(work)) {
        inquiry.couldNotCheck(work.name(), Phrases.SUMMED);
        continue;
      }
      // The same value each time, as in status = 'pending', picks no one row.
      if (text == null
          || !text.singleRowDml()
          || requireNonNull(inquiry.evidence().repeats(work)).questions() * 2 < runs) {
        continue;
      }

      Draft draft =
          Draft.about(work, "Batch " + work.name() + ", which changes a row at a time")
              .because(
                  "It cost "
                      + inquiry.spent(work, Work.EXECUTED)
                      + ", about "
                      + Formats.count(runs / hours)
                      + " in each of the "
                      + Formats.count(hours, "hour")
                      + " in which it ran.")
              .assuming(
                  "One statement for an hour's rows costs what one for a single row does. On a partitioned or clustered table it may touch more.")
              .risk(
                  "Changes show up to an hour later. Two changes to one row in a batch make a MERGE fail, so keep only the last.");
      inquiry.found(
          inquiry.saveRuns(
              draft.fix(
                  work.is("INSERT")
                      ? "Write the rows to a file, and load it once an hour, which is free."
                      : "Load each hour's changes into a table of their own, which is free, and apply them with one MERGE on the rows' key.",
                  null),
              work,
              Work.EXECUTED,
              runs - hours));
    }
  }
}
