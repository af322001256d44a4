package dev.querytab.store.jobs;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.app.cli.Cli;
import dev.querytab.googlesql.text.QueryShape;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job counts once, however many times and in whatever order it arrives. */
class JobRulesTest extends CliTestBase {
  private static final String DBT = "/* {\"app\": \"dbt\", \"node_id\": \"model.shop.orders\"} */ ";

  private final Fixtures.Export parent =
      job("script")
          .script()
          .billed(3 * TIB)
          .with("total_slot_ms", 300)
          .labels("team=growth", "env=prod")
          .sql(DBT + "SELECT 1; SELECT 2");
  private final Fixtures.Export first =
      job("script_job_1").childOf("script").with("total_slot_ms", 100);
  private final Fixtures.Export second =
      job("script_job_2")
          .childOf("script")
          .billed(2 * TIB)
          .with("total_slot_ms", 200)
          .labels("env=test");

  @ParameterizedTest
  @ValueSource(strings = {"P12", "P,12", "12,P", "1,P,2", "P12,P12", "P12,P", "P12,1"})
  void aScriptCountsThroughItsChildren(String files) {
    for (String file : Splitter.on(',').split(files)) {
      cli.load(
          file.chars()
              .mapToObj(row -> row == 'P' ? parent : row == '1' ? first : second)
              .toArray());
    }
    JsonNode total = cli.total();
    assertThat(cost(total)).isEqualTo("18.75");
    assertThat(count(total, "jobs")).isEqualTo(2);
    assertThat(count(total, "slot_ms")).isEqualTo(300);
    assertThat(cli.costs("label:team")).isEqualTo(Map.of("growth", "18.75"));
    assertThat(cli.costs("label:env")).isEqualTo(Map.of("test", "12.5", "prod", "6.25"));
    assertThat(cli.costs("origin")).isEqualTo(Map.of("dbt: model.shop.orders", "18.75"));
  }

  @Test
  void aScriptWithoutChildrenStandsForThemEvenIfItFailed() {
    cli.load(parent.failed("invalidQuery"));
    assertThat(cost(cli.total())).isEqualTo("18.75");
    assertThat(count(cli.total(), "jobs")).isEqualTo(1);
  }

