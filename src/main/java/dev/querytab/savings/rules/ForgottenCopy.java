package dev.querytab.savings.rules;

import dev.querytab.savings.evidence.StoredTable;

/** A table whose name says that it is a backup or a scratch copy, and that nothing touches. */
final class ForgottenCopy implements SavingsRule {
  @Override
  public String title() {
    return "Forgotten backups and scratch copies";
  }

  @Override
  public void check(RuleContext context) {
    for (StoredTable table :
        IdleTables.find(
            context,
            IdleTables.SHORT_DAYS,
            table -> IdleTables.isCopy(table) && !IdleTables.isInScratchDataset(table))) {
      context.found(
          IdleTables.dropOne(
                  context, table, "which looks like a forgotten copy", IdleTables.SHORT_DAYS)
              .because(
                  "Its name says that it is a backup or a scratch copy, and it is a full table, not a snapshot."));
    }
  }
}
