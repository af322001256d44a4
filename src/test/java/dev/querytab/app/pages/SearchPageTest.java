package dev.querytab.app.pages;

import static dev.querytab.Fixtures.job;
import static dev.querytab.app.pages.TestPages.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SearchPageTest extends CliTestBase {
  private static final String SQL = "SELECT a FROM sales.orders WHERE id = 42 AND city = 'Oslo'";

  private SearchPage.SearchView search(String text) {
    return TestPages.open(cli, "", SearchPage::of, "q=" + text);
  }

  @Test
  void aScriptIsFoundAtTheCostOfItsStatements() {
    cli.load(
        job("js").script().sql(SQL + "; SELECT 1"),
        job("first").childOf("js").sql(SQL),
        job("second").childOf("js"));
    for (String id : List.of("js", "shop:US.js", "shop:js")) {
      Page page = search(id);
      assertThat(column(page, "jobs", "query")).containsExactly("SCRIPT js");
      // 2 TiB x $6.25.
      assertThat(column(page, "jobs", "cost")).containsExactly("12.5");
    }
  }

  @Test
  void sqlIsFoundAsItWasTypedThoughItsLiteralsAreMasked() {
    cli.load(job("a").sql(SQL), job("b"));
    for (String text :
        List.of(
            SQL + ";",
            "where id=42",
            "id = 42 AND city = 'Os",
            "city = \"Oslo\"",
            "select a from `sales.orders`")) {
      assertThat(column(search(text), "queries", "cost")).as(text).containsExactly("6.25");
    }
    for (String text : List.of("'Bergen'", "`;", "(")) {
      assertThat(search(text).headline()).startsWith("Nothing matches");
    }
  }

  @Test
  void aTableIsFoundHoweverItIsWritten() {
    cli.load(job("a"));
    for (String text :
        List.of(
            "shop:sales.orders",
            "`shop`.`sales`.`orders`",
            "[shop:sales",
            "console.cloud.google.com/bigquery?ws=!4m3!1sshop!2ssales!3sorders")) {
      assertThat(column(search(text), "table", "name")).containsExactly("shop.sales.orders");
    }
  }

  @Test
  void aConsoleLinkNamesItsJobOrTable() {
    String console = "https://console.cloud.google.com/bigquery?project=billing&";
    Map.of(
            "j=bq:US:job_1&page=queryresults", "job_1",
            "j=bq%3AEU%3Ajob_2", "job_2",
            "ws=!1m5!1m4!1m3!1sshop!2sbquxjob_3!3sUS", "bquxjob_3",
            "p=shop&d=sales&t=orders&page=table", "shop.sales.orders",
            "ws=%211m5%211m4%214m3%211sshop%212ssales%213sorders", "shop.sales.orders",
            "ws=!1m4!1m3!3m2!1sshop!2ssales", "shop.sales")
        .forEach(
            (query, subject) -> assertThat(ConsoleLink.subject(console + query)).hasValue(subject));
    assertThat(ConsoleLink.subject(console + "ws=%")).isEmpty();
  }

  @Test
  void aTableThatNoJobReadsIsFoundToo() {
    cli.load(job("a"));
    cli.load(
        Stream.of("orders", "orders_backup")
            .map(name -> Fixtures.storage("sales", "LOGICAL", 1, 1).with("table_name", name))
            .toArray());
    assertThat(column(search("orders"), "table", "name"))
        .containsExactly("shop.sales.orders", "shop.sales.orders_backup");
  }

  @Test
  void aListThatIsCutSaysSo() {
    cli.load(IntStream.range(0, 12).mapToObj(n -> job("j" + n).reads("events_v" + n)).toArray());
    assertThat(search("events_v").results().get(0).note()).isEqualTo("12 match.");
    assertThat(column(search("events_v&table.page=2"), "table", "name")).hasSize(2);
    assertThat(column(search("events_v&csv=table"), "table", "name")).hasSize(12);
    assertThat(search("events_v1").results().get(0).note()).isNull();
  }

  @Test
  void matchesWithoutAJobInThePeriodComeLast() {
    cli.load(
        IntStream.range(0, 12)
            .mapToObj(
                n ->
                    job("j" + n)
                        .reads("events_v" + n)
                        .at(n == 5 ? "2026-07-10T12:00:00Z" : "2026-01-10T12:00:00Z"))
            .toArray());
    assertThat(column(search("events_v"), "table", "name"))
        .hasSize(10)
        .startsWith("shop.sales.events_v5", "shop.sales.events_v0");
    assertThat(column(search("events_v&csv=table"), "table", "name"))
        .hasSize(12)
        .doesNotHaveDuplicates();
  }

  @Test
  void aSearchThatLeavesTextsUnreadSaysSoAndGoesOn() {
    // All have the same words, and the first is the costliest.
    cli.load(
        IntStream.range(0, 600)
            .mapToObj(
                n ->
                    job("j" + n)
                        .sql(
                            (n % 2 == 0 ? "SELECT a, b, c" : "SELECT b, a, c")
                                + n
                                + " FROM sales.orders")
                        .billed(Fixtures.TIB / (n + 1)))
            .toArray());
    // 512 are indexed, and the 88 after them are always read.
    SearchPage.SearchView quick = search("select a,b");
    assertThat(quick.cutShort().note()).contains("500 texts", "12 others were not");
    assertThat(column(quick, "queries", "cost").get(0)).isEqualTo("6.25");
    assertThat(quick.results().get(0).note()).isEqualTo("294 match.");
    SearchPage.SearchView all = search("select a,b&texts=all");
    assertThat(quick.cutShort().href()).contains("texts=all");
    assertThat(all.cutShort()).isNull();
    assertThat(all.results().get(0).note()).isEqualTo("300 match.");
    assertThat(column(search("select a,b&csv=queries"), "queries", "name")).hasSize(300);
    assertThat(search("from a, b").headline()).startsWith("Nothing so far matches");
  }

  @Test
  void aWholeQueryIsFoundByItsFingerprintHoweverLong() {
    String sql = "SELECT * FROM `shop.lab.events` WHERE k IN (%s)";
    cli.load(job("a").sql(sql.formatted("1,2")), job("b"));
    for (String list : List.of("1,2,3,4", "1, -- first\n 2, 3", "12345,".repeat(1500) + "6")) {
      Page page = search(sql.formatted(list));
      // 1 TiB x $6.25.
      assertThat(column(page, "queries", "cost")).containsExactly("6.25");
      assertThat(page.headline()).hasSizeLessThan(120);
    }
    assertThatThrownBy(() -> search(sql.formatted("1,".repeat(4000))))
        .hasMessageContaining("at most 15,000 characters");
  }
}
