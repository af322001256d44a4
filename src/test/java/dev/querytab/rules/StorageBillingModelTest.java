package dev.querytab.rules;

import static dev.querytab.Fixtures.GIB;

import dev.querytab.ledger.StoredBytes;
import org.junit.jupiter.api.Test;

class StorageBillingModelTest extends RuleTestBase {
  @Test
  void theWholeDatasetMovesWithTheTablesThatLose() {
    company
        .table("packed", 4000)
        .table(
            "dense",
            new StoredBytes(100 * GIB, 0L, 100 * GIB, 0L, 0L, 0L),
            "BASE TABLE",
            400,
            0,
            10)
        .table("already.packed", 4000)
        .physical("already")
        .table("small.packed", 100);
    // 4,100 x $0.02 - 1,100 x $0.04.
    assertMoney(only().saving(), "38");
  }
}
