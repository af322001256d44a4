package dev.querytab.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.querytab.Fixtures;
import dev.querytab.RunningServer;
import dev.querytab.alerting.detect.Budgets;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.format.Formats;
import dev.querytab.store.Store;
import dev.querytab.store.billing.InvoiceWriter;
import dev.querytab.store.catalog.CatalogWriter;
import dev.querytab.store.coverage.CollectedRange;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import dev.querytab.store.sizes.StorageWriter;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Times every page of a real server over loopback, with its result cache off. */
final class PageBenchmark {
  private static final int WARM_UP_ROUNDS = 25;
  private static final int ROUNDS = 40;
  private static final int RACE_ROUNDS = 200;
  private static final int OVERVIEW_WARM_UP = 500;
  private static final int JOBS_PER_CHUNK = 500;
  private static final String PLAIN_QUERY =
      "SELECT fingerprint, count(*), sum(bytes_billed) FROM jobs GROUP BY fingerprint";

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Path data;
  private final long jobs;
  private String url;

  PageBenchmark(Path directory, long jobs) {
    this.data = directory.resolve("pages-" + jobs);
    this.jobs = jobs;
  }

  void run() throws Exception {
    if (!Files.exists(data.resolve("complete"))) {
      fill();
    }
    timeCommand("findings");
    timeCommand("capacity");
    Path copy =
        Files.copy(
            data.resolve("querytab.duckdb"),
            data.resolve("baseline.duckdb"),
            StandardCopyOption.REPLACE_EXISTING);
    long start = System.nanoTime();
    try (RunningServer server =
        RunningServer.start(
            Map.of(
                "JAVA_OPTS",
                "-Dquarkus.cache.enabled=false " + System.getenv().getOrDefault("JAVA_OPTS", "")),
            "serve",
            "--data",
            data.toString())) {
      url = server.url();
      System.out.printf(
          "%,d jobs; the server was ready after %.1f s%n%-24s %18s %18s %14s%n",
          jobs,
          (System.nanoTime() - start) / 1e9,
          "median / p95, ms",
          "30 days",
          "180 days",
          "first request");
      Map<String, String> pages = pages();
      Map<String, Double> first = new LinkedHashMap<>();
      for (Map.Entry<String, String> page : pages.entrySet()) {
        first.put(page.getKey(), time(page.getValue() + "days=30"));
      }
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        for (String page : pages.values()) {
          time(page + "days=30");
        }
      }
      double[] early = times("/");
      System.out.printf(
          "%-24s %10.0f / %5.0f%n", "overview, JIT unsettled", early[ROUNDS / 2], p95(early));
      for (int round = 0; round < OVERVIEW_WARM_UP; round++) {
        time("/");
      }
      race(copy);
      for (Map.Entry<String, String> page : pages.entrySet()) {
        double[] month = times(page.getValue() + "days=30");
        double[] half = times(page.getValue() + "days=180");

        System.out.printf(
            "%-24s %10.0f / %5.0f %10.0f / %5.0f %14.0f%n",
            page.getKey(),
            month[ROUNDS / 2],
            p95(month),
            half[ROUNDS / 2],
            p95(half),
            first.get(page.getKey()));
      }
      System.out.printf("Peak memory %s%n", Formats.bytes(Benchmark.peakMemory(server.process())));
    }
  }

  /** From the start of its JVM, with nothing in memory. */
  private void timeCommand(String command) throws Exception {
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder("./querytab", command, "--data", data.toString())
            .redirectOutput(data.resolve(command + ".txt").toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    if (process.waitFor() != 0) {
      throw new IllegalStateException(command + " failed");
    }
    System.out.printf("querytab %s took %.1f s%n", command, (System.nanoTime() - start) / 1e9);
  }

  /**
   * The detail pages are those of the most frequent query, user and table, which are the slowest.
   */
  private Map<String, String> pages() throws Exception {
    String user = busiest("user");
    ObjectNode job = new BenchmarkJobs(jobs).row(jobs / 2);
    Map<String, String> pages = new LinkedHashMap<>();
    pages.put("overview", "/?");
    pages.put("overview, one team", "/?team=" + busiest("team") + "&");
    pages.put("overview, one dataset", "/?stack=table&dataset=" + busiest("dataset") + "&");
    Stream.of(
            "why",
            "savings",
            "capacity",
            "what-if",
            "queries",
            "users",
            "labels",
            "tables",
            "cache",
            "storage",
            "showback",
            "invoice",
            "budgets",
            "alerts",
            "report",
            "check",
            "import",
            "status",
            "jobs")
        .forEach(page -> pages.put(page, "/" + page + "?"));
    pages.put("jobs, one team, by time", "/jobs?sort=time&team=" + busiest("team") + "&");
    pages.put("jobs, one table", "/jobs?table=" + busiest("table") + "&");
    pages.put("query", "/queries/" + busiest("fingerprint") + "?");
    pages.put("user", "/users/" + user + "?");
    pages.put("table", "/tables/" + busiest("table") + "?");
    pages.put("job", "/jobs/" + job.get("job_id").asText() + "?");
    pages.put("search", "/search?q=amount_77&");
    return pages;
  }

  private String busiest(String dimension) throws Exception {
    List<JsonNode> rows =
        Lists.newArrayList(Fixtures.json(get("/api/v1/spend?by=" + dimension)).get("rows"));
    return rows.stream()
        .filter(row -> !row.get("key").isNull())
        .max(Comparator.comparingLong(row -> row.get("jobs").asLong()))
        .orElseThrow()
        .get("key")
        .asText();
  }

  private double[] times(String path) throws Exception {
    double[] times = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      times[round] = time(path);
    }
    Arrays.sort(times);
    return times;
  }

  private double time(String path) throws Exception {
    long start = System.nanoTime();
    get(path);
    return (System.nanoTime() - start) / 1e6;
  }

  private String get(String path) throws Exception {
    HttpResponse<String> response =
        client.send(
            HttpRequest.newBuilder(URI.create(url + path)).build(),
            HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IllegalStateException(path + " answered " + response.statusCode());
    }
    return response.body();
  }

  private static double p95(double[] sorted) {
    return sorted[(int) Math.ceil(0.95 * sorted.length) - 1];
  }

  /**
   * The plain query runs on a copy of the store, warm, with DuckDB's defaults, and every row of its
   * result is read. The two take turns, so that a busy machine slows both alike.
   */
  private void race(Path copy) throws Exception {
    double[] plain = new double[RACE_ROUNDS];
    double[] overview = new double[RACE_ROUNDS];
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:" + copy)) {
      for (int round = -WARM_UP_ROUNDS; round < RACE_ROUNDS; round++) {
        long start = System.nanoTime();
        try (Statement statement = duckdb.createStatement();
            ResultSet rows = statement.executeQuery(PLAIN_QUERY)) {
          while (rows.next()) {
            rows.getObject(3);
          }
        }
        plain[Math.max(0, round)] = (System.nanoTime() - start) / 1e6;
        overview[Math.max(0, round)] = time("/");
      }
    }
    Files.delete(copy);
    Arrays.sort(plain);
    Arrays.sort(overview);
    System.out.printf(
        "In turns: overview %.1f / %.1f, plain GROUP BY %.1f / %.1f%n",
        overview[RACE_ROUNDS / 2], p95(overview), plain[RACE_ROUNDS / 2], p95(plain));
  }

  /** In slices of ten days, as a backfill would, with a daily snapshot of 4,000 tables. */
  private void fill() throws IOException {
    BenchmarkJobs workload = new BenchmarkJobs(jobs);
    int slices = BenchmarkJobs.DAYS / 10;
    try (Store store = Store.recreate(data)) {
      JobEnricher intake = new JobEnricher(Settings.parse(data, "", "", Map.of()));
      for (int slice = slices - 1; slice >= 0; slice--) {
        long end = jobs * (slice + 1) / slices;
        try (JobBatch batch = new JobBatch(store, intake)) {
          for (long next = jobs * slice / slices; next < end; next += JOBS_PER_CHUNK) {
            long first = next;
            batch.add(
                () ->
                    LongStream.range(first, Math.min(end, first + JOBS_PER_CHUNK))
                        .mapToObj(
                            index ->
                                JobRows.read(
                                    ExportRow.of(BenchmarkBills.reserveSome(workload.row(index)))))
                        .toList());
          }
          Instant from = BenchmarkJobs.END.minus(Duration.ofDays(10L * (slices - slice)));
          batch.commit(
              BatchContext.complete("us"),
              new CollectedRange(
                  CollectedRange.Scope.ORGANIZATION,
                  null,
                  "us",
                  from,
                  from.plus(Duration.ofDays(10))));
        }
      }
      for (int day = 0; day < BenchmarkJobs.DAYS; day++) {
        StorageWriter.write(store, List.of(BenchmarkJobs.snapshot(day)));
      }
      CatalogWriter.write(store, BenchmarkJobs.END, "us", BenchmarkJobs.catalog());
      BenchmarkBills.reservation(jobs).write(store);
      InvoiceWriter.write(store, BenchmarkBills.invoice(), List.of());
      CostData costData =
          CostData.onDemand(store, Settings.parse(data, "", "", Map.of()), Clock.systemUTC());
      Budgets.save(costData, "{name: All, amount: 100000}");
      Budgets.save(costData, "{name: One team, amount: 1000, where: team=team-1}");
    }
    Files.createFile(data.resolve("complete"));
  }
}
