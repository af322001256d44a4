package dev.querytab.rules;

import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Traffic;

/** A table that nothing has read for 90 days. */
final class UnusedTable implements Rule {
  @Override
  public String title() {
    return "Tables not read for 90 days";
  }

  @Override
  public void check(Inquiry inquiry) {
    // An old shard is part of a series that may well be in use.
    for (StoredTable table :
        IdleTables.find(
            inquiry,
            Traffic.DAYS,
            table ->
                !IdleTables.isCopy(table)
                    && !IdleTables.isInScratchDataset(table)
                    && IdleTables.shardPrefix(table) == null)) {
      inquiry.found(
          IdleTables.dropOne(
              inquiry,
              table,
              "Drop "
                  + Phrases.brief(table.name())
                  + ", which nothing has read for "
                  + Traffic.DAYS
                  + " days",
              Traffic.DAYS));
    }
  }
}
