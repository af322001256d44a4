package dev.querytab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.ByteStreams;
import com.google.common.math.Quantiles;
import dev.querytab.Fixtures;
import dev.querytab.RunningServer;
import dev.querytab.app.pages.SiteMap;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Times a server's pages over loopback. Each load is for other days, so no cache can answer it. */
final class PageBenchmark {
  private record Reply(int status, long bytes, double millis) {}

  private static final int LATER_LOADS = 3;
  private static final int RACES = 25;
  private static final int READERS = 20;
  private static final Duration READING_TIME = Duration.ofSeconds(15);

  private static final String PLAIN_QUERY =
      "SELECT fingerprint, count(*), sum(bytes_billed) FROM jobs GROUP BY fingerprint";

  private static final List<String> HEAVY_PAGES =
      List.of(
          "/?load=all&",
          "/why?",
          "/explore?by=workload&",
          "/explore?by=table&",
          "/jobs?",
          "/cache?",
          "/explore?by=label:airflow-dag&",
          "/explore?by=label:request_id&",
          "/search?q=basket_price&");

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Estate estate;
  private final RunningServer server;

  PageBenchmark(Estate estate, RunningServer server) {
    this.estate = estate;
    this.server = server;
  }

  void eachPage() throws Exception {
    List<String> pages = pages();
    Map<String, Double> first = new LinkedHashMap<>();
    for (String page : pages) {
      first.put(page, load(page + days(30, 1)));
    }
    Map<String, Double> later = new LinkedHashMap<>();
    System.out.printf("  %8s %8s  ms for 30 days%n", "first", "later");
    for (String page : pages) {
      List<Double> loads = new ArrayList<>();
      for (int round = 0; round < LATER_LOADS; round++) {
        loads.add(load(page + days(30, 2 + round)));
      }
      later.put(page, Quantiles.median().compute(loads));
      System.out.printf("  %8.0f %8.0f  %s%n", first.get(page), later.get(page), page);
    }
    reportSlowest("first after a start", first);
    reportSlowest("median of later loads", later);
  }

  private void reportSlowest(String which, Map<String, Double> millis) {
    var slowest = Collections.max(millis.entrySet(), Map.Entry.comparingByValue());
    Goal.PAGE.report(estate, slowest.getValue(), "%s: %s", which, slowest.getKey());
  }

  /** The pages of single things are those of the busiest, which are the slowest. */
  private List<String> pages() throws Exception {
    List<String> pages = new ArrayList<>();
    SiteMap.fixedPaths().forEach(path -> pages.add(path + "?"));
    HEAVY_PAGES.stream().filter(page -> !pages.contains(page)).forEach(pages::add);
    String table = EstateTables.path(0);
    pages.addAll(
        List.of(
            "/?label:team=team-1&",
            "/?stack=table&dataset=" + table.substring(0, table.lastIndexOf('.')) + "&",
            "/jobs?sort=time&label:team=team-1&",
            "/jobs?table=" + table + "&",
            "/search?q=person-7@&",
            "/search?q=nowhere_at_all&",
            "/workloads/dbt%3A%20model.firm.m_" + EstateTables.spelt(1) + "?",
            "/explore?by=team&then=tool&",
            "/queries/" + busiestQuery() + "?",
            "/users/looker@firm-100.iam.gserviceaccount.com?",
            "/tables/" + table + "?",
            "/jobs/" + estate.row(0).get("job_id").asText() + "?",
            "/report?"));
    return pages;
  }

  private String busiestQuery() throws Exception {
    String path = "/api/v1/spend?by=fingerprint&project=firm-100&" + days(2, 0);
    JsonNode rows = Fixtures.json(server.get(path).body()).get("rows");
    return rows.valueStream()
        .filter(row -> row.get("key").asText().matches("\\p{XDigit}+"))
        .max(Comparator.comparingLong(row -> row.get("jobs").asLong()))
        .orElseThrow()
        .get("key")
        .asText();
  }

