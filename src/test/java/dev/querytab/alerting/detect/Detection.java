package dev.querytab.alerting.detect;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.querytab.Fixtures;
import dev.querytab.app.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Imports histories, replays the alerts over them with the default settings, and keeps the score.
 */
public final class Detection {
  final Map<SimulatedHistory.IncidentKind, Integer> planted =
      new EnumMap<>(SimulatedHistory.IncidentKind.class);
  final Map<SimulatedHistory.IncidentKind, Integer> caught =
      new EnumMap<>(SimulatedHistory.IncidentKind.class);
  final List<String> falseAlerts = new ArrayList<>();
  int repeats;
  int mostFalseInOneHistory;

  Detection(Path directory, int firstSeed, int histories) throws IOException {
    for (int seed = firstSeed; seed < firstSeed + histories; seed++) {
      Cli cli = new Cli(Files.createTempDirectory(directory, "history"));
      SimulatedHistory history = new SimulatedHistory(seed);
      cli.run("import", cli.ndjson(history.jobs.toArray()));
      score(
          seed,
          history,
          Fixtures.json(
                  cli.run(
                          "alerts",
                          "replay",
                          "--from",
                          SimulatedHistory.FIRST.toString(),
                          "--format",
                          "json")
                      .out())
              .required("rows"));
    }
  }

  /** Prints the score for seeds other than the test's. */
  public static void print(Path directory) throws IOException {
    int histories = 60;
    Detection score = new Detection(directory, 1000, histories);
    score.falseAlerts.forEach(System.out::println);
    score.planted.forEach(
        (kind, count) ->
            System.out.printf(
                "%-20s %d of %d within %d h%n",
                kind, score.caught.getOrDefault(kind, 0), count, kind.deadline.toHours()));
    System.out.printf(
        "False alerts a month: %.2f on average, %.2f in the worst history. Further alerts about an incident: %d%n",
        score.falseAlerts.size() * 30.0 / SimulatedHistory.DAYS / histories,
        score.mostFalseInOneHistory * 30.0 / SimulatedHistory.DAYS,
        score.repeats);
  }

  private void score(int seed, SimulatedHistory history, JsonNode alerts) {
    List<JsonNode> unexplained = Lists.newArrayList(alerts);
    for (SimulatedHistory.Incident incident : history.incidents) {
      List<JsonNode> own =
          unexplained.stream()
              .filter(
                  alert ->
                      alert.get("text").asText().contains(incident.table())
                          && isWithin(alert, incident, Duration.ofDays(6)))
              .toList();
      planted.merge(incident.kind(), 1, Integer::sum);
      if (own.stream().anyMatch(alert -> isWithin(alert, incident, incident.kind().deadline))) {
        caught.merge(incident.kind(), 1, Integer::sum);
      }
      repeats += Math.max(0, own.size() - 1);
      unexplained.removeAll(own);
    }
    unexplained.forEach(
        alert ->
            falseAlerts.add(
                seed + " " + alert.get("at").asText() + " " + alert.get("headline").asText()));
    mostFalseInOneHistory = Math.max(mostFalseInOneHistory, unexplained.size());
  }

  private static boolean isWithin(
      JsonNode alert, SimulatedHistory.Incident incident, Duration time) {
    Instant at = Instant.parse(alert.get("at").asText());
    return !at.isBefore(incident.start()) && !at.isAfter(incident.start().plus(time));
  }
}
