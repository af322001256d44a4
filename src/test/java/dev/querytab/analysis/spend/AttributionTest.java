package dev.querytab.analysis.spend;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttributionTest extends CliTestBase {
  @Test
  void runsOfOneQueryAreOneGroup() {
    cli.load(job("a"), job("b").sql("select total\nfrom `sales.orders` -- again"), job("c"));
    JsonNode rows = cli.json("spend", "--by", "fingerprint").get("rows");
    assertThat(rows).hasSize(1);
    assertThat(cost(rows.get(0))).isEqualTo("18.75");
    assertThat(count(rows.get(0), "jobs")).isEqualTo(3);
    assertThat(rows.get(0).get("name").asText()).isEqualTo("SELECT total FROM sales.orders");
  }

  @Test
  void peopleAreToldFromServiceAccounts() {
    cli.load(
        job("a").by("Ada@Example.com"),
        job("b"),
        job("c").by("etl@shop.iam.gserviceaccount.com"),
        job("d").by(null).billed(TIB / 2));
    assertThat(cli.costs("account"))
        .containsExactly(
            Map.entry("person", "12.5"), Map.entry("service", "6.25"), Map.entry("null", "3.125"));
    assertThat(cli.json("spend").get("rows").findValuesAsText("account"))
        .containsExactly("person", "service", "null");
  }

  @Test
  void aJobIsSharedAmongItsTables() {
    cli.load(job("a").billed(3 * TIB).reads("a", "b", "c"), job("b").reads("a"), job("c").reads());
    assertThat(cli.costs("table"))
        .isEqualTo(
            Map.of(
                "shop.sales.a",
                "12.5",
                "shop.sales.b",
                "6.25",
                "shop.sales.c",
                "6.25",
                "null",
                "6.25"));
    JsonNode dataset = cli.json("spend", "--by", "dataset").get("rows").get(0);
    assertThat(cost(dataset)).isEqualTo("25");
    assertThat(count(dataset, "jobs")).isEqualTo(2);
    JsonNode two = cli.total("--where", "table=shop.sales.b", "--where", "table=shop.sales.c");
    assertThat(cost(two)).isEqualTo("12.5");
    assertThat(count(two, "jobs")).isEqualTo(1);
  }

  @Test
  void aTaskWithoutAirflowsLabelsIsStillAirflowButUnlabelled() {
    cli.load(job("airflow_d_g_t_2026"), job("x").labels("airflow-dag=d"));
    assertThat(cli.costs("tool")).isEqualTo(Map.of("Airflow", "12.5"));
    assertThat(cli.costs("label:airflow-dag")).isEqualTo(Map.of("d", "6.25", "null", "6.25"));
  }

  @Test
  void aLabelThatNoJobHasGetsAHint() {
    cli.load(job("a").labels("dbt_invocation_id=1"));
    assertThat(cli.costs("label:team")).isEqualTo(Map.of("null", "6.25"));
    assertThat(notes(cli.json("spend", "--by", "label:team"))).contains("do not reach its jobs");
  }

  @Test
  void labelsThatWereNotExportedAreNotReadAsUnlabelled() {
    assertThat(cli.load(job("a").without("labels")).err()).contains("No labels");
    JsonNode spend = cli.json("spend", "--by", "label:team");
    assertThat(spend.at("/rows/0/name").asText()).contains("not exported");
    assertThat(notes(spend))
        .contains("1 job came from an export without labels")
        .doesNotContain("No job has the label");
  }

  @Test
  void teamsComeFromTheFirstRuleThatMatches() {
    cli.load(
        job("a").labels("team=growth"),
        job("b"),
        job("c").by("dbt_1@x").with("project_id", "etl-prod"),
        job("d").by("dbtx1@x").with("project_id", "etl-prod"));
    cli.config(
        """
        teams:
          - label: team
          - {team: analysts, user: "*@EXAMPLE.com"}
          - {team: platform, user: dbt_*, project: [etl-*]}
        """);
    assertThat(cli.costs("team"))
        .isEqualTo(
            Map.of("growth", "6.25", "analysts", "6.25", "platform", "6.25", "null", "6.25"));
    assertThat(cli.costs("user", "--where", "team=(none)")).containsOnlyKeys("dbtx1@x");
  }

  @Test
  void aUsersOwnSignatureAppliesToHistory() {
    cli.load(job("a").by("tableau@shop.iam.gserviceaccount.com"));
    cli.config(
        "tools: [{tool: Tableau, account: tableau@shop.iam.gserviceaccount.com}, {tool: Cron, comment: 'cron:', origin-comment: 'cron: (\\w+)'}]");
    cli.load(job("b").sql("-- cron: nightly\nSELECT 1"));
    assertThat(cli.costs("tool")).isEqualTo(Map.of("Tableau", "6.25", "Cron", "6.25"));
    assertThat(cli.costs("origin")).containsEntry("Cron: nightly", "6.25");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          x                           | dbt_invocation_id=1 airflow-dag=d | SELECT 1 /* {"app":"dbt","node_id":"model.a.b"} */ | dbt              | dbt: model.a.b
          x                           | a=b                                | -- Looker Query Context '{"user_id":1}'            | Looker           | null
          x                           | looker_studio_report_id=r1         | SELECT 1                                           | Looker Studio    | Looker Studio: r1
          x                           | a=b                                | -- Metabase:: userID: 1                            | Metabase         | null
          x                           | a=b                                | /* query_id: 42, Query Hash: ab */ SELECT 1        | Redash           | Redash: query_id: 42
          x                           | a=b                                | /* Query ID: 42, Query Hash: ab */ SELECT 1        | Redash           | Redash: query_id: 42
          x                           | a=b                                | /* query_id: adhoc, Query Hash: ab */ SELECT 1     | Redash           | null
          x                           | a=b                                | /* bigquery_dagster_dbt_v1_opaque_id[[[model.a.b:1f]]] */ | dbt       | dbt: model.a.b
          x                           | dbt_invocation_id=1                | /* run by ci, unique_id='model.a.b' */ SELECT 1    | dbt              | dbt: model.a.b
          x                           | dbt_invocation_id=1                | /* {"node_id": "ann@example.com"} */ SELECT 1      | dbt              | null
          airflow_search_index_1      | a=b                                | SELECT 1                                           | Airflow          | null
          bqadmin_search_index_1      | a=b                                | SELECT 1                                           | Index upkeep     | null
          scheduled_query_1           | dts_config_id=c1                   | SELECT 1                                           | Scheduled query  | Scheduled query: c1
          sheets_dataconnector_1      | a=b                                | SELECT 1                                           | Connected Sheets | null
          bquxjob_1_2                 | a=b                                | SELECT '-- Metabase'                               | Console          | null
          x                           | a=b                                | SELECT '"app": "dbt"'                              | null             | null
          """)
  void toolsAreKnownByTheirMarks(String id, String labels, String sql, String tool, String origin) {
    cli.load(job(id).labels(labels.split(" ", -1)).sql(sql));
    assertThat(cli.costs("tool")).containsOnlyKeys(tool);
    assertThat(cli.costs("origin")).containsOnlyKeys(origin);
  }

  /** 4 TiB and 1 TiB at $6.25. */
  @Test
  void dataformActionsOfOneNameAreKeptApartByTheirSchema() {
    String key = "dataform_workflow_execution_action_id_";
    cli.load(
        job("dataform-1").billed(4 * TIB).labels(key + "schema=staging", key + "name=orders"),
        job("dataform-2").labels(key + "schema=marts", key + "name=orders"));
    assertThat(cli.costs("origin"))
        .isEqualTo(Map.of("Dataform: staging.orders", "25", "Dataform: marts.orders", "6.25"));
  }

  /** Three merges of 1 TiB at $6.25, two of them into one table. */
  @Test
  void backgroundMergesAreNamedByTheirTable() {
    cli.load(merge(1, "orders"), merge(2, "orders"), merge(3, "users"));
    assertThat(cli.costs("tool")).isEqualTo(Map.of("Change data capture merge", "18.75"));
    assertThat(cli.costs("origin"))
        .isEqualTo(
            Map.of(
                "Change data capture merge: shop.sales.orders", "12.5",
                "Change data capture merge: shop.sales.users", "6.25"));
  }

  private static Fixtures.Export merge(int number, String table) {
    return job("queueworker_cdc_background_merge_coalesce_" + number)
        .by(null)
        .sql(null)
        .with("job_type", null)
        .with("statement_type", null)
        .writes(table);
  }

  @Test
  void aDayThatAnExportSkipsIsUnknownUnlessTheExportStatesItsSpan() {
    cli.load(job("a").at("2026-07-01T18:00:00Z"), job("b").at("2026-07-03T18:00:00Z"));
    assertThat(cli.costs("day")).containsOnlyKeys("2026-07-01", "2026-07-03");
    assertThat(cli.total("--from", "2026-07-02", "--to", "2026-07-02").get("cost").isNull())
        .isTrue();
    assertThat(cost(cli.total("--where", "user=nobody"))).isEqualTo("0");

    cli.load(
        job("a")
            .at("2026-07-01T18:00:00Z")
            .with("exported_from", "2026-07-01 07:00:00")
            .with("exported_at", "2026-07-03 19:00:00"));
    JsonNode days = cli.json("spend", "--by", "day").get("rows");
    assertThat(days.findValuesAsText("cost")).containsExactly("6.25", "0", "6.25");
    assertThat(days.findValuesAsText("coverage"))
        .containsExactly("complete", "complete", "partial");
  }

  @Test
  void theDefaultPeriodIsTheThirtyDaysEndingWithTheNewestJob() {
    cli.load(
        job("in").at("2026-06-11T07:00:00Z"), job("out").at("2026-06-11T06:59:59Z"), job("newest"));
    JsonNode spend = cli.json("spend");
    assertThat(spend.get("from").asText() + " " + spend.get("to").asText())
        .isEqualTo("2026-06-11 2026-07-10");
    assertThat(cost(spend.get("total"))).isEqualTo("12.5");
  }

  @Test
  void aHiddenDatasetIsNotATemporaryOne() {
    cli.load(
        job("a")
            .with(
                "referenced_tables",
                List.of(Fixtures.table("_staging", "orders"), Fixtures.table("_script0a1b", "t"))));
    assertThat(cli.costs("table"))
        .containsOnlyKeys("shop._staging.orders", "shop.(temporary).(tables)");
  }

  @ParameterizedTest
  @CsvSource({
    "labels, label:team=growth",
    "user_email, user=bo@x",
    "referenced_tables, table=shop.sales.orders"
  })
  void aFilterOnWhatWasNotExportedIsUnknownNotZero(String column, String condition) {
    cli.load(job("a").without(column));
    assertThat(cli.total("--where", condition).get("cost").isNull()).isTrue();
    cli.load(job("b").by("bo@x").labels("team=growth"));
    JsonNode spend = cli.json("spend", "--where", condition);
    assertThat(cost(spend.get("total"))).isEqualTo("6.25");
    assertThat(notes(spend)).contains("1 job that may match the filter");
  }
}
