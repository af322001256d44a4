package dev.querytab.app.cli;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.CliTestBase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkloadNamingCommandTest extends CliTestBase {
  private static final String ORDERS = "dbt: model.shop.orders";
  private static final String MANIFEST =
      Path.of("src/test/resources/names/manifest.json").toAbsolutePath().toString();

  @BeforeEach
  void load() {
    cli.load(job("a").sql("/* {\"app\": \"dbt\", \"node_id\": \"model.shop.orders\"} */ SELECT 1"));
  }

  private String nameAndOwner() {
    JsonNode row = cli.json("workloads").at("/rows/0");
    return row.get("name").asText() + ", " + row.get("owner").asText();
  }

  @Test
  void whatIsTypedOutlastsAnImportAndARestoreUntilItIsReset() {
    assertThat(cli.run("workloads", "rename", ORDERS, " All\norders ").out())
        .isEqualToIgnoringNewLines(ORDERS + " is shown as All orders.");
    cli.run("workloads", "set-owner", ORDERS, "Sales ops");
    cli.run("import", MANIFEST);
    cli.run("backup", "--out", "kept.duckdb");

    cli.run("workloads", "set-owner", ORDERS, "--reset");
    assertThat(nameAndOwner()).isEqualTo("All orders, Finance data");
    assertThat(cli.json("spend", "--by", "origin").at("/rows/0/name").asText())
        .isEqualTo("All orders");
    assertThat(cli.run("workloads", "rename", ORDERS, "--reset").out())
        .contains("is shown as orders.");

    cli.run("restore", "kept.duckdb", "--replace");
    assertThat(nameAndOwner()).isEqualTo("All orders, Sales ops");
  }

  @Test
  void aSlipChangesNothing() {
    Map.of(
            List.of("order", "New"), "Keys like it: \"" + ORDERS + "\"",
            List.of(ORDERS), "Give either NAME or --reset",
            List.of(ORDERS, "x".repeat(201)), "The name has 201 characters")
        .forEach(
            (arguments, message) -> {
              Cli.Result result =
                  cli.run(
                      Stream.concat(Stream.of("workloads", "rename"), arguments.stream())
                          .toArray(String[]::new));
              assertThat(result.status()).isEqualTo(2);
              assertThat(result.err()).contains(message);
            });

    assertThat(nameAndOwner()).isEqualTo("orders, ada@example.com");
  }

  @Test
  void aShownNameStandsForTheKeyUnlessTwoHaveIt() {
    cli.load(job("b").by("bo@example.com").sql("SELECT 2"));
    assertThat(cli.run("workloads", "set-owner", "Orders", "Sales").out())
        .contains(ORDERS + " is owned by Sales.");
    assertThat(cli.run("workloads", "rename", "One-off queries of bo@example.com", "orders").out())
        .contains("one-off: bo@example.com is shown as orders.");

    Cli.Result both = cli.run("workloads", "rename", "orders", "New");
    assertThat(both.status()).isEqualTo(2);
    assertThat(both.err()).contains("Several workloads", ORDERS, "one-off: bo@example.com");
  }
}
