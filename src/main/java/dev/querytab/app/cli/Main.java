package dev.querytab.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.querytab.store.DuckDb;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;

/** The entry point of the packaged application. Dev mode and tests start Quarkus without it. */
public final class Main {

  public static void main(String[] arguments) throws InterruptedException {
    // On another core, while this one reads the options and the settings.
    Thread loading = new Thread(DuckDb::load, "load-duckdb");
    loading.start();
    Invocation invocation =
        new Invocation(
            List.of(arguments),
            Path.of(""),
            System.getenv(),
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            // From the launcher, since Java cannot tell for standard error.
            Boolean.getBoolean("dev.querytab.terminal"),
            Clock.systemUTC());
    int status = QuerytabCommand.run(invocation, null);
    // To exit in the middle of loading a native library could crash.
    loading.join();
    System.exit(status);
  }
}
