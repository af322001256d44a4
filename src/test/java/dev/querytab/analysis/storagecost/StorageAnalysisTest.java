package dev.querytab.analysis.storagecost;

import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.storage;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.querytab.CliTestBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageAnalysisTest extends CliTestBase {
  private JsonNode row() {
    JsonNode rows = cli.json("storage").get("rows");
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  private static String costs(JsonNode row) {
    return row.get("logical_cost").asText()
        + " "
        + row.get("physical_cost").asText()
        + " "
        + row.get("saving").asText();
  }

  @Test
  void physicalCountsFailSafeOnceAndTimeTravelOnce() {
    cli.load(
        storage("sales", "LOGICAL", 1000, 150)
            .with("long_term_logical_bytes", 4000 * GIB)
            .with("long_term_physical_bytes", 400 * GIB)
            .with("time_travel_physical_bytes", 50 * GIB)
            .with("fail_safe_physical_bytes", 50 * GIB));
    // 1,000 x 0.02 + 4,000 x 0.01, against (150 + 50) x 0.04 + 400 x 0.02
    assertThat(costs(row())).isEqualTo("60 16 44");
    // 5,000 / (150 - 50 + 400)
    assertThat(row().get("compression").asText()).isEqualTo("10");
    assertThat(row().get("fix").asText())
        .isEqualTo("ALTER SCHEMA `shop.sales` SET OPTIONS (storage_billing_model = 'PHYSICAL');");
    assertThat(cli.run("storage").out())
        .startsWith("Storage costs $60.00 a month. Switching billing models would save $44.00.")
        .contains("14 days");
  }

  @Test
  void dailyRewritesMakePhysicalMoreExpensiveDespiteCompression() {
    cli.load(
        storage("sales", "PHYSICAL", 100, 160)
            .with("time_travel_physical_bytes", 140 * GIB)
            .with("fail_safe_physical_bytes", 140 * GIB));
    // 100 x 0.02, against (20 + 140 + 140) x 0.04
    assertThat(costs(row())).isEqualTo("2 12 -10");
    assertThat(row().get("fix").asText()).contains("'LOGICAL'");
    assertThat(cli.json("storage").get("recommended_saving").asText()).isEqualTo("10");
  }

  @Test
  void aDatasetOnTheCheaperModelStays() {
    cli.load(storage("a", "PHYSICAL", 1000, 100), storage("b", "LOGICAL", 100, 80));
    JsonNode storage = cli.json("storage");
    assertThat(Lists.newArrayList(storage.get("rows")))
        .map(StorageAnalysisTest::costs)
        .containsExactly("20 4 16", "2 3.2 -1.2");
    assertThat(storage.get("rows").findValuesAsText("advice")).containsOnly("stay");
    assertThat(cost(storage)).isEqualTo("6");
    assertThat(storage.get("recommended_saving").asText()).isEqualTo("0");
  }

  @Test
  void theWholeDatasetMovesNotJustTheTablesThatWouldGain() {
    cli.load(
        storage("sales", "LOGICAL", 1000, 100),
        storage("sales", "LOGICAL", 1000, 950).with("table_name", "blobs"));
    assertThat(costs(row())).isEqualTo("40 42 -2");
    assertThat(cli.json("storage", "--by", "table").get("rows").findValuesAsText("saving"))
        .containsExactlyInAnyOrder("16", "-18");
  }

  @ParameterizedTest
  @CsvSource({"100, 10, stay", "10000, 4600, stay", "10000, 4500, switch", "300, 25, switch"})
  void aSmallSavingIsNotRecommended(long logical, long physical, String advice) {
    // Savings: $1.60; $16 of $200; $20 of $200; $5 of $6.
    cli.load(storage("sales", "LOGICAL", logical, physical));
    assertThat(row().get("advice").asText()).isEqualTo(advice);
  }

  @Test
  void aSavingThatFlipsIsNotRecommended() {
    cli.load(
        storage("sales", "LOGICAL", 1000, 100),
        storage("sales", "LOGICAL", 1000, 900).with("exported_at", "2026-07-01 12:00:00"));
    assertThat(costs(row())).isEqualTo("20 4 16");
    assertThat(row().get("advice").asText()).isEqualTo("stay");
    assertThat(row().get("reason").asText()).contains("1 of 2 snapshots");
  }

  @Test
  void aRecentSwitchIsSaidToBeLocked() {
    cli.load(
        storage("sales", "LOGICAL", 1000, 100),
        storage("sales", "PHYSICAL", 1000, 100).with("exported_at", "2026-07-09 12:00:00"));
    assertThat(row().get("reason").asText()).contains("locked until 24 Jul 2026");
  }

  @Test
  void aDroppedTableCostsOnlyUnderPhysicalEvenIfItsNameIsInUseAgain() {
    Object[] rows = {
      storage("sales", "PHYSICAL", 100, 10).with("creation_time", "2026-07-09 00:00:00"),
      storage("sales", "PHYSICAL", 500, 50)
          .with("deleted", true)
          .with("creation_time", "2026-07-01 00:00:00"),
      storage("sales", "PHYSICAL", 500, 40)
          .with("deleted", true)
          .with("creation_time", "2026-07-05 00:00:00")
    };
    cli.load(rows);
    cli.load(rows);
    // 100 x 0.02, against (10 + 50 + 40) x 0.04
    assertThat(costs(row())).isEqualTo("2 4 -2");
  }

  @Test
  void aRowLoadedTwiceCountsOnceAndPartsOfAnExportAddUp() {
    cli.load(storage("sales", "LOGICAL", 100, 10), storage("sales", "LOGICAL", 100, 10));
    cli.load(storage("sales", "LOGICAL", 50, 10).with("table_name", "other"));
    assertThat(costs(row())).isEqualTo("3 0.8 2.2");
  }

  @Test
  void onlyTheNewestSnapshotIsShownWhateverOrderTheyCameIn() {
    cli.load(storage("sales", "LOGICAL", 100, 10));
    cli.load(
        storage("dropped_since", "LOGICAL", 900, 10).with("exported_at", "2026-07-01 12:00:00"));
    assertThat(row().get("dataset").asText()).isEqualTo("sales");
    assertThat(notes(cli.json("storage"))).contains("lacks them: shop.dropped_since");
  }

  @Test
  void clonesAreNotPricedAtTheirFullSizeAndCanRuleASwitchOut() {
    cli.load(
        storage("sales", "LOGICAL", 1000, 100),
        storage("sales", "LOGICAL", 1000, 1000)
            .with("table_name", "copy")
            .with("table_type", "CLONE"));
    assertThat(costs(row())).isEqualTo("20 4 16");
    assertThat(count(row(), "unpriced_tables")).isEqualTo(1);
    assertThat(row().get("reason").asText()).contains("could undo the saving");
  }

  @Test
  void temporaryTablesCountButGetNoAdvice() {
    cli.load(storage("_script0a1b", "LOGICAL", 1000, 100));
    assertThat(cost(cli.json("storage"))).isEqualTo("20");
    assertThat(row().get("fix").isNull()).isTrue();
  }

  @Test
  void anUnknownModelClaimsNoSavingUntilTheOptionsAreImported() {
    cli.load(storage("sales", null, 1000, 100).without("storage_billing_model"));
    assertThat(row().get("billing_model").isNull()).isTrue();
    assertThat(cli.json("storage").get("cost").isNull()).isTrue();
    assertThat(cli.json("storage").get("recommended_saving").isNull()).isTrue();
    cli.load(
        "{\"catalog_name\":\"shop\",\"schema_name\":\"sales\",\"option_name\":\"storage_billing_model\",\"option_value\":\"\\\"PHYSICAL\\\"\"}");
    assertThat(cost(cli.json("storage"))).isEqualTo("4");
  }

  @Test
  void missingBytesOrPricesAreUnknown() {
    cli.load(
        storage("a", "LOGICAL", 1000, 100).without("active_physical_bytes"),
        storage("b", "LOGICAL", 500, 50).without("fail_safe_physical_bytes"),
        storage("c", "LOGICAL", 100, 10).with("location", "us-west4"));
    JsonNode rows = cli.json("storage").get("rows");
    assertThat(Lists.newArrayList(rows))
        .map(StorageAnalysisTest::costs)
        .containsExactly("20 null null", "10 2 8", "null null null");
    assertThat(rows.findValuesAsText("advice")).containsOnly("could_not_check");
    assertThat(rows.get(2).get("reason").asText())
        .contains("pricing.locations.us-west4.active-logical-per-gib-month");
  }

  @Test
  void theLocationDiscountAndCurrencyApply() {
    String file = cli.ndjson(storage("sales", "LOGICAL", 1000, 100).without("location"));
    cli.run("import", file);
    cli.run("import", file, "--location", "us-central1");
    cli.config("pricing: {discount-percent: 10, currency: GBP, currency-per-usd: 0.5}");
    // 1,000 x 0.023 and 100 x 0.04, x 0.9 x 0.5
    assertThat(costs(row())).isEqualTo("10.35 1.8 8.55");
  }

  @Test
  void aTableWithoutAProjectGivesWayOnlyToItself() {
    cli.load(storage("sales", "LOGICAL", 1000, 100).without("project_id"));
    cli.load(storage("sales", "LOGICAL", 100, 10).with("table_name", "other"));
    assertThat(cost(cli.json("storage"))).isEqualTo("22");
    cli.load(storage("sales", "LOGICAL", 1000, 100));
    assertThat(costs(row())).isEqualTo("22 4.4 17.6");
  }
}
