package dev.querytab.analysis.usage;

import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import dev.querytab.Fixtures.Export;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableSharesTest extends CliTestBase {
  private static Export table(String name, long gib) {
    return storage("sales", "LOGICAL", gib, 1).with("table_name", name);
  }

  @Test
  void aJobIsSharedAmongItsTablesByTheirSizes() {
    cli.load(job("a").reads("orders", "rates"));
    assertThat(cli.costs("table").values()).containsExactly("3.125", "3.125");

    // $6.25 in parts of 7 to 1.
    cli.load(table("orders", 700), table("rates", 100));
    assertThat(cli.costs("table"))
        .isEqualTo(Map.of("shop.sales.orders", "5.46875", "shop.sales.rates", "0.78125"));
    assertThat(cost(cli.total("--where", "table=shop.sales.rates"))).isEqualTo("0.78125");
    assertThat(cli.costs("dataset")).isEqualTo(Map.of("shop.sales", "6.25"));
  }

  @Test
  void aTableOfUnknownSizeHasAnEvenShareAndAWildcardTheSizeOfItsShards() {
    cli.load(job("a").reads("events_*", "rates", "unseen", "unseen_too"));
    cli.load(table("events_1", 100), table("events_2", 200), table("rates", 100));
    // A quarter of $6.25 for each unseen table, and the other half in parts of 3 to 1.
    assertThat(cli.costs("table"))
        .isEqualTo(
            Map.of(
                "shop.sales.events_*", "2.34375",
                "shop.sales.rates", "0.78125",
                "shop.sales.unseen", "1.5625",
                "shop.sales.unseen_too", "1.5625"));
  }

  @Test
  void aLaterSnapshotLeavesTheSharesOfEarlierDays() {
    cli.load(
        job("a").reads("orders", "rates"),
        job("b").reads("orders", "rates").at("2026-07-12T18:00:00Z"));
    cli.load(table("orders", 700), table("rates", 100));
    assertThat(cli.costs("table")).containsEntry("shop.sales.rates", "1.5625");

    String later = "2026-07-13 12:00:00 UTC";
    cli.load(
        table("orders", 100).with("exported_at", later),
        table("rates", 100).with("exported_at", later));
    // An eighth of the job of 10 July, and now half of the other.
    assertThat(cli.costs("table")).containsEntry("shop.sales.rates", "3.90625");
  }
}
