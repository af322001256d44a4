package dev.querytab.savings.rules;

import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.evidence.TableAccess;

/** A table that nothing has read for 90 days. */
final class UnusedTable implements SavingsRule {
  @Override
  public String title() {
    return "Tables not read for 90 days";
  }

  @Override
  public void check(RuleContext context) {
    // An old shard is part of a series that may well be in use.
    for (StoredTable table :
        IdleTables.find(
            context,
            TableAccess.DAYS,
            table ->
                !IdleTables.isCopy(table)
                    && !IdleTables.isInScratchDataset(table)
                    && IdleTables.shardPrefix(table) == null)) {
      context.found(
          IdleTables.dropOne(
              context,
              table,
              "which nothing has read for " + TableAccess.DAYS + " days",
              TableAccess.DAYS));
    }
  }
}
