package dev.querytab.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.DatasetModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.facts.TableStorage;
import dev.querytab.store.sizes.StorageWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A seeded company: 180 days, 5,000 users and 50,000 queries, whose popularity follows Zipf's law.
 * Every run that is not a cache hit has literals of its own, so almost no two texts are alike.
 */
final class BenchmarkJobs {
  static final Instant END = Instant.parse("2026-07-01T07:00:00Z");
  static final int DAYS = 180;

  private static final int QUERIES = 50_000;
  private static final int USERS = 5_000;
  private static final int TABLES = 4_000;
  private static final List<String> COLUMNS =
      List.of(
          "country", "channel", "device", "status", "segment", "warehouse", "category", "currency");

  private final long jobs;
  private final Instant until;

  BenchmarkJobs(long jobs) {
    this(jobs, END);
  }

  BenchmarkJobs(long jobs, Instant until) {
    this.jobs = jobs;
    this.until = until;
  }

  /** A row of the JOBS view, as an export holds it. */
  ObjectNode row(long index) {
    SplittableRandom random = new SplittableRandom(index);
    int query = zipf(random, QUERIES);
    SplittableRandom fixed = new SplittableRandom(-1L - query);
    int owner = fixed.nextInt(4) == 0 ? zipf(fixed, USERS) : fixed.nextInt(USERS);
    int user = random.nextInt(10) == 0 ? (owner + 1 + random.nextInt(3)) % USERS : owner;
    int kind = fixed.nextInt(10);
    boolean dbt = kind < 2;
    boolean hit = kind > 5 && random.nextBoolean();
    boolean failed = !hit && random.nextInt(50) == 0;
    List<Integer> tables = List.of(zipf(fixed, TABLES), fixed.nextInt(TABLES));
    long bytes = (long) (10 + Math.exp(fixed.nextDouble(10)) * random.nextDouble(0.8, 1.2)) << 20;
    Instant end =
        until
            .minus(Duration.ofDays(DAYS))
            .plusMillis((long) (Duration.ofDays(DAYS).toMillis() * (double) index / jobs));

    ObjectNode row = JsonNodeFactory.instance.objectNode();
    row.put("project_id", "project-" + owner % 40)
        .put("location", "US")
        .put("job_id", new UUID(random.nextLong(), index).toString())
        .putNull("parent_job_id")
        .put("state", "DONE");
    row.put("creation_time", time(end.minusMillis(2100)))
        .put("start_time", time(end.minusSeconds(2)))
        .put("end_time", time(end));
    row.put(
        "user_email",
        user % 5 == 0
            ? "robot-" + user + "@project.iam.gserviceaccount.com"
            : "person-" + user + "@company.example");
    row.put("job_type", "QUERY")
        .put("statement_type", dbt ? "CREATE_TABLE_AS_SELECT" : "SELECT")
        .put("cache_hit", hit);
    row.put("total_bytes_billed", failed ? null : String.valueOf(hit ? 0 : bytes))
        .put("total_bytes_processed", failed ? null : String.valueOf(hit ? 0 : bytes - 1000));
    row.put("total_slot_ms", hit || failed ? null : String.valueOf(bytes >> 16))
        .putNull("reservation_id")
        .putNull("edition");
    row.set(
        "error_result",
        failed
            ? row.objectNode()
                .put("reason", "invalidQuery")
                .put("message", "Unrecognized name: amount at [3:5]")
            : row.nullNode());
    ArrayNode labels = row.putArray("labels");
    if (kind % 3 != 0) {
      labels.addObject().put("key", "team").put("value", "team-" + owner % 60);
      labels.addObject().put("key", "env").put("value", query % 7 == 0 ? "dev" : "prod");
    }
    if (dbt) {
      labels
          .addObject()
          .put("key", "dbt_invocation_id")
          .put("value", new UUID(index / 200, 1).toString());
    }
    ArrayNode read = row.putArray("referenced_tables");
    if (!hit && !failed) {
      tables.forEach(table -> table(read.addObject(), "dataset_" + table % 120, "table_" + table));
    }
    table(
        row.putObject("destination_table"),
        dbt ? "dataset_" + query % TABLES % 120 : "_5e1ec7ed",
        dbt ? "table_" + query % TABLES : "anon" + Long.toHexString(random.nextLong()));
    return row.put(
        "query",
        sql(
            query,
            tables,
            dbt,
            hit || kind == 9 ? end.getEpochSecond() / 86_400 : random.nextInt(1_000_000)));
  }

