package dev.querytab.bench;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.RunningServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs a command as a process of its own, and sends it SIGKILL at seeded moments of its work. */
final class Killer {
  private final Random random;
  private final Map<String, String> environment;
  private final String[] arguments;

  /** From the start of the work to the end of the process, when it is left alone. */
  private long windowMillis;

  Killer(long seed, Map<String, String> environment, String... arguments) {
    this.random = new Random(seed);
    this.environment = environment;
    this.arguments = arguments;
  }

  /** Starting a JVM takes most of a short run, and a kill during that would show nothing. */
  static Predicate<Process> onceOpen(Path data) {
    String store = data.resolve("querytab.duckdb").toString();
    return process ->
        Stream.of(
                requireNonNullElse(
                    new File("/proc/" + process.pid() + "/fd").listFiles(), new File[0]))
            .anyMatch(descriptor -> target(descriptor).equals(store));
  }

  private static String target(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath()).toString();
    } catch (IOException closed) {
      return "";
    }
  }

  void leaveAlone(Path data, Predicate<Process> atWork) throws IOException, InterruptedException {
    Process process = start(data, atWork);
    long start = System.nanoTime();
    assertThat(process.waitFor()).as("the undisturbed run").isZero();
    windowMillis = (System.nanoTime() - start) / 1_000_000;
  }

  /** False if the command ended first. */
  boolean kill(Path data, Predicate<Process> atWork) throws IOException, InterruptedException {
    Process process = start(data, atWork);
    Thread.sleep(random.nextLong(windowMillis));
    return process.destroyForcibly().waitFor() == 128 + 9;
  }

  private Process start(Path data, Predicate<Process> atWork)
      throws IOException, InterruptedException {
    ProcessBuilder command =
        RunningServer.command(environment, arguments)
            .redirectErrorStream(true)
            .redirectOutput(data.resolveSibling("last.log").toFile());
    command.environment().put("QUERYTAB_DATA", data.toString());
    // A killed JVM leaves its copy of DuckDB's library behind.
    command.environment().put("JAVA_OPTS", "-Djava.io.tmpdir=" + Files.createDirectories(data));
    Process process = command.start();
    while (process.isAlive() && !atWork.test(process)) {
      Thread.sleep(2);
    }
    return process;
  }
}
