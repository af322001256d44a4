package dev.querytab.analysis.workloads;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import dev.querytab.Fixtures.Export;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.workloads.Lineage.Priced;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.Store;
import dev.querytab.store.coverage.CollectedRange;
import dev.querytab.store.coverage.CollectedRange.Scope;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Costs are given in hundreds of dollars, each 16 TiB at $6.25. They are powers of two where it
 * matters, so that a sum shows what is in it.
 */
class LineageTest {
  private static final String DASHBOARD = "Looker Studio: sales";

  private final Settings settings = Settings.parse(Path.of("unused"), "config", "", Map.of());
  private final Store store = Store.inMemory();
  private final CostData data = CostData.of(store, settings, Clock.systemUTC());
  private Filter filter = days(1, 31);
  private int ids;

  @AfterEach
  void close() {
    store.close();
  }

  private Filter days(int first, int last) {
    return Filter.all(
        new Period(LocalDate.of(2026, 7, first), LocalDate.of(2026, 7, last), settings.zone()));
  }

  private void write(Export... jobs) {
    collect(Scope.PROJECT, "2026-06-01", jobs);
  }

  /** All the jobs from a day until 1 August. */
  private void collect(Scope scope, String firstDay, Export... jobs) {
    Range<Instant> time =
        new Period(LocalDate.parse(firstDay), LocalDate.of(2026, 7, 31), settings.zone()).range();
    try (JobBatch batch = new JobBatch(store, new JobEnricher(settings))) {
      batch.add(() -> Stream.of(jobs).map(job -> JobRows.read(ExportRow.of(job.node()))).toList());
      batch.commit(
          BatchContext.complete("us"),
          CollectedRange.of(scope, scope == Scope.PROJECT ? "shop" : null, "us", time));
    }
  }

  /** A query by a person, unlike any other. */
  private Export query(int hundreds, String... reads) {
    ids++;
    return job("job" + ids)
        .billed(16 * TIB * hundreds)
        .reads(reads)
        .sql(
            "SELECT column_"
                + (char) ('a' + ids % 26)
                + (char) ('a' + ids / 26 % 26)
                + " FROM sales.t");
  }

  private Export dbt(String node, String target, int hundreds, String... reads) {
    return query(hundreds, reads)
        .by("dbt@shop.iam.gserviceaccount.com")
        .sql(
            "/* {\"app\": \"dbt\", \"target_name\": \"%s\", \"node_id\": \"%s\"} */ SELECT 1"
                .formatted(target, node));
  }

  /** Builds the table of its name. */
  private Export model(String name, int hundreds, String... reads) {
    return builds(dbt("model.shop." + name, "prod", hundreds, reads), name);
  }

  private static Export builds(Export job, String table) {
    return job.with("statement_type", "CREATE_TABLE_AS_SELECT").writes(table);
  }

  private Export report(String id, String... reads) {
    return query(1, reads).labels("requestor=looker_studio", "looker_studio_report_id=" + id);
  }

  private Export dashboard(String... reads) {
    return report("sales", reads);
  }

  private Export task(String dag, int hundreds, String... reads) {
    return query(hundreds, reads).labels("airflow-dag=" + dag, "airflow-task=step");
  }

  private static Export on(int day, Export job) {
    return job.at("2026-07-%02dT18:00:00Z".formatted(day));
  }

  private static Export readingTemporary(Export job) {
    return job.with("referenced_tables", List.of(table("_script0a1", "scratch")));
  }

  private static Export toTemporary(Export job) {
    return job.with("statement_type", "CREATE_TABLE_AS_SELECT")
        .with("destination_table", table("_script0a1", "scratch"));
  }

  private static String key(String model) {
    return "dbt: model.shop." + model;
  }

  private UpstreamCost upstream(String workload) {
    return data.read(session -> Lineage.upstream(session, filter, workload));
  }

  private Lineage ofTable(String name) {
    return data.read(session -> Lineage.ofTable(session, filter, "shop.sales." + name, 10));
  }

  private Lineage ofWorkload(String workload, int rows) {
    return data.read(session -> Lineage.ofWorkload(session, filter, workload, rows));
  }

  private static String dollars(Totals totals) {
    return totals.cost() == null ? "unknown" : totals.cost().stripTrailingZeros().toPlainString();
  }

