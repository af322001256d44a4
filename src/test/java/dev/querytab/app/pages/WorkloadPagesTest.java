package dev.querytab.app.pages;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.table;
import static dev.querytab.app.pages.TestPages.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import dev.querytab.Fixtures.Export;
import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.app.cli.Cli;
import dev.querytab.app.pages.WorkloadPage.WorkloadView;
import dev.querytab.model.format.Json;
import dev.querytab.model.workloads.WorkloadKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The list, the page and the commands, for 6 to 10 July against the five days before. */
class WorkloadPagesTest {
  private static final String MODEL = "dbt: model.shop.orders";
  private static final String PERIOD = "from=2026-07-06&to=2026-07-10";

  private static Cli cli;

  private static Export on(int day, String time, String id) {
    return job(id + day).at("2026-07-%02dT%s:00Z".formatted(day, time));
  }

  private static Export dbt(Export job, String invocation, String node, String sql) {
    return job.by("dbt@example.com")
        .labels("dbt_invocation_id=" + invocation, "airflow-dag=nightly")
        .sql("/* {\"app\": \"dbt\", \"node_id\": \"%s\"} */\n%s".formatted(node, sql));
  }

  /** A TiB costs $6.25. */
  @BeforeAll
  static void load(@TempDir Path home) {
    cli = new Cli(home);
    List<Export> jobs = new ArrayList<>();
    for (int day = 1; day <= 10; day++) {
      // 1 TiB a day, and 3 from the edit on the 8th.
      String sql = day < 8 ? "SELECT id\nFROM sales.raw" : "SELECT id, payload\nFROM sales.raw";
      jobs.add(
          dbt(on(day, "18:00", "model"), "run" + day, "model.shop.orders", sql)
              .reads("raw")
              .writes("orders")
              .billed(day < 8 ? TIB : 3 * TIB));
      jobs.add(
          dbt(
                  on(day, "18:05", "test"),
                  "run" + day,
                  "test.shop.unique_orders_id.0123456789",
                  "SELECT id FROM sales.orders")
              .billed(TIB / 2));
      if (day <= 5) {
        jobs.add(on(day, "19:00", "load").labels("airflow-dag=old_load").billed(2 * TIB));
      }
    }
    jobs.add(
        dbt(on(9, "20:00", "ci"), "pr", "model.shop.orders", "SELECT 1 FROM dbt_cloud_pr_1_2.raw")
            .with("destination_table", table("dbt_cloud_pr_1_2", "orders"))
            .billed(2 * TIB));
    cli.load(jobs.toArray());
  }

  private JsonNode command(String... words) {
    return cli.json(
        ObjectArrays.concat(
            words, new String[] {"--from", "2026-07-06", "--to", "2026-07-10"}, String.class));
  }

  private static List<String> rows(JsonNode rows, String... fields) {
    return Streams.stream(rows)
        .map(
            row ->
                Stream.of(fields)
                    .map(field -> row.get(field).asText())
                    .collect(Collectors.joining(", ")))
        .toList();
  }

  private Page list(String query) {
    return TestPages.open(cli, "", WorkloadListPage::of, PERIOD + query);
  }

  @Test
  void theRowsSumToBothPeriodsAndKeepAWorkloadThatStopped() {
    JsonNode list = command("workloads");
    // The model: 2 + 9 TiB and 2 in CI, after 5. The test: 2.5 in each. The DAG: 10 before.
    assertThat(rows(list.get("rows"), "name", "kind", "owner", "cost", "previous_cost", "runs"))
        .containsExactly(
            "orders, model, dbt@example.com, 81.25, 31.25, 6",
            "unique_orders_id, test, dbt@example.com, 15.625, 15.625, 5",
            "Airflow: old_load, dag, ada@example.com, 0, 62.5, 0");
    // The store ends at 18:05 on the 10th, so the DAG's run at 19:00 on the 5th is not compared.
    assertThat(rows(list.get("rows"), "like_for_like_delta")).containsExactly("50", "0", "-50");
    assertThat(list.at("/rows/2/cost_per_run").isNull()).isTrue();
    JsonNode explain = command("explain");
    assertThat(list.get("cost").asText())
        .isEqualTo("96.875")
        .isEqualTo(explain.get("cost").asText());
    assertThat(list.get("previous_cost")).isEqualTo(explain.get("previous_cost"));
    assertThat(explain.get("like_for_like_delta").asText()).isEqualTo("0");
  }

