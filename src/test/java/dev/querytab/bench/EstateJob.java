package dev.querytab.bench;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/** Makes up one job, as a row of export-jobs.sql. */
final class EstateJob {
  static final Duration LONGEST = Duration.ofMinutes(1);

  private static final String ROBOTS = "@firm-100.iam.gserviceaccount.com";
  private static final String CREATE = "CREATE_TABLE_AS_SELECT";

  // The seeds of recurring queries.
  private static final int TILES = 10_000;
  private static final int SAVED = 20_000;
  private static final int MODELS = 30_000;
  private static final int DAGS = 40_000;
  private static final int LOOKUPS = 50_000;

  private final ObjectNode row = JsonNodeFactory.instance.objectNode();
  private final SplittableRandom random;
  private final int tables;
  private final Instant at;

  EstateJob(SplittableRandom random, int tables, Instant at) {
    this.random = random;
    this.tables = tables;
    this.at = at;
  }

  ObjectNode alone() {
    int kind = random.nextInt(88);
    if (kind < 41) {
      dashboardTile();
    } else if (kind < 66) {
      analystsQuery();
    } else if (kind < 81) {
      dbtModel();
    } else {
      serviceCall();
    }
    return row;
  }

  private void dashboardTile() {
    int tile = Estate.skewed(random, 3000);
    boolean once = random.nextInt(3) > 0;
    EstateQuery query = EstateQuery.ofLong(once ? random.nextLong() : TILES + tile, tables);
    String slug = hex(random, 16);
    String viewer = String.valueOf(random.nextInt(900));
    start(tile % 12, "looker" + ROBOTS, "looker-context-history_slug", slug);
    label("looker-context-user_id", viewer);
    String comment =
        "-- Looker Query Context '{\"user_id\":" + viewer + ",\"history_slug\":\"" + slug + "\"}'";
    select(query, comment + "\n" + query.at(at) + " LIMIT 500", !once);
  }

  private void analystsQuery() {
    int person = Estate.skewed(random, 3000);
    boolean once = random.nextInt(10) > 0;
    long seed = once ? random.nextLong() : SAVED + person;
    EstateQuery query =
        once && random.nextInt(10) < 7
            ? EstateQuery.ofShort(seed, tables)
            : EstateQuery.ofLong(seed, tables);
    start(person, "person-" + person + "@firm.example", "request_id", hex(random, 16));
    select(query, query.at(at), !once);
  }

  private void dbtModel() {
    int model = random.nextInt(2500);
    int target = model * 13 % tables;
    EstateQuery query = EstateQuery.ofLong(MODELS + model, tables);
    start(model, "dbt-" + model % 10 + ROBOTS, "dbt_invocation_id", hex(random, 16));
    String node = "model.firm.m_" + EstateTables.spelt(model);
    String opening =
        "/* {\"app\": \"dbt\", \"node_id\": \"" + node + "\"} */\ncreate or replace table `";
    String text = opening + EstateTables.path(target) + "` as (\n" + query.at(at) + ")";
    run(CREATE, query, text, EstateTables.reference(target), mebibytes(random));
    failSometimes();
  }

  private void serviceCall() {
    int table = random.nextInt(Math.min(2000, tables));
    start(table, "service-" + table % 80 + ROBOTS, "request_id", hex(random, 16));
    if (table % 2 == 0) {
      String text = "SELECT state FROM `" + EstateTables.path(table) + "` WHERE id = ";
      EstateQuery query = new EstateQuery(LOOKUPS + table, text, List.of(table));
      select(query, text + random.nextInt(1 << 30), true);
    } else {
      row.put("job_type", "LOAD").putNull("reservation_id").putNull("edition");
      row.set("destination_table", EstateTables.reference(table));
      use(0);
    }
  }