  private static void assertCosts(UpstreamCost cost, Object all, Object exclusive) {
    assertThat(dollars(cost.all()) + ", alone " + dollars(cost.exclusive()))
        .isEqualTo(all + ", alone " + exclusive);
  }

  private void assertCosts(String workload, Object all, Object exclusive) {
    assertCosts(upstream(workload), all, exclusive);
  }

  private static List<String> rows(Lineage.Workloads side) {
    return side.listed().stream()
        .map(
            row ->
                "%s, %s, step %s"
                    .formatted(
                        row.member().workload(), dollars(row.totals()), row.member().steps()))
        .toList();
  }

  @Test
  void aDiamondCountsItsTopOnceAndAnotherReaderKeepsAllAboveIt() {
    write(
        model("top", 1, "raw"),
        model("left", 2, "top"),
        model("right", 4, "top"),
        model("bottom", 8, "left", "right"),
        dashboard("bottom"));
    assertCosts(DASHBOARD, 1500, 1500);
    assertCosts(key("bottom"), 700, 700);
    // Right still needs top.
    assertCosts(key("left"), 100, 0);
    assertCosts(key("top"), 0, 0);
    assertThat(upstream(DASHBOARD).atLeast()).isFalse();

    write(report("other", "left"));
    // Only right and bottom would go: 400 + 800.
    assertCosts(DASHBOARD, 1500, 1200);
  }

  @Test
  void aCycleCountsEachWorkloadOnceAndNeverTheSubject() {
    write(model("a", 1, "c"), model("b", 2, "a"), model("c", 4, "b"), dashboard("c"));
    // They read only each other, so all would go.
    assertCosts(DASHBOARD, 700, 700);
    // The dashboard needs c, and so b.
    assertCosts(key("a"), 600, 0);
    // Without c, nothing reads b or a.
    assertCosts(key("c"), 300, 300);
    // The other two models and the three tables, though each lies on both sides.
    assertThat(ofWorkload(key("a"), 10).drawing().members()).hasSize(5);
  }

  @Test
  void readingTheTableThatItWritesIsNoInputAndKeepsNothingAlive() {
    write(
        model("orders", 1, "raw", "orders").with("statement_type", "MERGE"),
        task("erase", 2, "orders").with("statement_type", "DELETE").writes("orders"),
        dashboard("orders"));
    assertCosts(key("orders"), 0, 0);
    // Both writers feed the table's readers.
    assertCosts(DASHBOARD, 300, 300);
  }

  @Test
  void temporaryTablesJoinTheStatementsOfAScriptAndNothingElse() {
    write(
        model("source", 1),
        model("unrelated", 2),
        dbt("model.shop.orders", "prod", 12, "source").script().with("job_id", "script"),
        toTemporary(query(4, "source", "orders")).childOf("script"),
        readingTemporary(query(8))
            .with("statement_type", "MERGE")
            .writes("orders")
            .childOf("script"),
        toTemporary(task("elsewhere", 16, "unrelated")),
        readingTemporary(task("elsewhere", 32)),
        dashboard("orders"));
    // 100 + 400 + 800.
    assertCosts(DASHBOARD, 1300, 1300);
    assertThat(upstream(DASHBOARD).atLeast()).isFalse();
  }

  @Test
  void eachTableThatAnUnnamedScriptBuildsFromATemporaryOneHasItsSources() {
    write(
        model("source", 1),
        query(14).script().with("job_id", "script").at("2026-07-10T18:04:00Z"),
        toTemporary(query(2, "source")).childOf("script").at("2026-07-10T18:01:00Z"),
        builds(readingTemporary(query(4)), "first").childOf("script").at("2026-07-10T18:02:00Z"),
        builds(readingTemporary(query(8)), "second").childOf("script").at("2026-07-10T18:03:00Z"),
        dashboard("first"),
        report("other", "second"));
    // The temporary table's 200 goes with the first. The second needs the source too.
    assertCosts(DASHBOARD, 700, 600);
    assertCosts("Looker Studio: other", 900, 800);
  }

  @Test
  void dbtsTemporaryCopyAndAPartitionAreTheTableItself() {
    write(
        model("source", 1),
        model("orders", 2, "source").writes("orders__dbt_tmp1234"),
        model("orders", 4, "orders__dbt_tmp1234").writes("orders$20260710"),
        dashboard("orders"));
    assertCosts(DASHBOARD, 700, 700);
    assertThat(ofWorkload(DASHBOARD, 10).drawing().members())
        .extracting(each -> each.member().tableName())
        .containsExactlyInAnyOrder(null, null, "shop.sales.source", "shop.sales.orders");
  }

