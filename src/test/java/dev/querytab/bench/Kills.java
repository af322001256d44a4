package dev.querytab.bench;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.alerting.delivery.Webhook;
import dev.querytab.ingest.collect.StandIn;
import dev.querytab.store.OldStores;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Kills Querytab at four kinds of work, and compares what it then holds with an undisturbed run.
 */
final class Kills {
  /** Each has a budget of its own, and gets one message. */
  private static final int CHANNELS = 12;

  private final Scene scene = new Scene("kills");
  private final int kills;

  /** What one kill left, in words; null if it came too late to count. */
  private interface Trial {
    String run() throws Exception;
  }

  private Kills(int kills) throws IOException {
    this.kills = kills;
  }

  static void run(int killsOfEachKind) throws Exception {
    Kills kills = new Kills(killsOfEachKind);
    kills.importing();
    kills.migrating();
    kills.collecting();
    kills.sending();
  }

  private void repeat(String work, Trial trial) throws Exception {
    List<String> outcomes = new ArrayList<>();
    while (outcomes.size() < kills) {
      Optional.ofNullable(trial.run()).ifPresent(outcomes::add);
    }
    System.out.printf(
        "%s: %d kills, and the right figures after each. They left %s%n",
        work,
        kills,
        outcomes.stream()
            .collect(
                Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting())));
  }

  private void importing() throws Exception {
    List<ObjectNode> jobs = scene.jobs(8_000);
    String file = scene.export("later.jsonl", jobs.subList(2_000, 8_000)).toString();
    Path start = scene.newData();
    scene.run(
        Map.of(),
        start,
        "import",
        scene.export("earlier.jsonl", jobs.subList(0, 4_000)).toString());
    Map<String, JsonNode> before = scene.figures(start);
    Killer killer = new Killer(1, Map.of(), "import", file);
    Path calm = scene.copyOf(start);
    killer.leaveAlone(calm, Killer.onceOpen(calm));
    Map<String, JsonNode> after = scene.figures(calm);
    assertThat(scene.cli(calm).total("--from", scene.firstDay().toString()).get("jobs").asLong())
        .isEqualTo(Totals.of(jobs).jobs());
    repeat(
        "Import",
        () -> {
          Path data = scene.copyOf(start);
          if (!killer.kill(data, Killer.onceOpen(data))) {
            return null;
          }
          Map<String, JsonNode> left = scene.figures(data);
          assertThat(left).isIn(before, after);
          scene.run(Map.of(), data, "import", file);
          assertThat(scene.figures(data)).isEqualTo(after);
          Scene.remove(data);
          return left.equals(after) ? "all of the file" : "none of the file";
        });
  }

  private void migrating() throws Exception {
    Path current = scene.newData();
    scene.run(Map.of(), current, "import", scene.export("old.jsonl", scene.jobs(8_000)).toString());
    Map<String, JsonNode> expected = scene.figures(current);
    Path old = scene.newData();
    OldStores.copyAsFirstRelease(current, old);
    // It opens the store and does little else.
    Killer killer = new Killer(2, Map.of(), "storage");
    Path calm = scene.copyOf(old);
    killer.leaveAlone(calm, Killer.onceOpen(calm));
    int newest = OldStores.version(calm);
    repeat(
        "Migration",
        () -> {
          Path data = scene.copyOf(old);
          killer.kill(data, Killer.onceOpen(data));
          int version = OldStores.version(data);
          if (version < newest) {
            assertThat(scene.figures(data)).isEqualTo(expected);
          }
          Scene.remove(data);
          return version < newest ? "version " + version : null;
        });
  }

  private void collecting() throws Exception {
    try (StandIn bigQuery = scene.bigQuery(1_000)) {
      Killer killer = new Killer(3, Scene.collecting(bigQuery), "collect");
      Path calm = scene.newData();
      killer.leaveAlone(calm, process -> !bigQuery.calls.isEmpty());
      Map<String, JsonNode> expected = scene.figures(calm);
      JsonNode storage = scene.cli(calm).json("storage").get("rows");
      long all = Totals.of(scene.jobs(1_000)).jobs();
      assertThat(jobsIn(expected)).isEqualTo(all);
      repeat(
          "Collection",
          () -> {
            Path data = scene.newData();
            bigQuery.calls.clear();
            if (!killer.kill(data, process -> !bigQuery.calls.isEmpty())) {
              return null;
            }
            long left = jobsIn(scene.figures(data));
            scene.run(Scene.collecting(bigQuery), data, "collect");
            assertThat(scene.figures(data)).isEqualTo(expected);
            assertThat(scene.cli(data).json("storage").get("rows")).hasSize(1).isEqualTo(storage);
            Scene.remove(data);
            return left == 0 ? "no jobs" : left == all ? "all jobs" : "some jobs";
          });
    }
  }

  private static long jobsIn(Map<String, JsonNode> figures) {
    return figures.entrySet().stream()
        .filter(row -> row.getKey().startsWith("day "))
        .mapToLong(row -> row.getValue().get("jobs").asLong())
        .sum();
  }

  private void sending() throws Exception {
    try (StandIn bigQuery = scene.bigQuery(200);
        Webhook slack = new Webhook()) {
      Path start = scene.newData();
      scene.run(Scene.collecting(bigQuery), start, "collect");
      // What comes in the watch's first minutes is history, and raises no alert.
      try (Store store = Store.open(start)) {
        store.writeRecords(
            handle ->
                handle.execute(
                    "UPDATE properties SET value = ? WHERE name = 'watching-since'",
                    Long.toString(Sql.micros(Instant.now().minusSeconds(3600)))));
      }
      bigQuery.warehouse.addJobs(job("over-budget").at(Instant.now().toString()));
      Map<String, String> environment = new HashMap<>(Scene.collecting(bigQuery));
      environment.put("QUERYTAB_CONFIG", budgets(slack).toString());
      Killer killer = new Killer(4, environment, "collect");
      Path calm = scene.copyOf(start);
      killer.leaveAlone(calm, process -> !slack.accepted.isEmpty());
      List<String> expected = told(slack);
      assertThat(expected).hasSize(CHANNELS).doesNotHaveDuplicates();
      repeat(
          "Sending",
          () -> {
            Path data = scene.copyOf(start);
            slack.accepted.clear();
            if (!killer.kill(data, process -> !slack.accepted.isEmpty())) {
              return null;
            }
            scene.run(environment, data, "collect");
            List<String> told = told(slack);
            assertThat(told).hasSameElementsAs(expected).hasSizeLessThanOrEqualTo(CHANNELS + 1);
            assertThat(scene.figures(data)).isEqualTo(scene.figures(calm));
            Scene.remove(data);
            return told.size() > CHANNELS ? "one message repeated" : "each message sent once";
          });
    }
  }

  private Path budgets(Webhook slack) throws IOException {
    StringBuilder config = new StringBuilder("alerts:\n  min-cost: 1000\n  channels:\n");
    for (int channel = 0; channel < CHANNELS; channel++) {
      config.append(
          "    - {name: c%d, slack-webhook: \"%s\"}\n"
              .formatted(channel, slack.url("c" + channel)));
    }
    config.append("budgets:\n");
    for (int budget = 0; budget < CHANNELS; budget++) {
      config.append(
          "  - {name: Budget%d, amount: 1, per: day, thresholds: 100, channel: c%d}\n"
              .formatted(budget, budget));
    }
    return Files.writeString(scene.path("budgets.yaml"), config);
  }

  private static List<String> told(Webhook slack) {
    return slack.accepted.stream().map(post -> post.channel()).toList();
  }
}
