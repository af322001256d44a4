package dev.querytab.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class RelayedOutputTest {
  private final ByteArrayOutputStream reply = new ByteArrayOutputStream();
  private final RelayedOutput server = new RelayedOutput(reply);
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int receive() throws IOException {
    return RelayedOutput.print(
        new ByteArrayInputStream(reply.toByteArray()), new PrintWriter(out), new PrintWriter(err));
  }

  @Test
  void textOfAnyLengthArrivesWholeWithTheExitCode() throws IOException {
    // The odd first character puts the ends of pieces in the middle of surrogate pairs.
    String rows = "€" + "😀".repeat(100_000);
    server.out().print(rows);
    server.err().print("a note");
    server.end(2);

    assertThat(receive()).isEqualTo(2);
    assertThat(out).hasToString(rows);
    assertThat(err).hasToString("a note");
  }

  @Test
  void progressArrivesAtOnceAndAReplyThatStopsIsNoSuccess() {
    server.err().append("\r50%").flush();

    assertThatThrownBy(this::receive).isInstanceOf(EOFException.class);
    assertThat(err).hasToString("\r50%");
  }
}