  @Test
  void shardsAreOneTableAndAWildcardReadsAllThatItMatches() {
    write(
        builds(task("daily", 1), "events_20260709"),
        builds(task("intraday", 2), "events_intraday_20260710"),
        builds(task("europe", 4), "orders_eu"),
        builds(task("others", 8), "ordersummary"),
        report("shard", "events_20260701"),
        report("year", "events_2026*"),
        dashboard("events_*", "orders_*"));
    assertCosts("Looker Studio: shard", 100, 0);
    assertCosts("Looker Studio: year", 100, 0);
    assertCosts(DASHBOARD, 700, 600);
    // No job names this table.
    assertThat(rows(ofTable("orders_us").readers())).containsExactly(DASHBOARD + ", 100, step 1");
    assertThat(rows(ofTable("events_20260102").feeders()))
        .containsExactly("Airflow: daily, 100, step 1");
  }

  @Test
  void aWriterOfSeveralTablesStaysIfAnyOfThemIsNeeded() {
    write(
        model("source", 1),
        builds(task("nightly", 2, "source"), "first"),
        builds(task("nightly", 4, "first"), "second"),
        dashboard("first"));
    assertCosts(DASHBOARD, 700, 700);

    write(report("other", "second"));
    assertCosts(DASHBOARD, 700, 0);
    assertCosts(ofTable("first").upstream(), 700, 0);
  }

  @Test
  void aWorkloadWithAUseOfItsOwnStays() {
    write(
        builds(report("other"), "derived"),
        builds(task("mailer", 2), "digest"),
        task("mailer", 0, "addresses"),
        builds(task("checked", 4), "totals"),
        task("checked", 0, "totals"),
        model("orders", 8),
        dbt("model.shop.orders", "prod", 0, "settings"),
        dashboard("derived", "digest", "totals", "orders"));
    // A DAG that checks its own table, and a model that looks up a setting, serve nobody else.
    assertCosts(DASHBOARD, 1500, 1200);
  }

  @Test
  void failedWritesAndDropsFeedNothingButAFailedReadIsARead() {
    write(
        model("orders", 1),
        builds(task("broken", 2), "orders").failed("stopped"),
        task("cleanup", 0, "orders").with("statement_type", "DROP_TABLE").writes("orders"),
        dashboard("orders"));
    assertThat(rows(ofWorkload(DASHBOARD, 10).feeders()))
        .containsExactly(key("orders") + ", 100, step 1");
    assertCosts(DASHBOARD, 100, 100);

    write(query(1, "orders").failed("stopped"));
    assertCosts(DASHBOARD, 100, 0);
  }

  @Test
  void testsAndDevelopmentRunsKeepNothingAliveAndAddNoInputs() {
    write(
        model("source", 1),
        model("experiment", 2),
        model("orders", 4, "source"),
        builds(dbt("model.shop.orders", "ci", 8, "source", "experiment"), "orders")
            .with("destination_table", table("dbt_cloud_pr_1_2", "orders")),
        builds(dbt("model.shop.draft", "dev", 16, "orders"), "draft")
            .with("destination_table", table("dbt_ada", "draft")),
        dbt("test.shop.unique_orders_id.0123456789", "prod", 32, "orders"),
        dashboard("orders"));
    // The model's whole cost counts, as on its own page: 100 + 400 + 800.
    assertCosts(DASHBOARD, 1300, 1300);
    assertCosts(key("orders"), 100, 100);
    assertCosts("dbt: test.shop.unique_orders_id.0123456789", 1300, 0);
    // It never ran in production.
    assertCosts(key("draft"), 1300, 0);
    assertThat(rows(ofTable("orders").readers()))
        .containsExactly(
            "dbt: test.shop.unique_orders_id.0123456789, 3200, step 1",
            DASHBOARD + ", 100, step 1");
  }

  @Test
  void whatProductionReadsIsUpstreamWhateverItsTargetIsCalled() {
    write(
        builds(dbt("model.shop.source", "dev", 1), "source"),
        builds(dbt("model.shop.orders", "dev", 2, "source"), "orders"),
        builds(dbt("model.shop.refunds", "dev", 4, "source"), "refunds"),
        dashboard("orders"));
    assertCosts(DASHBOARD, 300, 300);

    write(report("other", "refunds"));
    assertCosts(DASHBOARD, 300, 200);
  }

