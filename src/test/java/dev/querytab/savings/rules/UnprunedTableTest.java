package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.select;
import static dev.querytab.Company.statement;
import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.facts.StoredBytes;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnprunedTableTest extends RuleTestBase {
  private void daily(String table, long gib, String partition, String where) {
    company
        .table(table, new StoredBytes(gib * GIB, 0L, GIB, 0L, 0L, 0L), "BASE TABLE", 400, 0)
        .table(
            table, new StoredBytes(gib * GIB / 40 * 39, 0L, GIB, 0L, 0L, 0L), "BASE TABLE", 400, 10)
        .layout(table, partition, "day DATE", "country STRING")
        .every(
            DAY, select("SELECT a FROM sales." + table + " WHERE " + where, table).billed(EIGHTH));
  }

  @Test
  void theColumnAndTheSavingComeFromTheFiltersInUse() {
    daily("events", 8000, null, "day >= DATE_SUB(CURRENT_DATE(), INTERVAL 99 DAY)");
    daily("partitioned", 8000, "day", "day >= '2026-07-01'");
    daily("tiny", 0, null, "day >= '2026-07-01'");
    daily("unfiltered", 8000, null, "a > 1");
    daily("by_month", 8000, null, "EXTRACT(MONTH FROM day) = 7");
    company.defaults(null, null);
    Finding finding = only();
    assertThat(finding.statement())
        .containsSubsequence(
            "ARRAY_LENGTH(policy_tags) > 0",
            "CREATE TABLE `shop.sales.new_events`\nPARTITION BY `day`\n",
            "table_name = 'new_events' AND option_name IN ('expiration_timestamp'",
            "ASSERT (SELECT COUNT(*)",
            "RENAME TO `old_events`")
        .endsWith("RENAME TO `events`;");
    assertThat(finding.risk()).contains("masked values");
    // 99 days and the one that they begin in are a quarter of 400: 30 x $0.78125 x 75%.
    assertMoney(finding.saving(), "17.578125");
  }

  @Test
  void smallPartitionsBecomeClustersAndAnUnknownWindowHasNoSaving() {
    daily("events", 40, null, "day >= @since");
    daily("people", 8000, null, "country = 'FR'");
    assertThat(check().findings())
        .extracting(Finding::title, Finding::saving)
        .containsExactlyInAnyOrder(
            tuple("Cluster sales.events by day", null),
            tuple("Cluster sales.people by country", null));
  }

  @Test
  void anUnknownLayoutIsNotTakenForNone() {
    company
        .table("events", 8000)
        .every(DAY, select("SELECT a FROM sales.events WHERE day = '2026-07-01'", "events"));
    couldNotCheck("COLUMNS");
  }

  @Test
  void anOldTableThatDoesNotGrowMayHoldOnlyRecentRows() {
    company
        .table("rolling", 8000)
        .layout("rolling", null, "day DATE")
        .every(
            DAY, select("SELECT a FROM sales.rolling WHERE day >= CURRENT_DATE() - 30", "rolling"));
    company
        .catalog
        .streamed()
        .add(
            new StreamedDay(
                "shop.sales.rolling",
                "us",
                LocalDate.parse("2026-07-29"),
                StreamedDay.Api.INSERT_ALL,
                1,
                1));
    Finding finding = only();
    assertThat(finding.saving()).isNull();
    assertThat(finding.statement()).doesNotContain("RENAME");
  }

  @Test
  void clusteringIsDoneInPlaceWhateverTheDefaults() {
    daily("events", 400, null, "country = 'FR'");
    company.defaults(60.0, null);
    Finding finding = only();
    assertThat(finding.change())
        .contains("\nbq update --clustering_fields=country shop:sales.events\n");
    assertThat(finding.statement())
        .contains("ASSERT EXISTS")
        .endsWith("UPDATE `shop.sales.events` SET `country` = `country` WHERE TRUE;")
        .doesNotContain("RENAME", "CREATE");
  }

  @ParameterizedTest
  @CsvSource({
    "true, 60, , NONE, as soon as it is renamed",
    "true, , 30, NONE, could lose its older partitions",
    "false, , , NONE, export-storage.sql",
    "true, , , SOME, masked values",
    "true, , , UNKNOWN, columns.sql"
  })
  void whereASwapCouldHurtItIsClusteredInstead(
      boolean known,
      Double tableDays,
      Double partitionDays,
      TableLayout.PolicyTags tags,
      String reason) {
    daily("events", 8000, null, "day >= CURRENT_DATE() - 99");
    policyTags("events", tags);
    if (known) {
      company.defaults(tableDays, partitionDays);
    }
    Finding finding = only();
    assertThat(finding.title()).isEqualTo("Cluster sales.events by day");
    assertThat(finding.statement()).doesNotContain("RENAME", "CREATE");
    assertThat(String.join("\n", finding.evidence())).contains(reason);
  }

  @Test
  void aTableThatAJobReplacesIsChangedInThatJob() {
    daily("events", 400, null, "country = 'FR'");
    company.every(
        DAY,
        statement(
            "CREATE_TABLE_AS_SELECT",
            "CREATE OR REPLACE TABLE sales.events AS SELECT a FROM sales.raw",
            "events",
            "raw"));
    Finding finding = only();
    assertThat(finding.statement()).isNull();
    assertThat(finding.change()).contains("CLUSTER BY `country`");
  }

  @Test
  void oneAfternoonOfQueriesIsNoReasonToChangeATable() {
    company.table("events", 8000).layout("events", null, "day DATE");
    burst(2, 40, select("SELECT a FROM sales.events WHERE day >= '2026-07-01'", "events"));
    assertThat(check().findings()).isEmpty();
  }
}
