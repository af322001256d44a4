package dev.querytab.app.pages;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.app.pages.TestPages.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobPageTest extends CliTestBase {
  private JobPage.JobView open(String id, String options) {
    return (JobPage.JobView) TestPages.open(cli, "", request -> JobPage.of(request, id), options);
  }

  @Test
  void aLongTextIsCutAndSaysSo() {
    String sql = "SELECT " + "a, ".repeat(20_000) + "b";
    cli.load(job("long").sql(sql), job("short"));
    SqlListing listing = open("long", "").sql();
    assertThat(listing.pieces().stream().map(SqlListing.Piece::text).collect(Collectors.joining()))
        .isEqualTo(sql.substring(0, 30_000));
    assertThat(listing.cut().note()).contains("first 30,000 of its 60,008");
    assertThat(open("short", "").sql().cut()).isNull();
  }

  @Test
  void aLongScriptSortsAllItsStatementsAndCostsThemAll() {
    cli.load(job("script").script());
    cli.load(
        IntStream.range(0, 104)
            .mapToObj(n -> job("s" + n).childOf("script").billed(n < 4 ? TIB : 2 * TIB))
            .toArray());
    JobPage.JobView page = open("script", "statements.sort=cost");
    // 4 + 100 x 2 TiB, at $6.25.
    assertThat(page.headline()).contains("$1,275.00 in 104 statements");
    assertThat(column(page, "statements", "cost")).hasSize(100).containsOnly("12.5");
    assertThat(page.statements().pager().place()).isEqualTo("1–100 of 104");
    assertThat(column(open("script", "csv=statements"), "statements", "cost")).hasSize(104);
  }
}
