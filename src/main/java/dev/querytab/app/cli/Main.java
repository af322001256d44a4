package dev.querytab.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;

/** The entry point of the packaged application. Dev mode and tests start Quarkus without it. */
public final class Main {

  public static void main(String[] arguments) {
    PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true);
    PrintWriter err = new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true);
    System.exit(
        QuerytabCommand.run(
            new Invocation(
                List.of(arguments), Path.of(""), System.getenv(), out, err, Clock.systemUTC()),
            null));
  }
}
