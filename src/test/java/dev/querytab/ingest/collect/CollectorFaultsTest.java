package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.storage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.app.cli.Cli;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CollectorFaultsTest extends CollectorTestBase {
  @BeforeEach
  void addJobs() {
    bigQuery.warehouse.addJobs(
        IntStream.range(0, 100)
            .mapToObj(i -> jobAgo("j" + i, Duration.ofDays(1 + i % 2 * 7)))
            .toArray());
    bigQuery.warehouse.addTables(storage("sales", "LOGICAL", 1000, 100));
  }

  @ParameterizedTest
  @CsvSource({
    "query.*, 429, rateLimitExceeded",
    "query.*, 403, rateLimitExceeded",
    "query.*, 500, internalError",
    "query.*, 502, backendError",
    "query.*, 400, jobBackendError",
    "dry-run.*, 503, backendError",
    "query.*, 504, backendError",
    "query.*, 0, hangUp",
    "page 40, 0, hangUp",
    "page 40, 503, backendError",
    "page 40, 429, rateLimitExceeded",
    "job, 200, jobInternalError"
  })
  void aPassingFaultIsRetried(String calls, int status, String reason) {
    bigQuery.fail(calls, 0, 2, status, reason, "Not now");
    assertThat(collect()).allMatch(result -> result.problem() == null);
    assertThat(cost(total())).isEqualTo("625");
  }

  @Test
  void aSliceThatBreaksOffStoresNothing() {
    bigQuery.fail("page 40", 503, "backendError", "Not now");
    assertThat(onlyProblem(collect()).kind()).isEqualTo(CollectionProblem.Kind.UNAVAILABLE);
    assertThat(count(total(), "jobs")).isZero();
  }

  @Test
  void aJobThatTimesOutStoresNothingAndIsReadTheNextTime() {
    bigQuery.fail("query .*JOBS.*", 400, "timeout", "Job timed out after 900 sec");
    assertThat(collect())
        .anyMatch(status -> status.failed() && status.describe().contains("timed out"));
    assertThat(count(total(), "jobs")).isZero();
    bigQuery.mend();
    assertThat(collect()).noneMatch(ViewStatus::failed);
    assertThat(cost(total())).isEqualTo("625");
  }

  @Test
  void fewerRowsThanAnnouncedIsAFailure() {
    bigQuery.losesLastPage = true;
    assertThat(onlyProblem(collect()).detail()).contains("40 of 50 rows");
    assertThat(count(total(), "jobs")).isZero();
  }

  @Test
  void oneDeniedProjectStopsNoOtherAndIsNotRetried() {
    config = "projects: [secret, shop], backfill-days: 10";
    bigQuery.fail(
        ".* secret us JOBS_BY_PROJECT",
        403,
        "accessDenied",
        "Access Denied: Table secret:region-us.INFORMATION_SCHEMA.JOBS_BY_PROJECT: User does not have permission");
    CollectionProblem problem = onlyProblem(collect());
    assertThat(problem.fix())
        .contains(
            "gcloud projects add-iam-policy-binding secret --member=\"user:$(gcloud config get-value account)\" --role=roles/bigquery.resourceViewer")
        .contains("./querytab serve --project secret --location US --only-my-jobs");
    assertThat(callsLike(".* secret us JOBS_BY_PROJECT")).isEqualTo(1);
    assertThat(cost(total())).isEqualTo("625");
    // The total lacks a project, and must not pass for the whole.
    assertThat(cli.json("spend", "--by", "day").get("rows").findValuesAsText("coverage"))
        .containsOnly("partial");
    assertThat(notes(cli.json("spend"))).contains("secret in US");
    assertThat(cli.total("--where", "project=secret").get("cost").isNull()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          .*JOBS.*     | 403 | accessDenied       | User does not have bigquery.jobs.create permission in project shop. | MISSING_ROLE     | --role=roles/bigquery.jobUser
          .*STORAGE    | 403 | accessDenied       | User does not have the required permissions                        | MISSING_ROLE     | --role=roles/bigquery.metadataViewer
          .*OPTIONS    | 403 | accessDenied       | Access Denied                                                      | MISSING_ROLE     | --role=roles/bigquery.metadataViewer
          .*JOBS.*     | 401 | authError          | Unauthorized                                                       | NO_CREDENTIALS   | gcloud auth application-default login
          .*JOBS.*     | 403 | accessNotConfigured | BigQuery API has not been used in project                         | API_DISABLED     | gcloud services enable bigquery.googleapis.com --project=shop
          .*JOBS.*     | 403 | quotaExceeded      | Custom quota exceeded: QueryUsagePerUserPerDay                     | QUOTA_REACHED    | QueryUsagePerUserPerDay
          .*JOBS.*     | 404 | notFound           | Not found: Project shop                                            | NO_SUCH_PROJECT  | gcloud projects list
          """)
  void eachRefusalGetsItsFix(
      String calls,
      int status,
      String reason,
      String message,
      CollectionProblem.Kind kind,
      String fix) {
    bigQuery.fail(calls, status, reason, message);
    CollectionProblem problem = onlyProblem(collect());
    assertThat(problem.kind()).isEqualTo(kind);
    assertThat(problem.fix()).contains(fix);
    assertThat(problem.detail()).contains(message);
  }

  @Test
  void whenStorageStartsFailingItsLastSizesStayAndAreCalledStale() {
    collect();
    bigQuery.fail(
        ".*STORAGE",
        400,
        "invalidQuery",
        "INFORMATION_SCHEMA.TABLE_STORAGE hasn't been enabled for project shop.");
    List<ViewStatus> statuses = collectAfter(Duration.ofDays(3));
    assertThat(onlyProblem(statuses).fix())
        .isEqualTo(
            "ALTER PROJECT `shop` SET OPTIONS (`region-us.enable_info_schema_storage` = TRUE);");
    assertThat(statuses)
        .filteredOn(ViewStatus::failed)
        .map(ViewStatus::succeededAt)
        .containsExactly(START);
    assertThat(cost(cli.json("storage"))).isEqualTo("20");
    assertThat(notes(cli.json("storage"))).contains("shop in US", "storage views are off");
    assertThat(cost(total())).isEqualTo("625");
  }

  @Test
  void aModelThatCouldNotBeReadIsNotTakenForLogical() {
    bigQuery.fail(".*OPTIONS", 403, "accessDenied", "Access Denied");
    collect();
    assertThat(cli.json("storage").at("/rows/0/billing_model").isNull()).isTrue();
    bigQuery.mend();
    collectAfter(Duration.ofMinutes(15));
    assertThat(cli.json("storage").at("/rows/0/billing_model").asText()).isEqualTo("LOGICAL");
    assertThat(callsLike("query .*STORAGE")).isEqualTo(1);
  }

  @Test
  void ourOwnCapNamesTheSettingThatLiftsIt() {
    bigQuery.bytesNeeded = 150 * GIB;
    assertThat(collect())
        .map(status -> status.problem().fix())
        .containsOnly("export QUERYTAB_COLLECT_MAX_GIB_BILLED=301");
  }

  @Test
  void withoutCredentialsNothingIsSent() {
    login =
        settings -> {
          throw new IOException("Your default credentials were not found.");
        };
    assertThat(onlyProblem(collect()).fix()).isEqualTo("gcloud auth application-default login");
    assertThat(bigQuery.calls).isEmpty();
  }

  @Test
  void aLocationWithOnlyOurOwnJobsPointsToTheDatasets() {
    bigQuery.warehouse.execute(
        "UPDATE jobs SET location = 'EU'; UPDATE table_storage SET location = 'EU'");
    collect();
    CollectionProblem problem = onlyProblem(collectAfter(Duration.ofMinutes(15)));
    assertThat(problem.summary()).contains("shop in US holds no jobs", "datasets in EU");
    assertThat(problem.fix()).isEqualTo("./querytab serve --project shop --location EU");
  }

  @Test
  void aLocationThatBigQueryRefusesPointsThereToo() {
    config = "projects: [shop], locations: [europe-west99]";
    bigQuery.fail(
        ".*JOBS.*",
        404,
        "notFound",
        "Not found: Table shop:region-europe-west99.INFORMATION_SCHEMA.JOBS was not found in location europe-west99");
    assertThat(onlyProblem(collect()).fix())
        .isEqualTo("./querytab serve --project shop --location US");
  }

  @Test
  void theCommandExitsWithOneIfAnythingFailed() {
    cli.config("collect: {backfill-days: 1, endpoint: '" + bigQuery.endpoint() + "'}");
    assertThat(cli.run("collect", "--project", "shop").status()).isZero();
    bigQuery.fail(".*JOBS.*", 403, "accessDenied", "Access Denied");
    Cli.Result result = cli.run("collect", "--project", "shop");
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("add-iam-policy-binding");
    assertThat(result.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "bytesBilledLimitExceeded, Query exceeded limit for bytes billed: 1. 2 or higher required.",
    "responseTooLarge, Response too large to return",
    "resourcesExceeded, Resources exceeded",
    "stopped, Job execution was cancelled: Job timed out after 900 sec"
  })
  void aSliceThatIsTooMuchIsReadInHalves(String reason, String message) {
    bigQuery.fail("query .*JOBS.*", 0, 2, 400, reason, message);
    assertThat(collect()).allMatch(status -> status.problem() == null);
    assertThat(cost(total())).isEqualTo("625");
  }

  @Test
  void aSliceThatCannotBeReadDoesNotHoldUpTheOlderOnes() {
    bigQuery.fail("query .*JOBS.*", 0, 1, 400, "invalid", "It broke");
    assertThat(onlyProblem(collect()).kind()).isEqualTo(CollectionProblem.Kind.OTHER);
    assertThat(count(total(), "jobs")).isEqualTo(50);
  }

  @Test
  void oneProjectsDeniedModelsDoNotHaveTheOthersReadAgain() {
    config = "organization: 1, run-in: shop, backfill-days: 1";
    bigQuery.warehouse.addTables(storage("logs", "LOGICAL", 1, 1).with("project_id", "secret"));
    bigQuery.fail("query secret .*OPTIONS", 403, "accessDenied", "Access Denied");
    collect();
    collectAfter(Duration.ofMinutes(15));
    assertThat(callsLike("query shop .*OPTIONS")).isEqualTo(1);
    assertThat(callsLike("query secret .*OPTIONS")).isEqualTo(2);
  }

  @Test
  void aDroppedDatasetKeepsItsModelWhileItsBytesAreBilled() {
    bigQuery.warehouse.addTables(storage("old", "PHYSICAL", 1000, 100));
    collect();
    bigQuery.warehouse.execute(
        "UPDATE table_storage SET deleted = true WHERE table_schema = 'old'; DELETE FROM schemata_options");
    collectAfter(Duration.ofDays(1));
    // $20 for sales, and 100 GiB x 0.04.
    assertThat(cost(cli.json("storage"))).isEqualTo("24");
  }
}