  @Test
  void aPeriodThatIsNotStoredIsUnknown() {
    JsonNode first = cli.json("workloads", "--from", "2026-07-01", "--to", "2026-07-05");
    assertThat(rows(first.get("rows"), "previous_cost", "like_for_like_delta"))
        .containsOnly("null, null");
    JsonNode after =
        cli.json("workloads", "show", MODEL, "--from", "2026-07-11", "--to", "2026-07-15");
    assertThat(rows(Json.object().arrayNode().add(after), "cost", "runs", "previous_cost"))
        .containsExactly("null, null, 81.25");
  }

  @Test
  void aWorkloadOfAProjectThatIsNoLongerCollectedHasNotStopped(@TempDir Path home) {
    Cli own = new Cli(home);
    for (String project : List.of("shop", "lab")) {
      own.load(
          IntStream.rangeClosed(1, project.equals("shop") ? 10 : 5)
              .boxed()
              .flatMap(
                  day ->
                      Stream.of("08:00", "12:00", "16:00", "20:00")
                          .map(time -> on(day, time, project + time)))
              .map(job -> job.with("project_id", project).labels("airflow-dag=" + project))
              .toArray());
    }
    JsonNode list = own.json("workloads", "--from", "2026-07-06", "--to", "2026-07-10");
    // Each day has 4 TiB.
    assertThat(
            rows(list.get("rows"), "name", "cost", "previous_cost", "runs", "like_for_like_delta"))
        .containsExactly("Airflow: shop, 125, 125, 20, 0", "Airflow: lab, null, 125, null, null");
  }

  @Test
  void theListIsNarrowedAndSorted() {
    assertThat(column(list("&sort=change"), "rows", "name"))
        .containsExactly("Airflow: old_load", "orders", "unique_orders_id");
    assertThat(column(list("&find=ORDERS"), "rows", "name"))
        .containsExactly("orders", "unique_orders_id");
    Page tests = list("&find=orders&kind=test");
    assertThat(tests.headline()).isEqualTo("1 workload cost $15.63 of $96.88.");
    assertThat(column(tests, "rows", "cost_per_run")).containsExactly("3.125");
    assertThat(column(list("&find=o'rders%"), "rows", "name")).isEmpty();
  }

  @Test
  void theCommandShowsVersionsAndEnvironments() {
    JsonNode model = command("workloads", "show", MODEL);
    assertThat(rows(model.get("versions"), "first_seen", "runs", "cost_per_run"))
        .containsExactly("2026-07-01, 2, 6.25", "2026-07-08, 3, 18.75");
    assertThat(rows(model.get("environments"), "name", "cost"))
        .containsExactly("production, 68.75", "ci, 12.5");
    command("workloads")
        .at("/rows/0")
        .properties()
        .forEach(field -> assertThat(model.get(field.getKey())).isEqualTo(field.getValue()));

    assertThat(command("workloads", "show", "orders")).isEqualTo(model);
    assertThat(command("workloads", "show", "old_load").get("name").asText())
        .isEqualTo("Airflow: old_load");
    Cli.Result byName = cli.run("workloads", "show", "shop.orders");
    assertThat(byName.status()).isEqualTo(2);
    assertThat(byName.err()).contains("Keys like it: \"" + MODEL + "\"");
    assertThat(cli.run("workloads", "--to", "2026-07-05", "show", MODEL).err())
        .contains("Put --to after show");
  }