  static StorageWriter.Snapshot snapshot(int day) {
    List<TableStorage> tables = new ArrayList<>();
    for (int table = 0; table < TABLES; table++) {
      long bytes = ((1L + table % 97) * (200 + day)) << 24;
      StoredBytes sizes =
          new StoredBytes(
              bytes, bytes / 2, bytes / (1 + table % 120 % 5), bytes / 8, bytes / 20, bytes / 20);
      tables.add(
          new TableStorage(
              "warehouse",
              "us",
              "dataset_" + table % 120,
              "table_" + table,
              "BASE TABLE",
              null,
              false,
              bytes / 100,
              sizes));
    }
    List<DatasetModel> models =
        IntStream.range(0, 120)
            .mapToObj(
                dataset ->
                    new DatasetModel("warehouse", "dataset_" + dataset, BillingModel.LOGICAL))
            .toList();
    return new StorageWriter.Snapshot(
        END.minus(Duration.ofDays(DAYS - day)), "warehouse", "us", true, tables, models);
  }

  /** Half the tables are partitioned, and each has 30 columns. */
  static Catalog catalog() {
    List<TableLayout.Column> columns =
        Stream.concat(
                Stream.of(
                    new TableLayout.Column("placed_at", "TIMESTAMP"),
                    new TableLayout.Column("account", "INT64")),
                IntStream.range(0, 28)
                    .mapToObj(column -> new TableLayout.Column("column_" + column, "STRING")))
            .toList();
    Catalog catalog =
        new Catalog(
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>(),
            Map.of(),
            List.of(),
            Set.of("warehouse"),
            List.of());
    for (int table = 0; table < TABLES; table++) {
      String dataset = "warehouse.dataset_" + table % 120;
      catalog
          .layouts()
          .put(
              dataset + ".table_" + table,
              new TableLayout(columns, table % 2 == 0 ? "placed_at" : null, List.of()));
      catalog.options().put(dataset + ".table_" + table, TableOptions.NONE);
      catalog.datasets().put(dataset, DatasetOptions.NONE);
    }
    return catalog;
  }

  private static String sql(int query, List<Integer> tables, boolean dbt, long literal) {
    String column = COLUMNS.get(query % COLUMNS.size());
    String opening =
        dbt
            ? "/* {\"app\": \"dbt\", \"dbt_version\": \"1.9.4\", \"node_id\": \"model.company.model_"
                + query
                + "\"} */\ncreate or replace table `warehouse.marts.model_"
                + query
                + "` as\n"
            : "";
    return opening
        + "WITH recent AS (\n  SELECT o.id, o."
        + column
        + ", o.amount_"
        + query
        + " AS amount, DATE(o.placed_at) AS day\n"
        + "  FROM `warehouse.dataset_"
        + tables.get(0) % 120
        + ".table_"
        + tables.get(0)
        + "` AS o\n"
        + "  WHERE o.placed_at >= TIMESTAMP('2026-01-01') AND o.account = "
        + literal
        + " AND o.status IN ('paid', 'shipped', 'returned')\n)\n"
        + "SELECT day, r."
        + column
        + ", COUNT(DISTINCT r.id) AS orders, ROUND(SUM(r.amount * c.rate), 2) AS revenue\n"
        + "FROM recent AS r\nLEFT JOIN `warehouse.dataset_"
        + tables.get(1) % 120
        + ".table_"
        + tables.get(1)
        + "` AS c USING (day) -- rates by day\n"
        + "GROUP BY 1, 2\nORDER BY revenue DESC\nLIMIT 500";
  }

  private static void table(ObjectNode table, String dataset, String name) {
    table.put("project_id", "warehouse").put("dataset_id", dataset).put("table_id", name);
  }

  private static String time(Instant instant) {
    return instant.toString().replace('T', ' ').replace("Z", " UTC");
  }

  /** Rank r comes up in proportion to 1/r. */
  private static int zipf(SplittableRandom random, int size) {
    return (int) Math.pow(size + 1, random.nextDouble()) - 1;
  }
}
