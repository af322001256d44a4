package dev.querytab.bench;

import dev.querytab.alerting.detect.Detection;
import dev.querytab.analysis.explain.Backtest;
import dev.querytab.model.format.Formats;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The benchmarks that bench/run starts. They need Linux, for /proc. */
public final class Benchmark {
  private static final int ROUNDS = 3;

  private Benchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path directory = Files.createDirectories(Path.of("target", "bench"));
    long jobs = arguments.length > 1 ? Long.parseLong(arguments[1]) : 1_000_000;
    switch (arguments[0]) {
      case "import" -> importing(directory, jobs);
      case "forecast" -> Backtest.print();
      case "alerts" -> Detection.print(directory);
      case "kills" -> Kills.run();
      case "full-disk" -> FullDisk.run();
      case "readers" -> Readers.run();

      case "pages" -> new PageBenchmark(directory, jobs).run();
      default ->
          throw new IllegalArgumentException(
              "Usage: bench/run import|pages [JOBS], or bench/run forecast|alerts|kills|full-disk|readers");
    }
  }

  private static void importing(Path directory, long jobs) throws Exception {
    Path export = directory.resolve("jobs-" + jobs + ".jsonl");
    if (!Files.exists(export)) {
      BenchmarkJobs workload = new BenchmarkJobs(jobs);
      Path partial = directory.resolve("partial");
      try (Writer out = Files.newBufferedWriter(partial)) {
        for (long index = 0; index < jobs; index++) {
          out.append(workload.row(index).toString()).append('\n');
        }
      }
      Files.move(partial, export);
    }
    System.out.printf("%,d jobs, %s of NDJSON%n", jobs, Formats.bytes(Files.size(export)));
    for (int round = 1; round <= ROUNDS; round++) {
      double alone = duckDbAlone(export, directory.resolve("alone.duckdb"));
      Path data = directory.resolve("import");
      Files.deleteIfExists(data.resolve("querytab.duckdb"));
      long start = System.nanoTime();
      Process process =
          new ProcessBuilder("./querytab", "import", "--data", data.toString(), export.toString())
              .inheritIO()
              .start();
      long peak = 0;
      while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
        peak = Math.max(peak, peakMemory(process));
      }
      double ours = (System.nanoTime() - start) / 1e9;
      if (process.exitValue() != 0) {
        throw new IllegalStateException("The import failed");
      }
      System.out.printf(
          "DuckDB alone %.1f s; Querytab %.1f s (%.1f times), peak memory %s, store %s%n",
          alone,
          ours,
          ours / alone,
          Formats.bytes(peak),
          Formats.bytes(Files.size(data.resolve("querytab.duckdb"))));
    }
  }

  /** With DuckDB's own defaults, and without the start of a JVM, which our side does pay for. */
  private static double duckDbAlone(Path export, Path database) throws IOException, SQLException {
    Files.deleteIfExists(database);
    DriverManager.getConnection("jdbc:duckdb:").close();
    long start = System.nanoTime();
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:" + database);
        Statement statement = duckdb.createStatement()) {
      statement.execute("CREATE TABLE jobs AS FROM read_json('" + export + "')");
    }
    return (System.nanoTime() - start) / 1e9;
  }

  /** The most resident memory that the process has had so far; 0 once it has gone. */
  static long peakMemory(Process process) {
    try {
      Matcher peak =
          Pattern.compile("VmHWM:\\s*(\\d+) kB")
              .matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) * 1024 : 0;
    } catch (IOException gone) {
      return 0;
    }
  }
}