  @Test
  void thePageMarksTheEditAndShowsWhatItChanged() {
    WorkloadView page = TestPages.open(cli, "", request -> WorkloadPage.of(request, MODEL), PERIOD);
    assertThat(page.headline())
        .isEqualTo("orders cost $81.25 in 6 runs. Edited on 8 Jul 2026: $6.25 to $18.75 a run.");
    // CI's run of the 9th is not in the mean.
    assertThat(rows(page.table("per-run").orElseThrow().json(), "Mean cost of a run", "event"))
        .containsExactly("6.25, null", "6.25, null", "18.75, Edited", "18.75, null", "18.75, null");
    assertThat(column(page, "duration", "Mean duration of a run")).containsOnly("2");
    assertThat(page.versions().edits().get(0).queries().get(0).diff())
        .isEqualTo(SqlDiff.of("SELECT id\nFROM sales.raw", "SELECT id, payload\nFROM sales.raw"));
    assertThat(column(page, "queries", "cost")).containsExactly("56.25", "12.5");
    assertThat(page.tests().intro())
        .isEqualTo("1 test that read its table cost $15.63 on top of the model.");
    assertThat(page.byline())
        .extracting(Page.Fact::value)
        .containsExactly("dbt@example.com", "Airflow: nightly");
  }

  @Test
  void anEditOnThePeriodsFirstDayIsSetAgainstThePeriodBefore() {
    WorkloadView page =
        TestPages.open(
            cli, "", request -> WorkloadPage.of(request, MODEL), "from=2026-07-08&to=2026-07-10");
    assertThat(page.headline()).endsWith("Edited on 8 Jul 2026: $6.25 to $18.75 a run.");
    assertThat(rows(page.table("versions").orElseThrow().json(), "first_seen", "period", "runs"))
        .containsExactly("2026-07-08, this, 3", "2026-07-01, previous, 3");
  }

  @Test
  void aWorkloadThatStoppedSaysWhenAndDrawsThePeriodBefore() {
    WorkloadView page =
        TestPages.open(cli, "", request -> WorkloadPage.of(request, "Airflow: old_load"), PERIOD);
    assertThat(page.headline())
        .endsWith("has no runs in this period, after $62.50 in the period before.");
    assertThat(page.byline()).contains(new Page.Fact("Last run", "5 Jul 2026", null));
    assertThat(column(page, "chart", "time")).hasSize(10);
  }

  @Test
  void aJobAndASearchLeadToTheWorkload() {
    String href = "/workloads/dbt:%20model.shop.orders";
    List<Page.Fact> facts =
        TestPages.open(
            cli,
            "",
            request ->
                JobFacts.of(request, new JobFinder(request.session()).withId("model3").get(0)),
            "");
    assertThat(facts).contains(new Page.Fact("Workload", "orders", href));
    assertThat(
            TestPages.open(cli, "", SearchPage::of, "q=shop.orders")
                .results()
                .get(0)
                .grid()
                .rows()
                .get(0)
                .get(0)
                .href())
        .isEqualTo(href);
  }

  @Test
  void theHeadlineNamesTheLastEditThatMattered(@TempDir Path home) {
    Cli edited = new Cli(home);
    List<Export> jobs = new ArrayList<>();
    for (int day = 1; day <= 12; day++) {
      // 1 TiB, 4 from the 4th, 2 from the 7th, and still 2 after the edit of the 10th.
      int version = (day - 1) / 3;
      String sql = "SELECT " + List.of("a", "b", "c", "d").get(version) + " FROM sales.raw";
      jobs.add(
          dbt(on(day, "18:00", "model"), "run" + day, "model.shop.orders", sql)
              .billed(List.of(1, 4, 2, 2).get(version) * TIB));
    }
    edited.load(jobs.toArray());
    assertThat(
            edited
                .run("workloads", "show", MODEL, "--from", "2026-07-07", "--to", "2026-07-12")
                .out())
        .contains("Edited on 7 Jul 2026: $25.00 to $12.50 a run.");
    assertThat(
            edited
                .run("workloads", "show", MODEL, "--from", "2026-07-11", "--to", "2026-07-12")
                .out())
        .contains("Edited on 10 Jul 2026: still $12.50 a run.");
  }

  @Test
  void aLookIsNotCalledADashboard() {
    assertThat(
            Stream.of("Looker: look 7", "Looker: dashboard 7")
                .map(WorkloadKey::parse)
                .map(WorkloadListPage::describe))
        .containsExactly("Looker · Look", "Looker · Dashboard");
  }
}