  @Test
  void aViewNeedsItsTableOnlyIfSomethingReadsIt() {
    write(
        model("orders", 1),
        model("recent", 0, "orders").with("statement_type", "CREATE_VIEW"),
        dashboard("orders"));
    assertCosts(DASHBOARD, 100, 100);

    write(report("other", "recent"));
    assertCosts(DASHBOARD, 100, 0);
  }

  @Test
  void anAccountsOneOffsJoinNoUnrelatedTablesButAreReaders() {
    write(
        model("source", 1),
        model("unrelated", 2),
        builds(query(4, "source"), "extract"),
        builds(query(8, "unrelated"), "scratch"),
        query(16, "unrelated"),
        dashboard("extract"));
    assertCosts(DASHBOARD, 500, 500);
    // All that the account reads, but none of its own jobs.
    assertCosts("one-off: ada@example.com", 300, 300);

    write(query(32, "source"));
    assertCosts(DASHBOARD, 500, 400);
    assertThat(rows(ofTable("source").readers()))
        .containsExactly(
            "one-off: ada@example.com, 3200, step 1",
            "one-off: ada@example.com, 400, step 1",
            DASHBOARD + ", 100, step 2");
  }

  @Test
  void aQueryThatComesToRecurTakesItsEarlierDaysAlong() {
    write(on(2, builds(query(1), "extract")), dashboard("extract"));
    assertThat(rows(ofTable("extract").feeders()))
        .containsExactly("one-off: ada@example.com, 100, step 1");

    write(on(20, builds(query(2), "extract")));
    assertThat(rows(ofTable("extract").feeders()))
        .containsExactly("table: shop.sales.extract, 300, step 1");
    assertThat(
            store.<List<String>>read(
                handle ->
                    handle
                        .select("SELECT workload FROM derived.graph_nodes")
                        .mapTo(String.class)
                        .list()))
        .doesNotContain("one-off: ada@example.com");
  }

  @Test
  void neitherAFilterNorAShortPeriodHidesAReader() {
    write(
        on(20, model("source", 1)),
        on(20, model("orders", 2, "source")),
        on(20, dashboard("orders").by("bi@example.com")),
        on(1, report("monthly", "source")));
    filter = days(20, 20).and(new Condition(Dimension.Kind.USER.dimension(), "bi@example.com"));
    assertCosts(DASHBOARD, 300, 200);
  }

  @Test
  void earlierDaysBridgeAWorkloadThatDidNotRunButBringBackNoOldInputs() {
    write(
        on(20, model("source", 1)),
        on(15, model("weekly", 2, "source")),
        on(20, model("dropped", 4)),
        on(15, model("orders", 8, "dropped")),
        on(20, model("orders", 16, "weekly")),
        on(15, builds(task("replaced", 32, "dropped"), "orders")),
        on(20, dashboard("orders")));
    filter = days(20, 20);
    // 100 + 1,600.
    assertCosts(DASHBOARD, 1700, 1700);
  }

  @Test
  void aCacheHitReadsWhatTheRunThatItRepeatsRead() {
    String sql = "SELECT total FROM sales.orders";
    write(
        model("orders", 1),
        dashboard("orders").sql(sql),
        report("other").sql(sql).hit(),
        report("lost").hit());
    assertCosts(DASHBOARD, 100, 0);
    assertCosts("Looker Studio: other", 100, 0);
    assertCosts("Looker Studio: lost", "unknown", "unknown");
  }

  @Test
  void aLoadEndsTheWayButACopyHidesTheRestOfIt() {
    write(
        task("load", 0).with("job_type", "LOAD").without("statement_type", "query").writes("raw"),
        model("orders", 1, "raw"),
        dashboard("orders"));
    assertCosts(DASHBOARD, 100, 100);
    assertThat(upstream(DASHBOARD).atLeast()).isFalse();

    write(
        task("copy", 0).with("job_type", "COPY").without("statement_type", "query").writes("raw"));
    assertThat(upstream(DASHBOARD).atLeast()).isTrue();
    assertThat(upstream(DASHBOARD).notes())
        .satisfiesExactly(
            note -> assertThat(note).contains("may be higher", "does not name its source"),
            note -> assertThat(note).contains("may be lower", "do not name what they read"));
  }

