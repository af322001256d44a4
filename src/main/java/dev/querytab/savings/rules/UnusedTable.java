package dev.querytab.savings.rules;

import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.evidence.TableAccess;
import java.util.function.Predicate;

/** A table that nothing has read for 90 days. */
final class UnusedTable implements SavingsRule {
  @Override
  public String title() {
    return "Tables not read for 90 days";
  }

  @Override
  public void check(RuleContext context) {
    // An old shard is part of a series that may well be in use.
    Predicate<StoredTable> ordinary =
        table ->
            !IdleTables.isCopy(table)
                && !IdleTables.isInScratchDataset(table)
                && IdleTables.shardPrefix(table) == null;
    String reason = "which nothing has read for " + TableAccess.DAYS + " days";
    for (StoredTable table : IdleTables.find(context, TableAccess.DAYS, ordinary)) {
      context.found(IdleTables.dropOne(context, table, reason, TableAccess.DAYS));
    }
  }
}
