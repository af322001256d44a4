package dev.querytab.app.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** What a command gets from the shell that ran it. */
record Invocation(
    List<String> arguments,
    Path directory,
    Map<String, String> environment,
    PrintWriter out,
    PrintWriter err,
    Clock clock) {
  /** For what is not a result. Users' text in it cannot steer the terminal. */
  void say(String message) {
    err.println(TextTable.printable(message, "\n"));
  }
}
