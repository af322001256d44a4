package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.Pricing;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.util.List;

/** A large table that a schedule replaces whole. */
final class FullRebuild implements SavingsRule {
  private static final int MIN_DAYS_IN_A_WEEK = 4;

  @Override
  public String title() {
    return "Tables rebuilt in full on a schedule";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    for (RecurringWork work : context.recurring()) {
      if (!work.isOnly("CREATE_TABLE_AS_SELECT")
          || work.tablesWritten().size() != 1
          || work.runRate().activeDays() * 7 < MIN_DAYS_IN_A_WEEK * work.runRate().days()) {
        continue;
      }
      String name = work.tablesWritten().iterator().next();
      StoredTable table = inputs.table(name);
      Long size = inputs.size(name);
      if (name.contains("__dbt_")) {
        continue;
      }
      if (table == null || size == null) {
        context.couldNotCheck(name, "its size is unknown");
      } else if (size >= Pricing.GIB) {
        context.found(describe(context, work, table, size));
      }
    }
  }

  private static FindingBuilder describe(
      RuleContext context, RecurringWork work, StoredTable table, long size) {
    FindingBuilder finding =
        FindingBuilder.about(
                work,
                "Build "
                    + SharedPhrases.shortName(table.name())
                    + " incrementally, not in full each time")
            .onTables(List.of(table.name()))
            .atStake(work.monthly(RecurringWork.EXECUTED))
            .because(
                "All %s of it is replaced on each run, which cost %s.",
                Formats.bytes(size), context.spent(work, RecurringWork.EXECUTED))
            .noSavingBecause("how many of its rows change cannot be told without reading them.")
            .risk(
                "Rows that arrive late, or change after the window, are missed: keep a weekly full rebuild. It saves only if the tables it reads are partitioned or clustered by the same time.");
    Long physical = table.bytes().physical();
    if (table.cost() != null && table.model() != null && physical != null) {
      StoredBytes longTerm =
          new StoredBytes(
              0L, size, 0L, physical - requireNonNullElse(table.bytes().timeTravel(), 0L), 0L, 0L);
      finding.because(
          "Each rebuild restarts the 90 days to the long-term price"
              + (table.model() == BillingModel.PHYSICAL
                  ? ", and leaves the old copy to be billed as time travel and fail-safe"
                  : "")
              + ". It costs "
              + context.rounded(table.cost())
              + " a month to store; left alone it would cost "
              + context.rounded(
                  context.inputs().pricing().monthly(table.model(), table.location(), longTerm))
              + ".");
    }

    return work.groups().anyMatch(group -> "dbt".equals(group.tool()))
        ? finding.fix(
            "Make the model incremental: set materialized to 'incremental', incremental_strategy to 'insert_overwrite' and partition_by to its date column, and under is_incremental() read only the last three days of its sources.")
        : finding.fix(
            "Partition the table by day. Then have the job replace only its last three days, with a DELETE and an INSERT of the present query in one transaction, both filtered on the date column.");
  }
}