  @Test
  void tablesThatWereNotExportedMakeItUnknownOrABound() {
    write(
        model("source", 1).without("referenced_tables"),
        model("orders", 2, "source"),
        dashboard("orders"),
        report("blind").without("referenced_tables"));
    assertCosts("Looker Studio: blind", "unknown", "unknown");
    UpstreamCost cost = upstream(DASHBOARD);
    assertCosts(cost, 300, 300);
    assertThat(cost.atLeast()).isTrue();
    assertThat(cost.exclusiveAtMost()).isTrue();
    assertThat(cost.notes())
        .hasSize(2)
        .allMatch(note -> note.contains("without the tables that they read"));
  }

  @Test
  void aReaderThatMayBeItsOwnRunLeavesTheExclusivePartUncertain() {
    write(
        model("events", 1, "raw"),
        model("users", 2, "raw"),
        model("sessions", 4, "events"),
        model("visits", 8, "events", "users"),
        model("stock", 16, "raw"),
        model("orders", 32, "stock"),
        // No job of this account has its text, so nothing says that this one is misplaced.
        query(1, "stock").by("bo@example.com").without("query"));
    assertCosts(key("orders"), 1600, 0);
    assertThat(upstream(key("orders")).exclusiveUncertain()).isFalse();

    write(on(20, query(1, "events").by("dbt@shop.iam.gserviceaccount.com").without("query")));
    UpstreamCost cost = upstream(key("sessions"));
    assertCosts(cost, 100, "unknown");
    assertThat(cost.describe(settings.formats(), ""))
        .isEqualTo("$100, an unknown part of that for it alone");
    assertThat(cost.notes()).singleElement().asString().contains("without their text or labels");
    assertThat(upstream(key("visits")).describe(settings.formats(), ""))
        .isEqualTo("$300, perhaps $200 of that for it alone");
    assertCosts(key("orders"), 1600, 0);
  }

  @Test
  void anExportWithoutDestinationsLeavesItUnknown() {
    write(model("orders", 1, "raw").without("destination_table"), dashboard("orders"));
    assertCosts(DASHBOARD, "unknown", "unknown");
    assertThat(upstream(DASHBOARD).notes()).singleElement().asString().contains("that they wrote");
  }

  @Test
  void projectsAndDaysThatAreNotCollectedAreNotTakenForNothing() {
    Map<String, String> foreign =
        Map.of("project_id", "lake", "dataset_id", "raw", "table_id", "t");
    write(model("source", 1).with("referenced_tables", List.of(foreign)), dashboard("source"));
    assertCosts(key("source"), "unknown", "unknown");
    UpstreamCost cost = upstream(DASHBOARD);
    assertCosts(cost, 100, 100);
    assertThat(cost.atLeast()).isTrue();
    assertThat(cost.exclusiveAtMost()).isTrue();
    assertThat(cost.notes())
        .containsExactly(
            "The upstream cost may be higher: it draws on tables of lake, whose jobs are not collected.",
            "The part for it alone may be lower: reads from projects that are not collected leave no trace.");

    filter =
        filter.during(
            new Period(LocalDate.of(2026, 8, 3), LocalDate.of(2026, 8, 9), settings.zone()));
    assertCosts(DASHBOARD, "unknown", "unknown");
  }

  @Test
  void onlyFiveWeeksOfTheWholeOrganizationMakeTheExclusivePartCertain() {
    collect(Scope.ORGANIZATION, "2026-07-01", model("orders", 1), dashboard("orders"));
    assertThat(upstream(DASHBOARD).exclusiveAtMost()).isTrue();

    collect(Scope.ORGANIZATION, "2026-06-01");
    assertThat(upstream(DASHBOARD).describe(settings.formats(), " upstream"))
        .isEqualTo("$100 upstream, $100 of that for it alone");
    assertThat(upstream(DASHBOARD).notes()).isEmpty();
  }

  @Test
  void jobsWithoutAPriceAreNotTakenForFree() {
    write(model("source", 1).billed(null), model("orders", 2, "source"), dashboard("orders"));
    assertCosts(key("orders"), "unknown", "unknown");
    assertCosts(DASHBOARD, 200, 200);
    assertThat(upstream(DASHBOARD).atLeast()).isTrue();
    assertThat(upstream(DASHBOARD).notes().get(0)).contains("excludes 1 job without a price");
  }

