package dev.querytab.app.cli;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.googlesql.text.QueryShape;
import dev.querytab.ingest.collect.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SavingsCommandsTest extends CliTestBase {
  private static final String STAR = "SELECT * FROM sales.orders WHERE note = 'secret-literal'";

  /** A run a day at $6.25, of which every third is cancelled. */
  private String month() {
    return cli.ndjson(
        IntStream.range(0, 30)
            .mapToObj(
                day -> {
                  Fixtures.Export run =
                      job("j" + day)
                          .by("<b>ada</b>")
                          .without("total_slot_ms")
                          .sql(STAR)
                          .at(
                              Instant.parse("2026-07-01T18:00:00Z")
                                  .plus(Duration.ofDays(day))
                                  .toString());
                  return day % 3 == 0 ? run.failed("stopped") : run;
                })
            .toArray());
  }

  @Test
  void findingsAreListedShownAndDismissed() {
    cli.run("import", month());
    JsonNode findings = cli.json("findings");
    JsonNode first = findings.at("/rows/0");
    assertThat(findings.get("monthly_saving").asText()).isEqualTo("62.5");
    assertThat(List.of("rule", "monthly_saving", "subject"))
        .map(field -> first.get(field).asText())
        .containsExactly("paid-failures", "62.5", QueryShape.of(STAR).fingerprint().toString());
    assertThat(findings.at("/rows/1/monthly_saving").isNull()).isTrue();
    assertThat(findings.get("could_not_check").findValuesAsText("rule")).contains("unused-table");
    assertThat(cli.json("findings", "--where", "user=bo@example.com").get("rows")).isEmpty();
    String id = first.get("id").asText();
    assertThat(cli.run("findings", "show", id).out())
        .contains("$62.50 in 10 runs", "What could go wrong");
    assertThat(cli.run("findings", "dismiss", id, "--reason", "On purpose").status()).isZero();
    assertThat(cli.json("findings").get("monthly_saving").isNull())
        .as("what is left has no estimate")
        .isTrue();
    assertThat(cli.run("findings", "done", "nothing").status()).isEqualTo(2);
  }

  @Test
  void aFewDaysAreNotPassedOffAsAMonth() {
    cli.load(job("a"));
    assertThat(cli.json("findings").get("notes").toString())
        .contains("cover only 1 day")
        .doesNotContain("at the recent pace");
  }

  @Test
  void aMistypedNameIsPointedOut() {
    cli.load(job("a"));
    assertThat(cli.run("alerts", "mute", "Ada@example.com").err()).doesNotContain("spelling");
    assertThat(cli.run("alerts", "mute", "adda@example.com").err()).contains("spelling");
    assertThat(cli.json("spend", "--where", "user=ada@example.com").toString())
        .doesNotContain("spelling");
    assertThat(cli.json("spend", "--where", "user=adda@example.com").toString())
        .contains("spelling");
  }

  @Test
  void theWeeklyEmailHasTheFirstFindings() throws IOException {
    cli.run("import", month());
    cli.run("report", "--out", "week.html");
    assertThat(Files.readString(home.resolve("week.html")))
        .contains("Potential monthly savings", "keeps failing", "$62.50 a month");
  }

  @Test
  void checkIsAGateOnlyWhenAsked() {
    String star = cli.write("star.sql", "-- all of it\n" + STAR + " LIMIT 10");
    String broken = cli.write("broken.sql", "SELECT a FROM {{ ref('x') }}");
    JsonNode rows = cli.json("check", star, broken).get("rows");
    assertThat(rows)
        .map(
            row ->
                row.get("file").asText() + ":" + row.get("line") + " " + row.get("rule").asText())
        .containsExactly("star.sql:2 select-star", "broken.sql:1 could-not-check");
    assertThat(
            Stream.of("any", "bytes", "select-star", "result", "could-not-check", "typo")
                .map(gate -> cli.run("check", star, "--fail-on", gate).status()))
        .containsExactly(1, 1, 1, 0, 0, 2);
    assertThat(cli.run("check", broken, "--fail-on", "any").status()).isEqualTo(1);
    assertThat(cli.run("check", star, "--max-cost", "1").err()).contains("needs a dry run");
    assertThat(cli.data()).doesNotExist();
  }

  @Test
  void aKnownQueryHasItsMonthlyCost() {
    cli.run("import", month());
    assertThat(
            cli.json("check", cli.write("q.sql", STAR.replace("secret", "other")))
                .at("/files/0/monthly_cost")
                .asText())
        .isEqualTo("187.5");
  }

  @Test
  void anAuditIsOneFileAndLeavesNothingElse() throws IOException {
    String jobs = month();
    assertThat(
            cli.run(
                    "audit",
                    jobs,
                    cli.ndjson(storage("sales", "LOGICAL", 4000, 500)),
                    "--out",
                    "audit.html")
                .status())
        .isZero();
    // $62.50 of cancelled runs, and 4,000 x $0.02 - 500 x $0.04.
    assertThat(Files.readString(home.resolve("audit.html")))
        .contains(
            "Compute cost $188 in 30 days. 2 changes would save about $123 a month.",
            "ALTER SCHEMA `shop.sales`",
            "&lt;b&gt;ada")
        .doesNotContain("<b>ada", "secret-literal", "<script", "<link", "src=");
    assertThat(cli.data()).doesNotExist();
    assertThat(cli.run("audit", jobs, cli.write("bad.json", "{"), "--out", "second.html").status())
        .isEqualTo(2);
    assertThat(home.resolve("second.html")).doesNotExist();
    assertThat(cli.run("audit", jobs, "--out", jobs).err()).contains("would overwrite");
  }

  @Test
  void aDryRunPricesARunAndAMonthOfThem() throws Exception {
    cli.run("import", month());
    String file = cli.write("q.sql", STAR);
    try (StandIn bigQuery = new StandIn()) {
      cli.config("collect: {projects: [shop], endpoint: '" + bigQuery.endpoint() + "'}");
      bigQuery.answerDryRun(STAR, 2 * TIB, "shop.sales.orders");
      JsonNode priced = cli.json("check", file).at("/files/0");
      // 2 TiB x $6.25, for the 20 runs a month that are not cancelled.
      assertThat(cost(priced) + " " + priced.get("monthly_cost").asText()).isEqualTo("12.5 250");
      assertThat(cli.run("check", file, "--max-cost", "12.5").status()).isZero();
      assertThat(cli.run("check", file, "--max-cost", "12.49").status()).isEqualTo(1);
      bigQuery.fail(".*", 403, "accessDenied", "Access Denied");
      assertThat(cli.run("check", file, "--max-cost", "100").err())
          .contains("its price is unknown");
      bigQuery.calls.clear();
      assertThat(cli.run("check", file, "--offline").status()).isZero();
      assertThat(bigQuery.calls).isEmpty();
    }
  }
}
