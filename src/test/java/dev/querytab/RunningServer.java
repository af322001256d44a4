package dev.querytab;

import dev.querytab.app.web.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The packaged application as a process of its own, started by the launcher on a free port. */
public record RunningServer(Process process, String url, Path log)
    implements TestServer, AutoCloseable {
  private static final Pattern READY = Pattern.compile("Querytab is at (\\S+)");
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  public static ProcessBuilder command(Map<String, String> environment, String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(Path.of("querytab").toAbsolutePath().toString()),
                    Stream.of(arguments))
                .toList());
    command.environment().keySet().removeIf(name -> name.startsWith("QUERYTAB_"));
    command.environment().putAll(environment);
    return command;
  }

  public static RunningServer start(Map<String, String> environment, String... arguments)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile("querytab-", ".log");
    String[] onAnyPort =
        Stream.concat(Stream.of(arguments), Stream.of("--port", "0")).toArray(String[]::new);
    Process process =
        command(environment, onAnyPort)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!process.waitFor(100, TimeUnit.MILLISECONDS) && Instant.now().isBefore(deadline)) {
      Matcher ready = READY.matcher(Files.readString(log));
      if (ready.find()) {
        return new RunningServer(process, ready.group(1), log);
      }
    }
    process.destroyForcibly();
    throw new IllegalStateException("The server did not start: " + Files.readString(log));
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    process.onExit().join();
    Files.deleteIfExists(log);
  }
}
