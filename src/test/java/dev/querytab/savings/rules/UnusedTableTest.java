package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.END;
import static dev.querytab.Company.daysAgo;
import static dev.querytab.Company.load;
import static dev.querytab.Company.select;
import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.facts.TableStorage;
import dev.querytab.store.sizes.StorageWriter;
import java.util.List;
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
    company.defaults(null, null);
    Finding finding = only();
    assertThat(finding.statement())
        .startsWith("CREATE SNAPSHOT TABLE `shop.sales.forgotten_before_drop`")
        .containsSubsequence(
            "ASSERT NOT EXISTS", "ASSERT (SELECT COUNT(*) FROM `shop.sales.forgotten`)")
        .endsWith("DROP TABLE `shop.sales.forgotten`;");
    assertThat(finding.risk()).doesNotContain("active rate");
    assertMoney(finding.saving(), "5");
  }

  @Test
  void aTableInALocationWhoseJobsAreUnknownIsLeftAlone() {
    idle("forgotten", 500);
    TableStorage abroad =
        new TableStorage(
            "shop", "eu", "sales", "abroad", "BASE TABLE", null, false, 1L, longTerm(900));
    StorageWriter.write(
        company.store,
        List.of(
            new StorageWriter.Snapshot(
                daysAgo(5), "shop", "eu", true, List.of(abroad), List.of())));
    RuleResult result = check();
    assertThat(result.findings())
        .singleElement()
        .extracting(Finding::title)
        .asString()
        .contains("forgotten");
    assertThat(result.gaps()).singleElement().asString().contains(SharedPhrases.NOT_COLLECTED);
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

  @Test
  void noSnapshotIsTrustedWherePartitionsExpireByDefault() {
    idle("clicks", 900);
    idle("unknown_layout", 800);
    idle("flat", 700);
    company
        .layout("clicks", "day", "day DATE")
        .layout("flat", null, "a INT64")
        .defaults(null, 30.0);
    List<Finding> findings = check().findings();
    assertWithheld(findings.get(0), "expire after 30 days");
    assertMoney(findings.get(0).saving(), "9");
    assertWithheld(findings.get(1), "expire after 30 days");
    assertThat(findings.get(2).statement()).endsWith("DROP TABLE `shop.sales.flat`;");
  }

  @Test
  void unknownDefaultsAreNotTakenForNone() {
    idle("clicks", 900);
    assertWithheld(only(), "are unknown", "export-storage.sql");
  }

  @Test
  void theCountGetsPastARequiredPartitionFilter() {
    idle("clicks", 900);
    company.layout("clicks", "day", "day DATE").defaults(null, null);
    company.catalog.options().put("shop.sales.clicks", new TableOptions(null, null, true));
    assertThat(only().statement())
        .contains("`shop.sales.clicks_before_drop` WHERE `day` IS NULL OR `day` >= '0001-01-01')");
  }

  @Test
  void onPhysicalBillingADropCostsMoreAtFirst() {
    idle("readings", 400);
    company.physical("sales");
    Finding finding = only();
    // 200 GiB of physical bytes at $0.02, and at $0.04.
    assertMoney(finding.saving(), "4");
    assertThat(finding.risk())
        .contains("active rate, $8.00 a month against $4.00", "up to 14 days");
  }

  @Test
  void aTableYoungerThanTheDefaultMayBeSetToExpire() {
    idle("clicks", 900);
    company.defaults(500.0, null);
    couldNotCheck("TABLE_OPTIONS");
  }
}
