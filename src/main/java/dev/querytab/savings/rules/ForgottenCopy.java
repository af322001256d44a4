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
    String reason = "which looks like a forgotten copy";
    for (StoredTable table :
        IdleTables.costliest(context, IdleTables.SHORT_DAYS, IdleTables.Purpose.COPY)) {
      context.found(
          IdleTables.dropOne(context, table, reason, IdleTables.SHORT_DAYS)
              .because(
                  "Its name says that it is a backup or a scratch copy, and it is a full table, not a snapshot."));
    }
  }
}
