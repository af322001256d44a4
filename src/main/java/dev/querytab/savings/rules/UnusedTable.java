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
    String reason = "which nothing has read for " + TableAccess.DAYS + " days";
    for (StoredTable table :
        IdleTables.costliest(context, TableAccess.DAYS, IdleTables.Purpose.ORDINARY)) {
      context.found(IdleTables.dropOne(context, table, reason, TableAccess.DAYS));
    }
  }
}
