package dev.querytab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.Fixtures;
import dev.querytab.RunningServer;
import dev.querytab.ingest.collect.StandIn;
import dev.querytab.model.format.Formats;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Fifty readers load pages without a pause while a server does its first collection. */
final class Readers {
  private static final int READERS = 50;
  private static final int JOBS = 20_000;
  private static final List<String> PAGES =
      List.of(
          "/",
          "/why",
          "/savings",
          "/capacity",
          "/what-if",
          "/explore?by=workload&",
          "/explore?by=user&",
          "/explore?by=label&",
          "/explore?by=table&",
          "/cache",
          "/storage",
          "/showback",
          "/invoice",
          "/status",
          "/jobs",
          "/alerts",
          "/budgets",
          "/search?q=basket");

  private final Scene scene = new Scene("readers");
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final AtomicBoolean over = new AtomicBoolean();
  private final Set<Long> jobCountsSeen = ConcurrentHashMap.newKeySet();
  private String url;

  private Readers() throws IOException {}

  static void run() throws Exception {
    new Readers().read();
  }

  private void read() throws Exception {
    try (StandIn bigQuery = scene.bigQuery(JOBS)) {
      long all = Totals.of(scene.jobs(JOBS)).jobs();
      Path calm = scene.newData();
      scene.run(Scene.collecting(bigQuery), calm, "collect");
      Map<String, JsonNode> expected = scene.figures(calm);
      try (RunningServer server =
          RunningServer.start(
              Scene.collecting(bigQuery), "serve", "--data", scene.newData().toString())) {
        url = server.url();
        long start = System.nanoTime();
        ExecutorService pool = Executors.newFixedThreadPool(READERS);
        List<CompletableFuture<List<Long>>> readers =
            IntStream.range(0, READERS)
                .mapToObj(
                    reader -> CompletableFuture.supplyAsync(() -> browse(new Random(reader)), pool))
                .toList();
        pool.shutdown();
        while (!jobCountsSeen.contains(all)
            && readers.stream().noneMatch(CompletableFuture::isDone)) {
          Thread.sleep(100);
        }
        over.set(true);
        List<Long> millis =
            readers.stream().flatMap(reader -> reader.join().stream()).sorted().toList();
        assertThat(Scene.figures(this::spend)).isEqualTo(expected);
        assertThat(Files.readString(server.log())).doesNotContain("ERROR", "Exception");
        System.out.printf(
            "%,d requests in %.0f s, all answered with 200; median %d ms, 95th percentile %d ms. They saw %d stages of the backfill, and the figures afterwards are right. Peak memory %s%n",
            millis.size(),
            (System.nanoTime() - start) / 1e9,
            millis.get(millis.size() / 2),
            millis.get(millis.size() * 95 / 100),
            jobCountsSeen.size(),
            Formats.bytes(Launcher.peakMemory(server.process())));
      }
    }
  }

  /**
   * Every other request is for the very figures that are compared afterwards, so that they are
   * cached.
   */
  private List<Long> browse(Random random) {
    List<Long> millis = new ArrayList<>();
    long jobs = 0;
    while (!over.get()) {
      long start = System.nanoTime();
      if (millis.size() % 2 == 0) {
        get(PAGES.get(random.nextInt(PAGES.size())));
      } else {
        JsonNode spend =
            spend(List.of("day", "user", "label:team", "fingerprint").get(random.nextInt(4)));
        long now = spend.at("/total/jobs").asLong();
        assertThat(now).as("jobs, which a backfill only adds to").isGreaterThanOrEqualTo(jobs);
        assertThat(spend.get("rows").valueStream().mapToLong(row -> row.get("jobs").asLong()).sum())
            .isEqualTo(now);
        jobs = now;
        jobCountsSeen.add(now);
      }
      millis.add((System.nanoTime() - start) / 1_000_000);
    }
    return millis;
  }

  private JsonNode spend(String by) {
    return Fixtures.json(
        get("/api/v1/spend?by=" + by + "&from=" + scene.firstDay() + "&to=" + scene.lastDay()));
  }

  private String get(String path) {
    HttpResponse<String> response =
        client
            .sendAsync(
                HttpRequest.newBuilder(URI.create(url + path)).build(),
                HttpResponse.BodyHandlers.ofString())
            .join();
    assertThat(response.statusCode()).as(path).isEqualTo(200);
    return response.body();
  }
}
