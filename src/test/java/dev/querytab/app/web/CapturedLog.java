package dev.querytab.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.logging.Handler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;

/**
 * All that this process logs or prints until it is closed, as a server's log file would hold it.
 */
final class CapturedLog implements AutoCloseable {
  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final Handler handler = new StreamHandler(bytes, new SimpleFormatter());

  CapturedLog() {
    System.setOut(new PrintStream(bytes, true, UTF_8));
    System.setErr(System.out);
    Logger.getLogger("").addHandler(handler);
  }

  String text() {
    handler.flush();
    return bytes.toString(UTF_8);
  }

  @Override
  public void close() {
    Logger.getLogger("").removeHandler(handler);
    System.setOut(out);
    System.setErr(err);
  }
}
