package dev.querytab.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.BillingModel;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.StoredBytes;
import dev.querytab.price.Pricing;
import java.util.List;

/** A large table that a schedule replaces whole. */
final class FullRebuild implements Rule {
  private static final int LEAST_DAYS_IN_A_WEEK = 4;

  @Override
  public String title() {
    return "Tables rebuilt in full on a schedule";
  }

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    for (Work work : inquiry.recurring()) {
      if (!work.is("CREATE_TABLE_AS_SELECT")
          || work.tablesWritten().size() != 1
          || work.pace().activeDays() * 7 < LEAST_DAYS_IN_A_WEEK * work.pace().days()) {
        continue;
      }
      String name = work.tablesWritten().iterator().next();
      StoredTable table = evidence.table(name);
      Long size = evidence.size(name);
      if (name.contains("__dbt_")) {
        continue;
      }
      if (table == null || size == null) {
        inquiry.couldNotCheck(name, "its size is unknown");
      } else if (size >= Pricing.GIB) {
        inquiry.found(draft(inquiry, work, table, size));
      }
    }
  }

  private static Draft draft(Inquiry inquiry, Work work, StoredTable table, long size) {
    Draft draft =
        Draft.about(
                work,
                "Build " + Phrases.brief(table.name()) + " incrementally, not in full each time")
            .onTables(List.of(table.name()))
            .atStake(work.monthly(Work.EXECUTED))
            .because(
                "All "
                    + Formats.bytes(size)
                    + " of it is replaced on each run, which cost "
                    + inquiry.spent(work, Work.EXECUTED)
                    + ".")
            .sum(
                "No saving is given, because how many of its rows change cannot be told without reading them.")
            .risk(
                "Rows that arrive late, or change after the window, are missed: keep a weekly full rebuild. It saves only if the tables it reads are partitioned or clustered by the same time.");
    Long physical = table.bytes().physical();
    if (table.cost() != null && table.model() != null && physical != null) {
      StoredBytes settled =
          new StoredBytes(
              0L, size, 0L, physical - requireNonNullElse(table.bytes().timeTravel(), 0L), 0L, 0L);
      draft.because(
          "Each rebuild restarts the 90 days to the long-term price"
              + (table.model() == BillingModel.PHYSICAL
                  ? ", and leaves the old copy to be billed as time travel and fail-safe"
                  : "")
              + ". It costs "
              + inquiry.money(table.cost())
              + " a month to store; left alone it would cost "
              + inquiry.money(
                  inquiry
                      .evidence()
                      .reading()
                      .pricing()
                      .monthly(table.model(), table.location(), settled))
              + ".");
    }

    return work.profiles().anyMatch(profile -> "dbt".equals(profile.tool()))
        ? draft.fix(
            "Make the model incremental: set materialized to 'incremental', incremental_strategy to 'insert_overwrite' and partition_by to its date column, and under is_incremental() read only the last three days of its sources.",
            null)
        : draft.fix(
            "Partition the table by day. Then have the job replace only its last three days, with a DELETE and an INSERT of the present query in one transaction, both filtered on the date column.",
            null);
  }
}
