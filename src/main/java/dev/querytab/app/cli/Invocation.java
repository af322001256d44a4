package dev.querytab.app.cli;

import com.google.common.base.CharMatcher;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/**
 * What a command gets from the shell that ran it.
 *
 * @param terminal whether {@code err} is a terminal, on which a line can be redrawn
 */
record Invocation(
    List<String> arguments,
    Path directory,
    Map<String, String> environment,
    PrintWriter out,
    PrintWriter err,
    boolean terminal,
    Clock clock) {

  /** Replaces control characters, so that users' text cannot steer the terminal. */
  static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, ' ');
  }

  /** Prints one line of the result. */
  void println(String line) {
    out.println(printable(line));
  }

  /** Prints a message, which may have several lines, to standard error. */
  void say(String message) {
    err.println(
        CharMatcher.javaIsoControl().and(CharMatcher.isNot('\n')).replaceFrom(message, ' '));
  }

  /** A relayed command's working directory is not the server's, so every path goes through here. */
  Path resolve(Path file) {
    return directory.resolve(file);
  }
}
