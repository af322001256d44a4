package dev.querytab.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.RunningServer;
import dev.querytab.ingest.collect.StandIn;
import dev.querytab.store.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;

/** Collects more of an estate's jobs from the stand-in, whose own work is not counted. */
final class CollectorBenchmark {
  /** A project's jobs come with their text. An organization's get it later, project by project. */
  enum Source {
    PROJECT,
    ORGANIZATION;

    Map<String, String> settings(StandIn bigQuery, int backfillDays) {
      Map<String, String> settings = new HashMap<>(Scene.collecting(bigQuery));
      settings.put("QUERYTAB_COLLECT_BACKFILL_DAYS", String.valueOf(backfillDays));
      if (this == ORGANIZATION) {
        settings.put("QUERYTAB_COLLECT_RUN_IN", settings.remove("QUERYTAB_COLLECT_PROJECTS"));
        settings.put("QUERYTAB_COLLECT_ORGANIZATION", "1234");
      }
      return settings;
    }
  }

  private static final int BACKFILL_JOBS = 30_000;
  private static final int BACKFILL_DAYS = 14;

  /** The stand-in holds each result in memory. */
  private static final int MOST_TABLES = 300_000;

  private final Estate estate;
  private final Launcher querytab;
  private Totals expected;
  private long seed = 1;

  CollectorBenchmark(FilledStore filled, Launcher querytab) {
    this.estate = filled.estate();
    this.querytab = querytab;
    this.expected = filled.totals();
  }

  /** Through a server, which leaves the review until the collection is over. */
  void backfills() throws Exception {
    for (Source source : List.of(Source.ORGANIZATION, Source.PROJECT)) {
      try (StandIn bigQuery = bigQuery(source);
          RunningServer server = querytab.serve()) {
        int jobs = Math.min(BACKFILL_JOBS, estate.jobs() / 4);
        Instant until = FilledStore.now();
        Instant from = until.minus(Duration.ofDays(BACKFILL_DAYS - 1));
        add(bigQuery, source, new Estate(++seed, jobs, estate.tables(), from, until));
        Launcher.awaitIdle(server);
        double before = cpu(server);
        Launcher.Run run = querytab.with(source.settings(bigQuery, BACKFILL_DAYS)).run("collect");
        System.out.printf(
            "Backfill of %,d jobs by %s: %.1f CPU s, %.0f s, %,d queries%n",
            jobs, source, cpu(server) - before, run.seconds(), bigQuery.queries.size());
        Launcher.awaitIdle(server);
        finish(server, "backfilling, and reviewing afterwards");
      }
    }
  }

  /**
   * The server collects on its own schedule, here each minute, and reads the last two hours again.
   * Its first collection warms it up, the second has a reader beside it, and the third is timed.
   */
  void quarterHours(Source source) throws Exception {
    try (StandIn bigQuery = bigQuery(source)) {
      add(bigQuery, source, estate.more(++seed, Duration.ofMinutes(90), FilledStore.now()));
      Launcher collecting =
          querytab
              .with(source.settings(bigQuery, 1))
              .with(Map.of("QUERYTAB_COLLECT_EVERY_MINUTES", "1"));
      try (RunningServer server = collecting.serve()) {
        Launcher.awaitIdle(server);
        PageBenchmark pages = new PageBenchmark(estate, server);
        pages.load("/");
        collectQuarterHour(bigQuery, source, server);
        FutureTask<Object> idle = new FutureTask<>(() -> Launcher.awaitIdle(server), null);
        new Thread(idle).start();
        double slowest = 0;
        while (!idle.isDone()) {
          slowest = Math.max(slowest, pages.load("/"));
          Thread.sleep(300);
        }
        Goal.READER.report(estate, slowest / 1000, "of the overview");

        double before = collectQuarterHour(bigQuery, source, server);
        Launcher.awaitIdle(server);
        Goal.QUARTER_HOUR.report(
            estate, cpu(server) - before, "%,d jobs by %s", quarterHour().jobs(), source);
        finish(server, "collecting");
      }
    }
  }

  private Estate quarterHour() {
    return estate.more(++seed, Duration.ofMinutes(15), FilledStore.now());
  }

  /** Returns once the next collection is under way, with the server's CPU time before it began. */
  private double collectQuarterHour(StandIn bigQuery, Source source, RunningServer server)
      throws Exception {
    add(bigQuery, source, quarterHour());
    int queries = bigQuery.queries.size();
    double before = cpu(server);
    for (double latest = before; bigQuery.queries.size() == queries; Thread.sleep(500)) {
      before = latest;
      latest = cpu(server);
    }
    return before;
  }

  /** Collects one hour of the estate in roll-up mode, and counts what is left of it. */
  static void rollUp(Estate estate) throws Exception {
    Scene scene = new Scene("roll-up");
    Instant until = FilledStore.now().truncatedTo(ChronoUnit.HOURS);
    List<ObjectNode> jobs = estate.more(2, Duration.ofHours(1), until).rows();
    Launcher querytab = new Launcher(scene.newData());
    try (StandIn bigQuery = new StandIn()) {
      Scene.add(bigQuery, jobs);
      querytab
          .with(Source.ORGANIZATION.settings(bigQuery, 1))
          .with(Map.of("QUERYTAB_COLLECT_MODE", "roll-up"))
          .run("collect");
    }
    FilledStore.check(querytab, Totals.of(jobs));
    String counts =
        """
        SELECT format('{:,} rows, {:,} of them sums, and {:,} texts', count(*), count(summed_by), count(DISTINCT text_id))
        FROM jobs WHERE labels['team'] IS NOT NULL""";
    try (Store store = Store.open(querytab.data())) {
      String left = store.read(handle -> handle.select(counts).mapTo(String.class).one());
      System.out.printf("Roll-up mode kept an hour's %,d jobs as %s%n", jobs.size(), left);
    }
  }

  /** With the estate's reservation, and its tables for an organization's daily read of them. */
  private StandIn bigQuery(Source source) throws Exception {
    StandIn bigQuery = new StandIn();
    bigQuery.pageRows = Scene.PAGE_ROWS;
    EstateBills.addTo(bigQuery, estate);
    if (source == Source.ORGANIZATION) {
      Path file = querytab.data().resolveSibling("tables.ndjson");
      int tables = Math.min(MOST_TABLES, estate.tables());
      Estate.write(file, tables, table -> EstateTables.size(table, estate.until()));
      bigQuery.warehouse.execute(
          """
          INSERT INTO table_storage BY NAME
          SELECT 'US' AS location, make_timestamp(creation_time_micros) AS creation_time,
            COLUMNS('project_id|table_|deleted|_rows|_bytes')
          FROM read_json('%s')"""
              .formatted(file));
      Files.delete(file);
    }
    return bigQuery;
  }

  private void add(StandIn bigQuery, Source source, Estate more) {
    List<ObjectNode> jobs = more.rows();
    if (source == Source.PROJECT) {
      jobs.forEach(job -> job.put("project_id", Scene.PROJECT));
    }
    expected = expected.plus(Totals.of(jobs));
    Scene.add(bigQuery, jobs);
  }

  private void finish(RunningServer server, String work) throws Exception {
    FilledStore.check(querytab, expected);
    Goal.MEMORY.report(estate, Launcher.peakMemory(server.process()) / Goal.GIB, "%s", work);
  }

  private static double cpu(RunningServer server) {
    return Launcher.cpuSeconds(server.process().toHandle());
  }
}
