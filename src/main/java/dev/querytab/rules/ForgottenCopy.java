package dev.querytab.rules;

import dev.querytab.evidence.StoredTable;

/** A table whose name says that it is a backup or a scratch copy, and that nothing touches. */
final class ForgottenCopy implements Rule {
  @Override
  public String title() {
    return "Forgotten backups and scratch copies";
  }

  @Override
  public void check(Inquiry inquiry) {
    for (StoredTable table :
        IdleTables.find(
            inquiry,
            IdleTables.SHORT_DAYS,
            table -> IdleTables.isCopy(table) && !IdleTables.isInScratchDataset(table))) {
      inquiry.found(
          IdleTables.dropOne(
                  inquiry,
                  table,
                  "Drop " + Phrases.brief(table.name()) + ", which looks like a forgotten copy",
                  IdleTables.SHORT_DAYS)
              .because(
                  "Its name says that it is a backup or a scratch copy, and it is a full table, not a snapshot."));
    }
  }
}
