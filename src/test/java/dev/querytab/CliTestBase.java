package dev.querytab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.app.cli.Cli;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with an empty home directory to run commands in. */
public abstract class CliTestBase {
  protected Path home;

  protected Cli cli;

  @BeforeEach
  protected void openShell(@TempDir Path directory) {
    home = directory;
    cli = new Cli(home);
  }

  protected static String cost(JsonNode row) {
    return row.get("cost").asText();
  }

  protected static long count(JsonNode row, String field) {
    assertThat(row.get(field).isIntegralNumber()).as(field + " of " + row).isTrue();
    return row.get(field).asLong();
  }

  protected static String notes(JsonNode answer) {
    return answer.get("notes").toString();
  }
}
