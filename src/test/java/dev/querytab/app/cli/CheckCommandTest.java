package dev.querytab.app.cli;

import static dev.querytab.Fixtures.MIB;
import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static dev.querytab.ingest.collect.ViewRows.column;
import static dev.querytab.ingest.collect.ViewRows.partition;
import static dev.querytab.ingest.collect.ViewRows.partitionColumn;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheckCommandTest extends CliTestBase {
  private static final String SORTED = "SELECT a FROM sales.people ORDER BY a";
  private static final String CLOCKED =
      "SELECT a FROM sales.people WHERE ts > CURRENT_TIMESTAMP() - INTERVAL 1 DAY";

  private JsonNode check(String sql) {
    return cli.json("check", cli.write("q.sql", sql));
  }

  private List<String> rules(String sql) {
    return check(sql).get("rows").findValuesAsText("rule");
  }

  private static Fixtures.Export sized(String table, long bytes) {
    return storage("sales", "LOGICAL", 1, 1)
        .with("table_name", table)
        .with("active_logical_bytes", bytes);
  }

  /** Four runs a day for two weeks, each of a TiB. */
  private void ran(String sql, UnaryOperator<Fixtures.Export> how) {
    Instant first = Instant.parse("2026-07-01T18:00:00Z");
    cli.run(
        "import",
        cli.ndjson(
            IntStream.range(0, 56)
                .mapToObj(
                    run ->
                        how.apply(
                            job(sql.hashCode() + "-" + run)
                                .sql(sql)
                                .at(first.plus(Duration.ofHours(6L * run)).toString())))
                .toArray()));
  }

  @Test
  void minorRemarksAreCountedAndListedOnlyWhenAskedFor() {
    JsonNode answer = check(SORTED);
    assertThat(answer.get("rows")).isEmpty();
    assertThat(count(answer, "minor_left_out")).isEqualTo(1);
    assertThat(notes(answer)).contains("1 minor remark (order-by-without-limit)", "--all");
    JsonNode row = cli.json("check", "q.sql", "--all").at("/rows/0");
    assertThat(row.get("rule").asText()).isEqualTo("order-by-without-limit");
    assertThat(row.get("minor").booleanValue()).isTrue();
    assertThat(
            Stream.of("any", "slots", "order-by-without-limit")
                .map(gate -> cli.run("check", "q.sql", "--fail-on", gate).status()))
        .containsExactly(0, 1, 1);
  }

  @Test
  void aTablesSizeOutweighsItsName() {
    assertThat(rules("SELECT * FROM sales.events LIMIT 5")).containsExactly("limit-saves-nothing");
    assertThat(rules("SELECT * FROM sales.people")).isEmpty();
    cli.run(
        "import",
        cli.ndjson(sized("events", 5 * MIB), sized("people", TIB), sized("day_20260101", MIB)));
    assertThat(rules("SELECT * FROM sales.events LIMIT 5")).isEmpty();
    assertThat(rules("SELECT a FROM `shop.sales.day_*`")).isEmpty();
    assertThat(rules("SELECT * FROM sales.people")).containsExactly("select-star");
    assertThat(rules("SELECT a FROM sales.events WHERE a = NULL")).containsExactly("equals-null");
  }

  @Test
  void aPossibleViewBodyIsAFindingOnceItsTableHasASize() {
    String star = "SELECT * FROM sales.events";
    String history = "SELECT a FROM `shop.sales.day_*`";
    assertThat(rules(star)).isEmpty();
    assertThat(rules(history)).isEmpty();
    cli.run("import", cli.ndjson(sized("events", 2048 * MIB), sized("day_20260101", 2048 * MIB)));
    assertThat(rules(star)).containsExactly("select-star");
    assertThat(rules(history)).containsExactly("wildcard-without-suffix");
  }

  @Test
  void aQuerysHistoryOutweighsItsText() {
    String star = "SELECT * FROM sales.people WHERE day = @day";
    String copy = "SELECT * FROM sales.staff WHERE day = @day";
    ran(star, run -> run);
    ran(copy, run -> run.writes("copy"));
    ran(SORTED, run -> run);
    assertThat(rules(star)).containsExactly("select-star");
    assertThat(rules(copy)).isEmpty();
    // On demand, slot time is free.
    assertThat(rules(SORTED)).isEmpty();
  }

  @Test
  void theClockIsMentionedAndIsAFindingOnceTheQueryRepeats() {
    assertThat(rules(CLOCKED)).isEmpty();
    assertThat(notes(check(CLOCKED)))
        .contains("CURRENT_TIMESTAMP() keeps the result out of the cache");
    ran(CLOCKED, run -> run);
    assertThat(rules(CLOCKED)).containsExactly("cache-defeated");
  }

  @Test
  void layoutsServeWildcardsAndTheOldestPartitionBoundsHistory() {
    String audit = "SELECT a FROM `shop.sales.audit_*` WHERE DATE(ts) = '2026-12-01'";
    assertThat(rules(audit)).containsExactly("wildcard-without-suffix");
    cli.run(
        "import",
        cli.ndjson(
            partitionColumn("audit_eu", 1, "ts", "TIMESTAMP"),
            partitionColumn("audit_us", 1, "ts", "TIMESTAMP"),
            partitionColumn("ev", 1, "day", "DATE"),
            column("ev", 2, "a", "INT64")),
        cli.ndjson(
            partition("ev", "20240310", TIB, "ACTIVE"),
            partition("ev", "20260701", TIB, "ACTIVE")));
    assertThat(rules(audit)).isEmpty();
    assertThat(rules("SELECT a FROM sales.ev WHERE day >= '2024-01-01'"))
        .containsExactly("defeated-partition-filter");
    assertThat(rules("SELECT a FROM sales.ev WHERE day >= '2024-04-01'")).isEmpty();
    assertThat(
            check("SELECT a FROM sales.ev JOIN sales.other USING (a)").get("tables_without_layout"))
        .map(JsonNode::asText)
        .containsExactly("sales.other");
  }

  @Test
  void aLogBucketIsPartitionedThoughItIsAView() {
    String errors = "SELECT log_name FROM `p-1.global.bucket._AllLogs` WHERE severity = 'ERROR'";
    assertThat(rules(errors)).containsExactly("missing-partition-filter");
    assertThat(rules(errors + " AND timestamp > @since")).isEmpty();
  }

  @Test
  void aFileThatCannotBeCheckedIsARowAmongTheOthers() throws IOException {
    String good = cli.write("good.sql", "SELECT a FROM t WHERE a = NULL");
    Files.write(home.resolve("latin.sql"), new byte[] {(byte) 0xe9});
    String empty = cli.write("empty.sql", "");
    assertThat(cli.json("check", good, empty, "latin.sql").get("rows").findValuesAsText("rule"))
        .containsExactly("equals-null", "could-not-check", "could-not-check");
    assertThat(cli.run("check", good, "missing.sql").status()).isEqualTo(2);
  }

  @Test
  void invalidQuotingFailsTheGate() {
    String curly = cli.write("curly.sql", "SELECT id FROM shop.orders WHERE name = ‘ada’");
    String doubled = cli.write("doubled.sql", "SELECT id FROM shop.orders WHERE name = 'it''s'");
    assertThat(cli.json("check", curly, doubled).get("rows").findValuesAsText("rule"))
        .containsExactly("could-not-check", "could-not-check");
    assertThat(cli.run("check", curly, doubled, "--offline", "--fail-on", "any").status())
        .isEqualTo(1);
  }
}
