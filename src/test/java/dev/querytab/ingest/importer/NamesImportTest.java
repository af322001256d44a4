package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Joiner;
import dev.querytab.Fixtures;
import dev.querytab.Fixtures.Export;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.analysis.usage.WorkloadInfo;
import dev.querytab.analysis.usage.WorkloadInfo.Fact;
import dev.querytab.analysis.workloads.Owners;
import dev.querytab.config.Settings;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.filter.FilterRequest;
import dev.querytab.model.input.TextFile;
import dev.querytab.store.EmptyStore;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.JobEnricher;
import dev.querytab.store.maintenance.UserEraser;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Manifests, Looker's history and scheduled queries, and what they make known of workloads. */
class NamesImportTest {
  private static final Instant NOW = Instant.parse("2026-07-11T00:00:00Z");
  private static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);
  private static final Path SAMPLES = Path.of("src/test/resources/names");
  private static final String MANIFEST = TextFile.read(SAMPLES.resolve("manifest.json"));
  private static final String HISTORY = TextFile.read(SAMPLES.resolve("looker-history.csv"));
  private static final String SCHEDULED = TextFile.read(SAMPLES.resolve("scheduled-queries.json"));
  private static final String ORDERS = "dbt: model.shop.orders";
  private static final String CUSTOMERS = "dbt: model.shop.customers";
  private static final String UNIQUE = "dbt: test.shop.unique_orders_id.fed79b3a6e";
  private static final String DASHBOARD = "Looker: dashboard 1042";
  private static final Dimension WORKLOAD = Kind.WORKLOAD.dimension();

  @TempDir Path directory;
  private Store store;
  private Settings settings;

  @BeforeEach
  void open() {
    EmptyStore.copyTo(directory);
    store = Store.open(directory);
    configure("");
  }

  @AfterEach
  void close() {
    store.close();
  }

  private void configure(String yaml) {
    settings = Settings.parse(directory, "config.yaml", yaml, Map.of());
  }

  private InputFile file(String name, String text) {
    TextFile.write(directory.resolve(name), text);
    return new InputFile(directory.resolve(name), name);
  }

  private InputFile jobs(Export... jobs) {
    return file("jobs.jsonl", Joiner.on('\n').join(jobs));
  }

  /** All that the import says, a line for each report, note and refusal. */
  private String load(InputFile... files) {
    List<String> said = new ArrayList<>();
    new Importer(store, new JobEnricher(settings), CLOCK)
        .importAll(
            List.of(files),
            new ImportOptions(null, null, NOW),
            report -> {
              said.add(report.summary());
              said.addAll(report.notes());
            },
            (name, refusal) -> said.add("Refused: " + refusal.getMessage()));
    return String.join("\n", said);
  }

  private <T> T read(Function<ReadSession, T> reader) {
    return CostData.of(store, settings, CLOCK).read(reader);
  }

  private WorkloadInfo describe(String key) {
    return read(session -> session.workloads().describe(key));
  }

  private static Usage all(ReadSession session) {
    return session.select(
        session.resolve(new FilterRequest(null, null, 30, ZoneOffset.UTC, List.of())));
  }

  /** Each workload as its key, its name and its number of jobs. */
  private List<String> workloads() {
    return read(
        session ->
            all(session).by(WORKLOAD, 20).stream()
                .map(row -> row.key() + " | " + row.name() + " | " + row.totals().jobs())
                .toList());
  }

  private List<String> stored() {
    return store.read(
        handle ->
            handle
                .select(
                    "SELECT CAST(d AS VARCHAR) FROM workload_descriptions AS d UNION ALL SELECT CAST(h AS VARCHAR) FROM looker_history AS h ORDER BY 1")
                .mapTo(String.class)
                .list());
  }

  private static Export model(String id, String name) {
    return job(id)
        .sql(
            "/* {\"app\": \"dbt\", \"node_id\": \"model.shop."
                + name
                + "\"} */ SELECT 1 FROM sales.raw");
  }

  private static Export looker(String slug) {
    return job("looker-" + slug)
        .by("looker@shop.iam.gserviceaccount.com")
        .labels("looker-context-history_slug=" + slug);
  }

  private static Fact fact(String label, String value) {
    return new Fact(label, value, null, null);
  }

  @Test
  void aManifestDescribesModelsTestsAndExposures() throws IOException {
    Path packed = directory.resolve("any name.json.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      Files.copy(SAMPLES.resolve("manifest.json"), out);
    }

    assertThat(load(new InputFile(packed, "any name.json.gz"), jobs(model("a", "orders"))))
        .endsWith(
            "any name.json.gz: 8 dbt nodes\nThe project shop, as of 9 Jul 2026, 08:00 UTC: 3 models, 3 tests, 2 exposures.");

    WorkloadInfo orders = describe(ORDERS);
    assertThat(orders.name()).isEqualTo("orders");
    assertThat(orders.owner()).isEqualTo("Finance data");
    assertThat(orders.url()).isNull();
    assertThat(orders.facts())
        .containsExactlyInAnyOrder(
            fact("Materialized", "incremental"),
            fact("Strategy", "merge"),
            fact("Table", "shop.sales.fct_orders"),
            fact("File", "models/sales marts/orders.sql"),
            fact("Group", "finance"),
            fact("Owner's email", "fin@example.com, lin@example.com"),
            new Fact(
                "Exposure",
                "Board pack (Lin)",
                "https://lookerstudio.google.com/u/0/reporting/1b2c-3d/page/p1",
                null),
            fact("Exposure", "feed"));
    assertThat(describe(CUSTOMERS).owner())
        .as("meta wins over the group")
        .isEqualTo("grace@example.com");
    assertThat(describe("dbt: model.audit.log").owner()).isNull();
    assertThat(describe(UNIQUE).owner()).isEqualTo("Finance data");
    assertThat(describe(UNIQUE).facts()).contains(new Fact("Tests", "orders", null, ORDERS));
    assertThat(this.<List<String>>read(session -> session.workloads().tests(ORDERS)))
        .containsExactlyInAnyOrder(UNIQUE, "dbt: test.shop.totals_add_up");
    assertThat(describe("Looker Studio: 1b2c-3d"))
        .extracting(WorkloadInfo::name, WorkloadInfo::owner)
        .containsExactly("Board pack", "Lin");
    assertThat(stored()).noneMatch(row -> row.contains("private") || row.contains("javascript"));
  }

  @Test
  void aManifestNamesJobsThatLackDbtsComment() {
    Export build = job("b").labels("dbt_invocation_id=1").writes("customers");
    load(
        file("manifest.json", MANIFEST),
        jobs(
            job("a").labels("dbt_invocation_id=1", "node_id=model_shop_orders"),
            build,
            job("c").labels("dbt_invocation_id=2").writes("customers").at("2026-07-09T18:00:00Z")));

    assertThat(workloads())
        .containsExactly(
            "table: shop.sales.customers | customers | 2", "dbt: model_shop_orders | orders | 1");
    assertThat(describe("dbt: model_shop_orders").owner()).isEqualTo("Finance data");
  }

  @Test
  void aNewerManifestReplacesOnlyItsOwnProjects() {
    String audit =
        """
        {"groups": null, "nodes": {"model.audit.log": {"package_name": "audit", "meta": {"Owner": ["Sam", "Kim"], "weight": NaN}}},
         "metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v20.json", "project_name": "audit",
          "generated_at": "2026-07-01T00:00:00Z"}}""";
    ObjectNode newer =
        (ObjectNode)
            Fixtures.json(MANIFEST.replace("07-09T", "07-10T").replace("Finance data", "Treasury"));
    newer.withObject("/nodes").remove("model.shop.customers");
    newer.remove("exposures");

    load(
        file("shop.json", MANIFEST),
        file("audit.json", audit),
        file("newer.json", newer.toString()));

    assertThat(describe(ORDERS).owner()).isEqualTo("Treasury");
    assertThat(describe(ORDERS).facts())
        .extracting(Fact::label)
        .doesNotContain("Exposure", "Status");
    assertThat(describe("dbt: model.audit.log").owner()).isEqualTo("Sam, Kim");
    assertThat(describe(CUSTOMERS).owner()).isEqualTo("grace@example.com");
    assertThat(describe(CUSTOMERS).facts()).contains(fact("Status", "No longer in the manifest"));
  }

  @Test
  void aWrongOrOlderFileIsRefusedAndChangesNothing() {
    load(
        file("manifest.json", MANIFEST),
        file("history.csv", HISTORY),
        file("list.json", SCHEDULED));
    List<String> before = stored();
    String newer = MANIFEST.replace("07-09T", "07-10T").replace("Finance data", "Treasury");

    Map.ofEntries(
            entry(
                newer.replace("manifest/v12", "run-results/v6"),
                "is dbt's run_results.json, not a manifest"),
            entry(
                newer.replace("manifest/v12", "catalog/v1"),
                "is dbt's catalog.json, not a manifest"),
            entry(newer.replace("v12", "v9"), "is a manifest of version 9"),
            entry(
                newer.replace("bigquery", "snowflake"),
                "is a manifest for snowflake, not for BigQuery"),
            entry(
                newer.replace("07-10T", "07-08T"),
                "is stale: it was generated on 8 Jul 2026, 08:00 UTC, and the stored manifest of shop on 9 Jul"),
            entry(newer.replace("2026-07-10T", "2062-07-10T"), "is more than a month after today"),
            entry(newer.substring(0, newer.lastIndexOf('}')), "was cut off"),
            entry(newer + newer, "goes on after the manifest's end"),
            entry(newer.replace("\"raw_code\":", "\"raw_code\""), "is not valid JSON at line 13"),
            entry(
                SCHEDULED.replace("Nightly", "New").replace("projects/123/transferConfigs/", ""),
                "row 2, column name: is not of the form"),
            entry("{\"transferConfigs\": []}", "lists no scheduled queries"))
        .forEach(
            (text, message) ->
                assertThat(load(file("bad.json", text)))
                    .startsWith("Refused: bad.json")
                    .contains(message));
    Map.of(
            HISTORY.replace("History Slug", "History ID"),
            "column History Slug is missing",
            "Slug,ID,Title\naa11,1,Sales",
            "Download it with full field names",
            HISTORY.replace("1042", "9") + "dd44,soon,,,,",
            "row 4, column Dashboard ID: \"soon\" is not")
        .forEach(
            (text, message) ->
                assertThat(load(file("bad.csv", text)))
                    .startsWith("Refused: bad.csv")
                    .contains(message));
    load(
        file("manifest.json", MANIFEST),
        file("history.csv", HISTORY),
        file("list.json", SCHEDULED));

    assertThat(stored()).isEqualTo(before);
  }

  @Test
  void saysWhenAFileFitsTheJobsBadly() {
    assertThat(load(file("manifest.json", MANIFEST))).contains("No dbt jobs are stored yet");

    String said =
        load(
            file("manifest.json", MANIFEST),
            file("history.csv", HISTORY),
            file("list.json", SCHEDULED),
            jobs(
                model("a", "refunds"),
                model("b", "long_gone").at("2026-06-01T00:00:00Z"),
                looker("zz99"),
                job("s").labels("data_source_id=scheduled_query", "dts_config_id=other")));

    assertThat(said)
        .contains(
            "Stored jobs match none of its own 2 models, so it may be stale",
            "It lacks 1 of the 1 model that ran in the project's last week of jobs: model.shop.refunds. It may be stale",
            "history.csv: 3 Looker queries\nNone of them matches a stored job",
            "list.json: 2 scheduled queries\nNone of them matches a stored job");
  }

  @Test
  void lookersHistoryMovesJobsThatWereAlreadySummedAndAddsUp() {
    load(
        jobs(
            looker("aa11").billed(2 * TIB),
            looker("bb22"),
            looker("cc33"),
            looker("dd44").at("2026-07-01T00:00:00Z")));
    assertThat(workloads())
        .containsExactly("Looker: queries on sales.orders | Looker queries on sales.orders | 4");

    assertThat(load(file("history.csv", HISTORY))).endsWith("Stored jobs match 3 of them.");
    load(
        file(
            "api.json",
            "[{\"history.slug\": \"dd44\", \"history.real_dash_id\": \"1,042\", \"dashboard.title\": \"Revenue\"}]"));
    assertThat(load(file("titles.csv", "History Slug,Dashboard Title\naa11,Revenue\n")))
        .contains("go by their titles");

    assertThat(workloads())
        .containsExactlyInAnyOrder(
            DASHBOARD + " | Revenue, by region | 2",
            "Looker: look 7 | Café churn | 1",
            "Looker: queries on sales.orders | Looker queries on sales.orders | 1");
    // Lin ran 2 TiB and 1 TiB at $6.25, and Grace 1 TiB. The last export named no one.
    Map<String, Double> byPerson = new HashMap<>();
    read(
        session -> {
          Key<String> person = session.workloads().lookerPerson();
          all(session)
              .largest("sum(cost)", 5, person)
              .forEach(one -> byPerson.put(one.values().orNull(person), one.amount()));
          return byPerson;
        });
    assertThat(byPerson)
        .containsOnly(
            entry("lin@example.com", 18.75), entry("grace@example.com", 6.25), entry(null, 6.25));
  }

  @Test
  void scheduledQueriesComeAsAListOrAReplyAndAnOldListingUndoesNothing() {
    String renamed = SCHEDULED.replace("Nightly", "Daily").replace("07-01T", "07-05T");
    assertThat(
            load(
                file(
                    "reply.json",
                    "{\"transferConfigs\": " + renamed + ", \"nextPageToken\": \"x\"}")))
        .contains("2 scheduled queries", "Import the other pages too");
    load(file("no-owner.json", renamed.replace("ownerInfo", "other")), file("old.json", SCHEDULED));

    WorkloadInfo query = describe("Scheduled query: 64ab-01");
    assertThat(query.name()).isEqualTo("Daily roll-up");
    assertThat(query.owner()).isEqualTo("grace@example.com");
    assertThat(query.facts()).contains(fact("Schedule", "every 24 hours"));
    assertThat(query.url())
        .isEqualTo(
            "https://console.cloud.google.com/bigquery/scheduled-queries/locations/us/configs/64ab-01/runs?project=123");
    assertThat(describe("Data Transfer: 64ab-02").name()).isEqualTo("Ads");
    assertThat(stored()).noneMatch(row -> row.contains("private"));
  }

  @Test
  void linksComeFromTemplatesAndNeverFromAGuess() {
    load(
        file("manifest.json", MANIFEST),
        jobs(
            job("r").labels("looker_studio_report_id=r1", "looker_studio_datasource_id=d1"),
            job("d").labels("looker_studio_datasource_id=d2")));
    configure(
        """
        tools:
          - {tool: looker, url: "https://bi.example.com/"}
          - {tool: Airflow, url: "http://airflow.example.com:8080"}
          - {tool: dbt, url: "https://docs.example.com", link: ["https://git.example.com/{package}/{file}", "{url}/#!/{type}/{id}"]}
        """);

    Map.of(
            ORDERS,
            "https://git.example.com/shop/models/sales%20marts/orders.sql",
            "dbt: model.audit.log",
            "https://docs.example.com/#!/model/model.audit.log",
            DASHBOARD,
            "https://bi.example.com/dashboards/1042",
            "Looker: look 7",
            "https://bi.example.com/looks/7",
            "Airflow: a?b#c",
            "http://airflow.example.com:8080/dags/a%3Fb%23c",
            "Looker Studio: r1",
            "https://datastudio.google.com/reporting/r1",
            "Looker Studio: d2",
            "https://datastudio.google.com/datasources/d2",
            "Looker: queries on sales.orders",
            "null",
            "Looker: dashboard \"Sales\"",
            "null",
            "Redash: query_id: 5",
            "null")
        .forEach(
            (key, url) -> assertThat(String.valueOf(describe(key).url())).as(key).isEqualTo(url));
  }

  @Test
  void aBadLinkIsRefusedByName() {
    Map.of(
            "{tool: Looker, link: 'javascript:alert({id})'}", "must begin with https://",
            "{tool: Looker, link: 'https://bi.example.com/{dashboard}'}",
                "{dashboard} is no placeholder",
            "{tool: Looker, link: '{url}/{id}'}", "give url too",
            "{tool: Lookr, url: 'https://bi.example.com'}", "none ships for a tool called Lookr")
        .forEach(
            (tool, message) ->
                assertThatThrownBy(() -> configure("tools: [" + tool + "]"))
                    .hasMessageStartingWith("config.yaml: tools[1].link: ")
                    .hasMessageContaining(message));
  }

  @Test
  void anOwnerIsDeclaredOrElseWhoRanMostOfProduction() {
    configure("teams: [{team: growth, user: [bo@example.com, cy@example.com]}]");
    load(
        file("manifest.json", MANIFEST),
        jobs(
            model("a", "orders"),
            // Growth ran 2 + 2 TiB, which is more than Ada's 3.
            model("b", "shared").by("bo@example.com").billed(2 * TIB),
            model("c", "shared").by("cy@example.com").billed(2 * TIB),
            model("d", "shared").billed(3 * TIB),
            // Bo's 9 TiB were in CI.
            model("e", "tested"),
            model("f", "tested")
                .by("bo@example.com")
                .billed(9 * TIB)
                .with("destination_table", Fixtures.table("dbt_cloud_pr_1_2", "tested")),
            model("g", "nobodys").by(null)));
    List<String> keys =
        Stream.of("orders", "shared", "tested", "nobodys").map("dbt: model.shop."::concat).toList();

    assertThat(this.<Map<String, String>>read(session -> Owners.of(all(session), keys)))
        .containsOnly(
            entry(ORDERS, "Finance data"),
            entry(keys.get(1), "growth"),
            entry(keys.get(2), "ada@example.com"));
  }

  @Test
  void anErasedPersonStaysOutOfLaterImports() {
    InputFile[] files = {file("manifest.json", MANIFEST), file("history.csv", HISTORY)};
    load(files);

    String alias = UserEraser.forget(store, settings.attribution(), "lin@example.com").alias();
    List<String> erased = stored();
    load(files);

    assertThat(stored()).isEqualTo(erased).noneMatch(row -> row.matches("(?i).*\\blin\\b.*"));
    assertThat(describe("Looker Studio: 1b2c-3d").owner()).isEqualTo(alias);
    assertThat(describe(ORDERS).owner()).isEqualTo("Finance data");
  }

  private String loadTitles(String... rows) {
    return load(
        file(
            "titles.csv", "History Slug,Dashboard ID,Dashboard Title\n" + String.join("\n", rows)));
  }

  @Test
  void aDashboardKeepsTheTitleThatCameWithItsNewestJob() {
    loadTitles("old,1042,First");
    loadTitles("mid,1042,Second");
    assertThat(describe(DASHBOARD).name()).as("before any job").isEqualTo("Second");
    load(
        jobs(
            looker("old").at("2026-07-01T00:00:00Z"),
            looker("mid").at("2026-07-02T00:00:00Z"),
            looker("new").at("2026-07-03T00:00:00Z")));

    assertThat(loadTitles("other,1042,Wrong"))
        .endsWith(
            "Kept 1 title that came with newer jobs, or in a newer file: \"Second\" (not \"Wrong\").");
    assertThat(loadTitles("old,1042,First")).contains("\"Second\" (not \"First\")");
    assertThat(describe(DASHBOARD).name()).isEqualTo("Second");

    assertThat(loadTitles("old,1042,First", "new,1042,Third", "other,1042,Wrong"))
        .endsWith("Stored jobs match 2 of them. Without a job: other (Wrong).");
    assertThat(describe(DASHBOARD).name()).isEqualTo("Third");
    loadTitles("new,1042,Renamed");
    assertThat(describe(DASHBOARD).name())
        .as("a later import, of the same job")
        .isEqualTo("Renamed");
  }
}
