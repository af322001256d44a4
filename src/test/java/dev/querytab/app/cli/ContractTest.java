package dev.querytab.app.cli;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.CliTestBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What scripts rely on: streams, exit codes and formats. */
class ContractTest extends CliTestBase {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "nonsense",
        "spend --by colour",
        "spend --from yesterday",
        "spend --from 2026-07-02 --to 2026-07-01",
        "spend --zone Mars",
        "spend --where user",
        "spend --where fingerprint=xyz",
        "spend --format xml",
        "spend --config absent.yaml",
        "storage --where user=a",
        "import",
        "collect",
        "fingerprint absent.sql",
        "serve --host 0.0.0.0",
        "demo --host example.com"
      })
  void badUsageExitsWithTwoAndWritesNoResult(String command) {
    Cli.Result result = cli.run(command.split(" ", -1));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).isNotBlank().doesNotContain("Exception");
  }

  @Test
  void withNoDataReadingSaysHowToGetSomeAndMakesNoStore() {
    Cli.Result result = cli.run("spend", "--format", "json");
    assertThat(result.json().at("/total/cost").isNull()).isTrue();
    assertThat(result.err()).contains("querytab import");
    assertThat(cli.data()).doesNotExist();
  }

  @Test
  void optionsMayComeBeforeOrAfterTheCommand() {
    cli.run("--data", "elsewhere", "import", cli.ndjson(job("a")));
    assertThat(cost(cli.total("--data", "elsewhere"))).isEqualTo("6.25");
  }

  @Test
  void usersTextStaysTextInCsvOnTerminalsAndInFilters() {
    String hostile = "x' OR '1'='1 :name <usage> ?";
    cli.load(
        job("a").labels("k==cmd(1)"),
        job("b").labels("k=\u001b[2J;@x").billed(TIB / 2),
        job("c").labels(hostile.replace('=', '_') + "=" + hostile).billed(TIB / 4));
    assertThat(cli.run("spend", "--by", "label:k", "--format", "csv").out())
        .startsWith("key,name,cost,jobs,bytes_billed,slot_ms,cache_hits,unpriced_jobs,")
        .contains("\n'=cmd(1),'=cmd(1),6.25,1,1099511627776,1000,0,0,", ";'@x");
    assertThat(cli.run("spend", "--by", "label:k").out()).doesNotContain("\u001b");
    assertThat(cost(cli.total("--where", "label:" + hostile.replace('=', '_') + "=" + hostile)))
        .isEqualTo("1.5625");
  }

  @Test
  void fingerprintListsEachFile() {
    JsonNode rows =
        cli.json(
                "fingerprint",
                cli.write("a.sql", "\uFEFFselect 1"),
                cli.write("b.sql", "SELECT 2;\r\n"))
            .get("rows");
    assertThat(rows.findValuesAsText("file")).containsExactly("a.sql", "b.sql");
    assertThat(rows.findValuesAsText("normalized")).containsOnly("SELECT ?");
    assertThat(rows.get(0).get("fingerprint")).isEqualTo(rows.get(1).get("fingerprint"));
  }
}
