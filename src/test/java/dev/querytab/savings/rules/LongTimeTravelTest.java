package dev.querytab.savings.rules;

import static dev.querytab.Fixtures.GIB;

import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.facts.StoredBytes;
import java.util.List;
import org.junit.jupiter.api.Test;

class LongTimeTravelTest extends RuleTestBase {
  private void rewritten(String dataset, int daysAgo, long timeTravelGib) {
    company.table(
        dataset + ".t",
        new StoredBytes(
            90_000 * GIB, 0L, (100 + timeTravelGib) * GIB, 0L, timeTravelGib * GIB, 700 * GIB),
        "BASE TABLE",
        400,
        daysAgo);
  }

  @Test
  void onlyPhysicalBillingPaysAndTheQuietestDayCounts() {
    for (String dataset : List.of("marts", "logical", "short")) {
      rewritten(dataset, 0, 5000);
      rewritten(dataset, 10, 700);
      company
          .catalog
          .datasets()
          .put(
              "shop." + dataset,
              dataset.equals("short") ? new DatasetOptions(48, null, null) : DatasetOptions.NONE);
    }
    company.physical("marts").physical("short");
    // 700 GiB x $0.04 x 5/7.
    assertMoney(only().saving(), "20");
  }

  @Test
  void anUnknownWindowIsNotTakenForTheDefault() {
    rewritten("marts", 0, 700);
    company.physical("marts");
    couldNotCheck("SCHEMATA_OPTIONS");
  }

  @Test
  void oneSnapshotShowsOnlyWhatTheWeekBeforeHadToo() {
    rewritten("marts", 0, 5000);
    company.physical("marts").catalog.datasets().put("shop.marts", DatasetOptions.NONE);
    // Fail-safe's 700 GiB x $0.04 x 5/7.
    assertMoney(only().saving(), "20");
  }
}
