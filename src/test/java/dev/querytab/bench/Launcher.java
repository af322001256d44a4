package dev.querytab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.querytab.RunningServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the packaged application on one store, and reads what that took from /proc. */
record Launcher(Path data, Map<String, String> environment) {
  /** What a command printed, and took from the start of its JVM. */
  record Run(double seconds, double cpuSeconds, long peakMemory, String output) {}

  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");
  private static final double TICKS_PER_SECOND = 100;

  Launcher(Path data) {
    this(data, Map.of("QUERYTAB_DATA", data.toString()));
  }

  Launcher with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(environment);
    all.putAll(more);
    return new Launcher(data, all);
  }

  Run run(String... arguments) throws IOException, InterruptedException {
    Path out = data.resolveSibling("last.out");
    Path err = data.resolveSibling("last.log");
    double cpu = cpuOfEndedChildren();
    long start = System.nanoTime();
    Process process =
        RunningServer.command(environment, arguments)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    long peak = 0;
    while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, peakMemory(process));
    }
    double seconds = secondsSince(start);
    assertThat(process.exitValue()).as("%s: %s", arguments[0], Files.readString(err)).isZero();
    return new Run(seconds, cpuOfEndedChildren() - cpu, peak, Files.readString(out));
  }

  RunningServer serve() throws IOException, InterruptedException {
    return RunningServer.start(environment, "serve");
  }

  static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }

  static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  /** Waits for three quiet seconds, which is longer than the server waits to begin any work. */
  static void awaitIdle(RunningServer server) {
    for (int quiet = 0; quiet < 3; ) {
      double before = cpuSeconds(server.process().toHandle());
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
      quiet = cpuSeconds(server.process().toHandle()) - before < 0.05 ? quiet + 1 : 0;
    }
  }

  /** The most resident memory that the process has had so far; 0 once it has gone. */
  static long peakMemory(Process process) {
    try {
      Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) * 1024 : 0;
    } catch (IOException gone) {
      return 0;
    }
  }

  /** The fields cutime and cstime. */
  private static double cpuOfEndedChildren() throws IOException {
    String[] fields = Files.readString(Path.of("/proc/self/stat")).split(" ", -1);
    return (Long.parseLong(fields[15]) + Long.parseLong(fields[16])) / TICKS_PER_SECOND;
  }
}
