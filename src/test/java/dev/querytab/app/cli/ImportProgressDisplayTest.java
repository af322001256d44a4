package dev.querytab.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ImportProgressDisplayTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private long second;

  /** Reads a thousand rows a second. */
  private void importFor(int seconds, boolean terminal) {
    InstantSource time = () -> Instant.ofEpochSecond(second);
    ImportProgressDisplay display =
        new ImportProgressDisplay(
            new Invocation(
                List.of(),
                Path.of(""),
                Map.of(),
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                terminal,
                time.withZone(ZoneOffset.UTC)));
    for (second = 0; second <= seconds; second++) {
      display.reading("jobs\u001b.csv", second * 1000, second / (double) seconds);
    }
    display.storing();
    display.ended();
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void aLogGetsALineNowAndThen() {
    importFor(40, false);
    assertThat(err.toString().lines())
        .containsExactly(
            "jobs .csv: 15,000 rows read, 37%",
            "jobs .csv: 30,000 rows read, 75%", "jobs .csv: storing 40,000 rows");
  }

  @Test
  void aShortImportSaysNothing() {
    importFor(14, false);
    importFor(0, true);
    assertThat(err.toString()).isEmpty();
  }

  @Test
  void aTerminalGetsOneLineThatIsClearedAtTheEnd() {
    importFor(40, true);
    assertThat(err.toString())
        .doesNotContain("\n")
        .containsPattern("\rjobs \\.csv 100% \\[=+] storing 40,000 rows")
        .endsWith("\r" + " ".repeat(79) + "\r");
  }
}
