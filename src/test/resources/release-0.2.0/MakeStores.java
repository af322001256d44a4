package fixtures;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.alert.Budgets;
import dev.querytab.alert.Mutes;
import dev.querytab.config.Settings;
import dev.querytab.send.Watchman;
import dev.querytab.sql.QueryShape;
import dev.querytab.store.Retention;
import dev.querytab.store.Store;
import dev.querytab.usage.Books;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/**
 * Wrote the files beside it, from made-up jobs. With release 0.2.0 built in OLD, run it here:
 *
 * <pre>
 * java -Dfile.encoding=UTF-8 -cp "$OLD/target/quarkus-app/app/*:$OLD/target/quarkus-app/lib/main/*:$OLD/target/quarkus-app/lib/boot/*" MakeStores.java "$OLD/querytab"
 * </pre>
 */
public class MakeStores {
  static final ObjectMapper JSON = new ObjectMapper();
  static final Instant END = Instant.parse("2026-07-10T18:00:00Z");
  static final String BUILD = "SELECT day, COUNT(*) FROM dbt_cloud_pr_7_%d.orders GROUP BY 1";
  static final String BACKUP = "SELECT id FROM backup_20260601.users";
  static final String LOAD = "SELECT id FROM sales.load_temp_k9p34y6n3wd";
  static final String STEADY =
      "-- password: correcthorse\nSELECT a FROM sales.t WHERE b = 'x' ORDER BY 1";
  static final String SMALL = "EXECUTE IMMEDIATE CONCAT('SELECT a FROM s.small WHERE d = ', x)";
  static final String HUGE = "EXECUTE IMMEDIATE CONCAT('DELETE FROM s.huge WHERE d < ', x)";
  static final String ACTION = "dataform_workflow_execution_action_id_";
  static final String CONFIG =
      "{alerts: {email: finops@example.com}, smtp: {host: localhost, from: querytab@example.com}}";

  static final List<ObjectNode> jobs = new ArrayList<>();
  static String launcher;

  public static void main(String[] arguments) throws Exception {
    launcher = arguments[0];
    Path data = Files.createTempDirectory("querytab");
    // Cancelled jobs are paid for, which makes each of these a finding.
    for (int day = 0; day < 20; day++) {
      for (String sql : List.of(BUILD.formatted(311), BUILD.formatted(312), BACKUP, LOAD, STEADY)) {
        fail(job("daily" + jobs.size(), day, sql), "stopped", "Job execution was cancelled");
      }
    }
    job("old1", 500, BUILD.formatted(290));
    job("old2", 500, BUILD.formatted(290));
    oddJobs();
    load(data);
    Map<String, List<String>> marks =
        Map.of(
            BUILD.formatted(312),
            List.of("dismiss", "--reason", "Only in CI"),
            STEADY,
            List.of("dismiss", "--reason", "Known"),
            BACKUP,
            List.of("snooze", "--days", "30"),
            LOAD,
            List.of("done"));
    JsonNode findings = JSON.readTree(run(data, "findings", "--format", "json"));
    for (Map.Entry<String, List<String>> mark : marks.entrySet()) {
      for (JsonNode finding : findings.get("rows")) {
        if (finding.get("rule").asText().equals("paid-failures")
            && finding.toString().contains(fingerprint(mark.getKey()))) {
          List<String> command = new ArrayList<>(List.of("findings"));
          command.addAll(mark.getValue());
          command.add(finding.get("id").asText());
          run(data, command.toArray(String[]::new));
        }
      }
    }
    Settings settings = Settings.parse(data, "config", CONFIG, Map.of());
    try (Store store = Store.open(data)) {
      Books books = Books.onDemand(store, settings);
      String build = fingerprint(BUILD.formatted(311));
      Retention.apply(store, settings, END);
      Mutes.set(store, build, END, 14);
      Budgets.save(
          books, "{\"name\":\"CI\",\"amount\":900,\"where\":\"fingerprint=" + build + "\"}");
      new Watchman(books, Clock.fixed(END, ZoneOffset.UTC)).check();
    }
    job("typo", 0, "SELECT `quill@example.com` FROM sales.orders")
        .put("total_bytes_billed", 100L << 40)
        .put("end_time", END.plus(Duration.ofHours(1)).toString());
    load(data);
    try (Store store = Store.open(data)) {
      Clock later = Clock.fixed(END.plus(Duration.ofHours(2)), ZoneOffset.UTC);
      new Watchman(Books.onDemand(store, settings), later).check();
    }
    run(data, "backup", "--out", data.resolve("backup").toString());
    compress(data.resolve("querytab.duckdb"), "store.gz");
    compress(data.resolve("backup"), "backup.gz");

    Path whole = Files.createTempDirectory("querytab");
    Files.writeString(whole.resolve("config.yaml"), "privacy: {keep-query-text: true}");
    oddJobs();
    load(whole);
    compress(whole.resolve("querytab.duckdb"), "whole-text-store.gz");
  }