  /**
   * The plain query runs warm, with DuckDB's defaults, and all its rows are read. The two take
   * turns, so that a busy machine slows both alike.
   */
  void race(Path store) throws Exception {
    List<Double> plain = new ArrayList<>();
    List<Double> overview = new ArrayList<>();
    try (Connection duckdb =
        DriverManager.getConnection("jdbc:duckdb:" + store + ";access_mode=READ_ONLY")) {
      for (int round = 0; round < RACES; round++) {
        long start = System.nanoTime();
        try (Statement statement = duckdb.createStatement();
            ResultSet rows = statement.executeQuery(PLAIN_QUERY)) {
          while (rows.next()) {
            rows.getLong(2);
          }
        }
        plain.add(Launcher.secondsSince(start) * 1000);
        overview.add(load("/?load=all&" + days(30, 2 + LATER_LOADS + round)));
      }
    }
    double ours = Quantiles.median().compute(overview);
    double theirs = Quantiles.median().compute(plain);
    Goal.OVERVIEW.report(estate, ours / theirs, "medians of %.0f and %.0f ms", ours, theirs);
  }

  /** Without a pause, for 30 to 90 days, and every second time for one project. */
  void manyReaders() throws Exception {
    Queue<Reply> replies = new ConcurrentLinkedQueue<>();
    long end = System.nanoTime() + READING_TIME.toNanos();
    ExecutorService readers = Executors.newFixedThreadPool(READERS);
    for (int reader = 0; reader < READERS; reader++) {
      Random random = new Random(reader * 7919L);
      readers.execute(
          () -> {
            while (System.nanoTime() < end) {
              String page = HEAVY_PAGES.get(random.nextInt(HEAVY_PAGES.size()));
              String project = "project=" + EstateTables.project(random.nextInt(12)) + "&";
              String days = days(30 + random.nextInt(61), random.nextInt(5));
              replies.add(fetch(page + (random.nextBoolean() ? project : "") + days));
            }
          });
    }
    readers.shutdown();
    double health = 0;
    while (!readers.awaitTermination(200, TimeUnit.MILLISECONDS)) {
      health = Math.max(health, load("/healthz"));
    }
    List<Double> millis = replies.stream().map(Reply::millis).toList();
    Goal.FAILURES.report(
        estate,
        (double) replies.stream().filter(reply -> reply.status() != 200).count(),
        "of %,d; median %.0f ms, slowest %.0f ms",
        millis.size(),
        Quantiles.median().compute(millis),
        Collections.max(millis));
    Goal.HEALTH.report(estate, health / 1000, "");
  }

  /** At most about a million jobs, which at one million is all of them. */
  void downloads() {
    int length = (int) Math.min(Estate.DAYS + 1, (Estate.DAYS + 1) * 1_000_000L / estate.jobs());
    for (String path : List.of("/jobs?csv=jobs&", "/explore?by=workload&csv=rows&")) {
      Reply reply = fetch(path + days(length, 0));
      assertThat(reply.status()).as(path).isEqualTo(200);
      System.out.printf(
          "Download of %s for %d days: %s in %.1f s%n",
          path, length, Formats.bytes(reply.bytes()), reply.millis() / 1000);
    }
  }

  /** A period that ends so many days before the estate does. */
  private String days(int length, int earlier) {
    LocalDate last = LocalDate.ofInstant(estate.until(), Period.INVOICE_ZONE).minusDays(earlier);
    return "from=" + last.minusDays(length - 1) + "&to=" + last;
  }

  /** Returns the milliseconds until the last byte. */
  double load(String path) {
    Reply reply = fetch(path);
    assertThat(reply.status()).as(path).isEqualTo(200);
    return reply.millis();
  }

  /** The status is 0 if there was no whole reply. */
  private Reply fetch(String path) {
    long start = System.nanoTime();
    try {
      HttpResponse<InputStream> response =
          client.send(
              server.request(path).timeout(Duration.ofMinutes(2)).build(),
              HttpResponse.BodyHandlers.ofInputStream());
      long bytes = ByteStreams.exhaust(response.body());
      return new Reply(response.statusCode(), bytes, Launcher.secondsSince(start) * 1000);
    } catch (IOException | InterruptedException e) {
      return new Reply(0, 0, Launcher.secondsSince(start) * 1000);
    }
  }
}
