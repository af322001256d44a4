package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each job bills 1 TiB, which costs $6.25. */
class UnnestedJobsTest extends ImportTestBase {
  private static final String JOB = "a,2026-07-10 18:00:00,1099511627776,";
  private static final String COLUMNS = "job_id,end_time,total_bytes_billed,";

  @Test
  void aTablesProjectIsNotTheJobs() {
    String file =
        cli.write(
            "jobs.csv",
            COLUMNS
                + "project_id,dataset_id,table_id\n"
                + JOB
                + "raw,events,clicks\n"
                + JOB
                + "dw,core,users\n");

    imported(file);
    assertThat(cli.costs("project")).isEqualTo(Map.of("null", "6.25"));
    assertThat(cli.costs("table"))
        .isEqualTo(Map.of("raw.events.clicks", "3.125", "dw.core.users", "3.125"));

    imported(file, "--project", "shop");
    assertThat(cli.costs("project")).isEqualTo(Map.of("shop", "6.25"));
  }

  @Test
  void withBothProjectsTheFirstIsTheJobsAndItsRowsMayLieApart() {
    imported(
        cli.write(
            "jobs.csv",
            """
            project_id,job_id,end_time,total_bytes_billed,project_id,dataset_id,table_id
            shop,a,2026-07-10 18:00:00,1099511627776,raw,events,clicks
            shop,b,2026-07-10 18:00:00,1099511627776,raw,events,clicks
            shop,a,2026-07-10 18:00:00,1099511627776,dw,core,users
            """));

    assertThat(cli.costs("project")).isEqualTo(Map.of("shop", "12.5"));
    // All of b and half of a.
    assertThat(cli.costs("table"))
        .isEqualTo(Map.of("raw.events.clicks", "9.375", "dw.core.users", "3.125"));
  }

  @Test
  void theJobsOwnProjectStaysAndALoneTableMayBeItsDestination() {
    imported(
        cli.write(
            "jobs.csv", "project_id," + COLUMNS + "dataset_id,table_id\nshop," + JOB + "d,t\n"));

    assertThat(cli.costs("project")).isEqualTo(Map.of("shop", "6.25"));
    assertThat(cli.costs("table")).containsOnlyKeys("null");
  }

  @Test
  void aJobUnderTwoProjectsIsRefused() {
    assertThat(
            assertRefused(
                cli.write(
                    "jobs.csv",
                    COLUMNS
                        + "project_id,dataset_id,table_id,project_id_1\n"
                        + JOB
                        + "raw,d,t,shop\n"
                        + JOB
                        + "dw,d,u,shop\n")))
        .contains("row 2, column project_id", "UNNEST");
  }

  @Test
  void labelsAreGatheredAndTheFileDoesNotPassForAllJobs() {
    assertThat(
            imported(
                    cli.write(
                        "jobs.csv",
                        COLUMNS + "key,value\n" + JOB + "team,growth\n" + JOB + "env,prod\n"))
                .err())
        .contains("lacks any job without labels");

    assertThat(cli.costs("label:team")).isEqualTo(Map.of("growth", "6.25"));
    assertThat(cli.costs("label:env")).isEqualTo(Map.of("prod", "6.25"));
  }

  @Test
  void explodedByPandas() {
    cli.load(
        job("a")
            .with("labels", Map.of("key", "team", "value", "growth"))
            .with("referenced_tables", table("d", "t")),
        job("a")
            .with("labels", Map.of("key", "env", "value", "prod"))
            .with("referenced_tables", table("d", "u")));

    assertThat(cli.costs("label:team")).isEqualTo(Map.of("growth", "6.25"));
    assertThat(cli.costs("table")).isEqualTo(Map.of("shop.d.t", "3.125", "shop.d.u", "3.125"));
  }
}