  static void oddJobs() {
    job("small", 1, SMALL);
    job("huge", 1, HUGE);
    job("url", 1, "SELECT b FROM sales.t -- postgres://admin:hunter!pass@db.example.com/x");
    fail(
        job("curly", 1, "SELECT a FROM s.t WHERE e = ‘marlowe@example.com’"),
        "invalidQuery",
        "Syntax error: Illegal input character \"\\342\" at [1:29]");
    fail(
        job("bare", 1, "SELECT Zebulon FROM s.t"),
        "invalidQuery",
        "Unrecognized name: Zebulon at [1:8]");
    for (String schema : List.of("staging", "marts")) {
      job("dataform-" + schema, 1, "SELECT c FROM " + schema + ".orders")
          .set(
              "labels",
              JSON.valueToTree(
                  List.of(
                      Map.of("key", ACTION + "schema", "value", schema),
                      Map.of("key", ACTION + "name", "value", "orders"))));
    }
    job(
        "dagster",
        1,
        "SELECT d FROM sales.t /* bigquery_dagster_dbt_v1_opaque_id[[[model.shop.orders:6513270e]]] */");
    job("queueworker_cdc_background_merge_coalesce_1", 1, null)
        .set(
            "destination_table",
            JSON.valueToTree(
                Map.of("project_id", "shop", "dataset_id", "replica", "table_id", "orders")));
  }

  /** 1 TiB on demand. */
  static ObjectNode job(String id, int daysAgo, String sql) {
    Instant end = END.minus(Duration.ofDays(daysAgo));
    ObjectNode job =
        JSON.createObjectNode()
            .put("project_id", "shop")
            .put("location", "US")
            .put("job_id", id)
            .put("state", "DONE")
            .put("creation_time", end.minusSeconds(2).toString())
            .put("end_time", end.toString())
            .put("user_email", "ada@example.com")
            .put("job_type", "QUERY")
            .put("statement_type", "SELECT")
            .put("cache_hit", false)
            .put("total_bytes_billed", 1L << 40)
            .put("total_slot_ms", 1000)
            .put("query", sql);
    List.of("parent_job_id", "reservation_id", "error_result", "destination_table")
        .forEach(job::putNull);
    job.putArray("labels");
    jobs.add(job);
    return job;
  }

  static void fail(ObjectNode job, String reason, String message) {
    job.putObject("error_result").put("reason", reason).put("message", message);
  }

  static String fingerprint(String sql) {
    return QueryShape.of(sql).fingerprint().toString();
  }

  static void load(Path data) throws Exception {
    Path file =
        Files.write(data.resolve("jobs.jsonl"), jobs.stream().map(Object::toString).toList());
    jobs.clear();
    run(data, "import", file.toString());
  }

  static String run(Path data, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(launcher, "--data", data.toString()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException("Failed: " + command);
    }
    return out;
  }

  static void compress(Path file, String name) throws Exception {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(Path.of(name)))) {
      Files.copy(file, out);
    }
  }
}