  /** Steps 0 to 2 are statements, and 3 is their script. All four draw the same from the script. */
  ObjectNode inScript(SplittableRandom script, int step) {
    int dag = script.nextInt(600);
    String id = "job_" + hex(script, 12);
    String run = hex(script, 16);
    String staging = "tmp_" + hex(script, 6);
    long[] sizes = {mebibytes(script), mebibytes(script), mebibytes(script)};
    int target = dag * 17 % tables;
    String path = "`" + EstateTables.path(target) + "`";
    EstateQuery query = EstateQuery.ofLong(DAGS + dag, tables);
    List<String> texts =
        List.of(
            "CREATE TEMP TABLE " + staging + " AS " + query.at(at),
            "DELETE FROM " + path + " WHERE id IN (SELECT id FROM " + staging + ")",
            "INSERT INTO " + path + " SELECT * FROM " + staging);
    start(dag, "airflow" + ROBOTS, "run_id", run);
    label("airflow-dag", "dag_" + EstateTables.spelt(dag));
    if (step == 3) {
      row.put("job_id", id).put("statement_type", "SCRIPT").put("query", String.join(";\n", texts));
      use(sizes[0] + sizes[1] + sizes[2]);
      return row;
    }
    row.put("job_id", "script_" + id + "_" + step).put("parent_job_id", id);
    run(
        List.of(CREATE, "DELETE", "INSERT").get(step),
        step == 0
            ? query
            : new EstateQuery(-2L * dag - step, "", step == 1 ? List.of(target) : List.of()),
        texts.get(step),
        step == 0
            ? EstateTables.reference(EstateTables.project(dag), "_script" + run, staging)
            : EstateTables.reference(target),
        sizes[step]);
    return row;
  }

  private void start(int project, String user, String runLabel, String run) {
    boolean reserved = project % 4 == 0;
    long created = Sql.micros(at);
    row.put("project_id", EstateTables.project(project))
        .put("location", "region-us")
        .put("job_id", "job_" + hex(random, 12))
        .putNull("parent_job_id")
        .put("state", "DONE")
        .put("creation_time_micros", created)
        .put("start_time_micros", created + 150_000)
        .put("user_email", user)
        .put("job_type", "QUERY")
        .putNull("statement_type")
        .put("cache_hit", false)
        .put("reservation_id", reserved ? Estate.RESERVATION : null)
        .put("edition", reserved ? "ENTERPRISE" : null)
        .putNull("error_reason")
        .putNull("error_message")
        .putNull("destination_table")
        .putNull("query_hash")
        .putNull("query")
        .putArray("referenced_tables");
    label("team", "team-" + project % Estate.PROJECTS % 40);
    label(runLabel, run);
  }

  private void label(String key, String value) {
    row.withArrayProperty("labels").addObject().put("key", key).put("value", value);
  }

  private void select(EstateQuery query, String text, boolean ranBefore) {
    String project = row.get("project_id").asText();
    String dataset = "_" + hex(new SplittableRandom(project.hashCode()), 20);
    ObjectNode result = EstateTables.reference(project, dataset, "anon" + hex(random, 16));
    run("SELECT", query, text, result, mebibytes(random));
    if (ranBefore && random.nextInt(5) == 0) {
      row.put("cache_hit", true);
      readNothing();
    } else {
      failSometimes();
    }
  }

  private void run(String type, EstateQuery query, String text, ObjectNode target, long size) {
    row.put("statement_type", type).put("query", text).set("destination_table", target);
    row.put("query_hash", hex(new SplittableRandom(~query.seed()), 32));
    for (int table : query.tables()) {
      row.withArrayProperty("referenced_tables").add(EstateTables.reference(table));
    }
    use(size);
  }

  private void failSometimes() {
    if (random.nextInt(50) == 0) {
      row.put("error_reason", "invalidQuery")
          .put("error_message", "Unrecognized name: c" + random.nextInt(1000));
      readNothing();
    }
  }

  private void readNothing() {
    row.putNull("query_hash").putArray("referenced_tables");
    use(0);
  }

  private void use(long mebibytes) {
    long slotMs = mebibytes * random.nextInt(5, 60);
    long micros = Math.min(250_000 + slotMs * 10, LONGEST.toNanos() / 1000);
    row.put("total_bytes_billed", mebibytes << 20)
        .put("total_bytes_processed", mebibytes << 20)
        .put("total_slot_ms", slotMs)
        .put("end_time_micros", Sql.micros(at) + micros);
  }

  /** The median is 250 MiB, and the mean ten times that. */
  private static long mebibytes(SplittableRandom random) {
    return 10 + (long) (240 * Math.exp(random.nextGaussian(0, 2.2)));
  }

  private static String hex(SplittableRandom random, int bytes) {
    byte[] drawn = new byte[bytes];
    random.nextBytes(drawn);
    return HexFormat.of().formatHex(drawn);
  }
}
