package dev.querytab.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;

/** The entry point of the packaged application. Dev mode and tests start Quarkus without it. */
public final class Main {

  public static void main(String[] arguments) {
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    // From the launcher, since Java cannot tell for standard error.
    boolean terminal = Boolean.getBoolean("dev.querytab.terminal");
    System.exit(
        QuerytabCommand.run(
            new Invocation(
                List.of(arguments),
                Path.of(""),
                System.getenv(),
                out,
                err,
                terminal,
                Clock.systemUTC()),
            null));
  }
}
