package dev.querytab.app.pages;

import static dev.querytab.Fixtures.job;
import static dev.querytab.app.pages.TestPages.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import java.util.List;
import java.util.stream.IntStream;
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
        List.of(SQL + ";", "where id=42", "city = \"Oslo\"", "select a from `sales.orders`")) {
      assertThat(column(search(text), "queries", "cost")).as(text).containsExactly("6.25");
    }
    for (String text : List.of("'Bergen'", "`;", "(")) {
      assertThat(search(text).headline()).startsWith("Nothing matches");
    }
  }

  @Test
  void aTableIsFoundHoweverItIsWritten() {
    cli.load(job("a"));
    for (String text : List.of("shop:sales.orders", "`shop`.`sales`.`orders`", "[shop:sales")) {
      assertThat(column(search(text), "table", "name")).containsExactly("shop.sales.orders");
    }
  }

  @Test
  void aListThatIsCutSaysSo() {
    cli.load(IntStream.range(0, 12).mapToObj(n -> job("j" + n).reads("events_v" + n)).toArray());
    assertThat(search("events_v").results().get(0).note()).startsWith("The 10 costliest of 12.");
    assertThat(column(search("events_v&csv=table"), "table", "name")).hasSize(12);
    assertThat(search("events_v1").results().get(0).note()).isNull();
  }
}