  @Test
  void eachChildOfAFailedScriptIsJudgedByItsOwnError() {
    cli.load(parent.failed("invalidQuery"), first, second.failed("invalidQuery"));
    assertThat(cost(cli.total())).isEqualTo("6.25");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parent_job_id",
        "statement_type",
        "parent_job_id end_time start_time",
        "parent_job_id creation_time start_time user_email"
      })
  void aScriptIsNotCountedTwiceForWantOfAColumn(String missing) {
    String[] columns = missing.split(" ", -1);
    cli.load(parent.without(columns), first.without(columns), second.without(columns));
    assertThat(cost(cli.total())).isEqualTo("18.75");
  }

  @Test
  void anExportThatCannotTellScriptsFromStatementsIsRefused() {
    Cli.Result result =
        cli.run(
            "import",
            cli.ndjson(
                parent.without("parent_job_id", "statement_type"),
                first.without("parent_job_id", "statement_type")));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("statement_type and parent_job_id");
  }

  @Test
  void aChildInAnotherProjectIsAnotherScriptsChild() {
    cli.load(parent, first.with("project_id", "other"));
    assertThat(cost(cli.total())).isEqualTo("25");
  }

  @Test
  void importingTwiceChangesNothing() {
    cli.load(job("a"), job("a"), job("b"));
    JsonNode before = cli.json("spend");
    assertThat(cli.load(job("b"), job("a")).out()).contains("2 jobs (0 new)");
    assertThat(cli.json("spend")).isEqualTo(before);
    assertThat(cost(before.get("total"))).isEqualTo("12.5");
  }

  @Test
  void theSameIdInAnotherProjectOrLocationIsAnotherJob() {
    cli.load(job("a"));
    cli.load(job("a").with("project_id", "other"), job("a").with("location", "EU"));
    assertThat(count(cli.total(), "jobs")).isEqualTo(3);
  }

  @Test
  void aFinishedJobReplacesARunningOneAndNeverTheReverse() {
    Fixtures.Export running =
        job("a").with("state", "RUNNING").with("end_time", null).billed(5 * TIB);
    cli.load(running, job("other").hit());
    assertThat(cost(cli.total())).isEqualTo("0");
    assertThat(count(cli.json("spend"), "unfinished_jobs")).isEqualTo(1);
    cli.load(job("a"), running);
    cli.load(running);
    assertThat(cost(cli.total())).isEqualTo("6.25");
    assertThat(count(cli.json("spend"), "unfinished_jobs")).isZero();
  }

  @Test
  void aRunningJobsBytesDoNotFillInForHiddenOnes() {
    cli.load(job("a").with("state", "RUNNING").with("end_time", null));
    cli.load(job("a").billed(null));
    assertThat(count(cli.total(), "unpriced_jobs")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aThinExportAndAFullOneMakeOneFullJob(boolean thinFirst) {
    Object full =
        job("a")
            .with("location", "EU")
            .labels("team=growth")
            .with("reservation_id", "admin:EU.etl")
            .with("edition", "ENTERPRISE")
            .with("total_slot_ms", 3_600_000);
    Object thin =
        "{\"job_id\":\"a\",\"end_time\":\"2026-07-10 18:00:00\",\"total_bytes_billed\":"
            + TIB
            + "}";
    cli.load(thinFirst ? thin : full);
    cli.load(thinFirst ? full : thin);
    // An Enterprise slot hour in the EU.
    assertThat(cli.costs("label:team")).isEqualTo(Map.of("growth", "0.066"));
    assertThat(cli.costs("project")).containsOnlyKeys("shop");
  }

  @Test
  void namingTheLocationCorrectsAnAssumedOne() {
    String file = cli.ndjson(job("a").without("location", "project_id"));
    assertThat(cli.run("import", file).err())
        .contains("assumed US", "--location", "unknown project");
    cli.run("import", file, "--location", "europe-west2", "--project", "shop");
    assertThat(cli.costs("location")).isEqualTo(Map.of("europe-west2", "7.8125"));
    assertThat(notes(cli.json("spend"))).doesNotContain("without a location");
  }

  @Test
  void aReservationsNameShowsTheLocationOfTheWholeFile() {
    cli.load(
        job("a").without("location"),
        job("b").without("location").hit().with("reservation_id", "admin:europe-west2.etl"));
    assertThat(cli.costs("location")).isEqualTo(Map.of("europe-west2", "7.8125"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aJobWithoutTextJoinsOurFingerprintThroughGooglesHash(boolean textFirst) {
    Object hash = Map.of("query_hashes", Map.of("normalized_literals", "abc123"));
    Object withText = job("a").with("query_info", hash);
    Object[] withoutText = {
      job("b").without("query").with("query_info", hash),
      job("c").without("query").with("query_hash", "other").billed(TIB / 2),
      job("d").without("query").billed(TIB / 4)
    };
    if (textFirst) {
      cli.load(withText);
    }
    cli.load(withoutText);
    if (!textFirst) {
      cli.load(withText);
    }
    Map<String, String> costs = cli.costs("fingerprint");
    assertThat(costs.values()).containsExactly("12.5", "3.125", "1.5625");
    assertThat(costs)
        .containsEntry(
            QueryShape.of("SELECT total FROM sales.orders").fingerprint().toString(), "12.5")
        .containsEntry("null", "1.5625");
  }

  @Test
  void aPlaceGivenWronglyIsCorrectedByGivingItAgain() {
    String file = cli.ndjson(job("a").without("location", "project_id"));
    cli.run("import", file, "--location", "europe-west2", "--project", "wrong");
    cli.run("import", file, "--location", "asia-southeast1", "--project", "shop");
    cli.run("import", file);
    assertThat(cli.costs("location")).isEqualTo(Map.of("asia-southeast1", "8.4375"));
    assertThat(cli.costs("project")).containsOnlyKeys("shop");
  }

  @Test
  void aLaterJobIsNotTakenForAScriptsStatement() {
    cli.load(
        parent.without("parent_job_id", "end_time"),
        job("other").at("2026-07-11T15:00:00Z").without("parent_job_id", "end_time"));
    assertThat(cost(cli.total())).isEqualTo("25");
  }
}