  @Test
  void aLargeLineageIsCutToItsCostliestPartAndSaysHowMuchIsLeftOut() {
    List<Export> jobs = new ArrayList<>();
    String[] marts = new String[30];
    for (int index = 0; index < marts.length; index++) {
      marts[index] = "mart" + index;
      jobs.add(model(marts[index], 1, index == 29 ? "deep" : "raw"));
    }
    jobs.add(model("deep", 50));
    jobs.add(dashboard(marts));
    write(jobs.toArray(Export[]::new));

    Lineage lineage = ofWorkload(DASHBOARD, 2);
    assertCosts(lineage.upstream(), 8000, 8000);
    assertThat(rows(lineage.feeders()))
        .containsExactly(key("deep") + ", 5000, step 2", key("mart0") + ", 100, step 1");
    assertThat(lineage.feeders().others()).isEqualTo(29);
    assertThat(dollars(lineage.feeders().othersTotals())).isEqualTo("2900");
    assertThat(lineage.sources()).containsExactly("shop.sales.raw");
    // The cheap model that leads to the costly one is drawn with it.
    assertThat(
            lineage.drawing().members().stream()
                .map(Priced::member)
                .map(Lineage.Member::workload)
                .filter(Objects::nonNull))
        .hasSize(10)
        .contains(key("deep"), key("mart29"));
    assertThat(lineage.drawing().workloadsLeftOut()).isEqualTo(21);
  }

  /** The same questions, answered by plain loops over sets. */
  @Test
  void randomGraphsAgreeWithANaiveReference() {
    int size = 12;
    Random random = new Random(14);
    List<Set<String>> reads = new ArrayList<>();
    List<Set<String>> writes = new ArrayList<>();
    List<Export> jobs = new ArrayList<>();
    // Three separate graphs, each with tables of its own. Workload n costs 2^(n % size) hundreds.
    for (int node = 0; node < 3 * size; node++) {
      int first = node / size * size;
      Supplier<String> table = () -> "t" + (first + random.nextInt(size));
      reads.add(
          Stream.generate(table)
              .limit(1 + random.nextInt(2))
              .collect(Collectors.toCollection(TreeSet::new)));
      writes.add(
          Stream.generate(table)
              .limit(random.nextInt(7) / 2 % 3)
              .collect(Collectors.toCollection(TreeSet::new)));
      reads.get(node).removeAll(writes.get(node));
      String[] inputs = reads.get(node).toArray(String[]::new);
      jobs.add(
          on(1 + random.nextInt(31), dbt("model.shop.m" + node, "prod", 1 << node % size, inputs)));
      for (String output : writes.get(node)) {
        jobs.add(on(1 + random.nextInt(31), model("m" + node, 0, inputs).writes(output)));
      }
    }
    // In two parts, so that the graph is updated as well as made.
    Collections.shuffle(jobs, random);
    write(jobs.subList(0, jobs.size() / 2).toArray(Export[]::new));
    data.prepare();
    write(jobs.subList(jobs.size() / 2, jobs.size()).toArray(Export[]::new));

    BiPredicate<Integer, Integer> feeds =
        (writer, reader) -> !Collections.disjoint(writes.get(writer), reads.get(reader));
    List<Integer> nodes = IntStream.range(0, reads.size()).boxed().toList();
    ToLongFunction<Set<Integer>> cost =
        set -> set.stream().mapToLong(node -> 100L << node % size).sum();
    int partlyExclusive = 0;
    for (int subject : nodes) {
      Set<Integer> above = new HashSet<>(Set.of(subject));
      for (int round = 0; round < size; round++) {
        above.addAll(
            nodes.stream()
                .filter(node -> above.stream().anyMatch(other -> feeds.test(node, other)))
                .toList());
      }
      Set<Integer> gone = new HashSet<>(above);
      for (int round = 0; round < size; round++) {
        gone.removeAll(
            nodes.stream()
                .filter(
                    node ->
                        node != subject
                            && nodes.stream()
                                .anyMatch(
                                    other -> !gone.contains(other) && feeds.test(node, other)))
                .toList());
      }
      above.remove(subject);
      gone.remove(subject);
      assertCosts(key("m" + subject), cost.applyAsLong(above), cost.applyAsLong(gone));
      partlyExclusive += !gone.isEmpty() && !gone.equals(above) ? 1 : 0;
    }
    assertThat(partlyExclusive).as("cases that tell the two figures apart").isGreaterThan(2);
  }
}
