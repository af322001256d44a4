package dev.querytab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.querytab.Fixtures;
import dev.querytab.app.cli.Cli;
import dev.querytab.ingest.collect.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Jobs as files and in a stand-in for BigQuery, and the figures that a store gives for them. */
public final class Scene {
  static final String PROJECT = "shop";

  /** About the 10 MB that BigQuery sends at once. */
  static final int PAGE_ROWS = 1500;

  /** The stand-in lists the collector's own queries, which differ from run to run, under today. */
  private final Instant end = Instant.now().minus(Duration.ofDays(2));

  private final Path directory;
  private int stores;

  Scene(String name) throws IOException {
    directory = Path.of("target", "bench", name).toAbsolutePath();
    remove(directory);
    Files.createDirectories(directory);
  }

  public static void remove(Path path) throws IOException {
    if (Files.exists(path)) {
      MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  Path path(String name) {
    return directory.resolve(name);
  }

  Path newData() {
    return path("data-" + ++stores);
  }

  Path copyOf(Path data) throws IOException {
    Path copy = Files.createDirectories(newData());
    Files.copy(data.resolve("querytab.duckdb"), copy.resolve("querytab.duckdb"));
    return copy;
  }

  /** All in one project. */
  List<ObjectNode> jobs(int count) {
    return Estate.endingAt(end, count).rows().stream()
        .map(job -> job.put("project_id", PROJECT))
        .toList();
  }

  Path export(String name, List<ObjectNode> jobs) throws IOException {
    return Files.write(path(name), Lists.transform(jobs, ObjectNode::toString));
  }

  StandIn bigQuery(int jobs) throws IOException, SQLException {
    StandIn standIn = new StandIn();
    add(standIn, jobs(jobs));
    standIn.warehouse.addTables(Fixtures.storage("sales", "LOGICAL", 900, 100));
    return standIn;
  }

  /** Puts the rows of an export back into the form that the JOBS view has. */
  static void add(StandIn bigQuery, List<ObjectNode> jobs) {
    for (List<ObjectNode> some : Lists.partition(jobs, PAGE_ROWS)) {
      bigQuery.warehouse.insert("jobs", some.stream().map(Scene::asInView).toArray());
    }
  }

  private static ObjectNode asInView(ObjectNode job) {
    ObjectNode row = job.deepCopy().put("location", "US");
    for (String time : List.of("creation_time", "start_time", "end_time")) {
      long micros = job.get(time + "_micros").asLong();
      row.put(time, Instant.EPOCH.plus(micros, ChronoUnit.MICROS).toString());
    }
    row.withObject("/error_result").set("reason", job.get("error_reason"));
    row.withObject("/error_result").set("message", job.get("error_message"));
    row.withObject("/query_info/query_hashes").set("normalized_literals", job.get("query_hash"));
    return row;
  }

  static Map<String, String> collecting(StandIn bigQuery) {
    return Map.of(
        "QUERYTAB_COLLECT_PROJECTS", PROJECT, "QUERYTAB_COLLECT_ENDPOINT", bigQuery.endpoint());
  }

  /** In this process, which saves starting a JVM. */
  void run(Map<String, String> environment, Path data, String... arguments) {
    Cli cli = cli(data);
    environment.forEach(cli::env);
    Cli.Result result = cli.run(arguments);
    assertThat(result.status()).as(result.err()).isZero();
  }

  Cli cli(Path data) {
    return new Cli(directory).env("QUERYTAB_DATA", data.toString());
  }

  LocalDate firstDay() {
    return lastDay().minusDays(Estate.DAYS + 1);
  }

  LocalDate lastDay() {
    return LocalDate.ofInstant(end, ZoneId.of("America/Los_Angeles"));
  }

  /** Cost, jobs, bytes and slot time of each row of four breakdowns. */
  Map<String, JsonNode> figures(Path data) {
    return figures(
        by ->
            cli(data)
                .json(
                    "spend",
                    "--by",
                    by,
                    "--from",
                    firstDay().toString(),
                    "--to",
                    lastDay().toString()));
  }

  static Map<String, JsonNode> figures(Function<String, JsonNode> spendBy) {
    Map<String, JsonNode> figures = new TreeMap<>();
    for (String by : List.of("day", "user", "label:team", "fingerprint")) {
      for (JsonNode row : spendBy.apply(by).get("rows")) {
        figures.put(
            by + " " + row.get("key").asText(),
            ((ObjectNode) row).retain("cost", "jobs", "bytes_billed", "slot_ms", "cache_hits"));
      }
    }
    return figures;
  }
}
