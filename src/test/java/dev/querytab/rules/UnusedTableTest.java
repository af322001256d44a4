package dev.querytab.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.END;
import static dev.querytab.Company.daysAgo;
import static dev.querytab.Company.load;
import static dev.querytab.Company.select;
import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.catalog.TableOptions;
import dev.querytab.ledger.StoredBytes;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UnusedTableTest extends RuleTestBase {
  @Test
  void theFixStartsWithASnapshot() {
    Stream.of("forgotten", "quarterly", "loaded", "logs_old_style", "expiring", "events_20240101")
        .forEach(table -> idle(table, 500));
    company.add(daysAgo(85), select("SELECT a FROM sales.quarterly", "quarterly"));
    company.add(daysAgo(60), load("loaded"));
    company
        .catalog
        .options()
        .put("shop.sales.expiring", new TableOptions(END.plus(DAY), null, false));
    company
        .table("young", new StoredBytes(500 * GIB, 0L, GIB, 0L, 0L, 0L), "BASE TABLE", 40, 0, 10)
        .table("frozen", longTerm(500), "SNAPSHOT", 400, 0, 10)
        .table("growing", longTerm(400), "BASE TABLE", 400, 10)
        .table("growing", longTerm(500), "BASE TABLE", 400, 0);
    Finding finding = only();
    assertThat(finding.statement())
        .startsWith("CREATE SNAPSHOT TABLE `shop.sales.forgotten_before_drop`")
        .endsWith("DROP TABLE `shop.sales.forgotten`;");
    assertMoney(finding.saving(), "5");
  }

  @Test
  void sixtyDaysOfJobsCannotShowNinety() {
    idle("forgotten", 500);
    company.collectedDays = 60;
    couldNotCheck("every job of the last 90 days");
  }

  @Test
  void activeBytesShowAWriterThatLeftNoJob() {
    company.table("sink", 500);
    couldNotCheck("too few snapshots");
  }
}
