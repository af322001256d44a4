package dev.querytab.analysis.resultcache;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheAnalysisTest extends CliTestBase {
  private static final String SQL = "SELECT total FROM sales.orders WHERE id = 1";

  private static Fixtures.Export run(int hour) {
    return job("run" + hour)
        .sql(SQL)
        .at(Instant.parse("2026-07-10T00:00:00Z").plus(Duration.ofHours(hour)).toString());
  }

  private List<String> misses(String... options) {
    JsonNode cache =
        cli.json(Stream.concat(Stream.of("cache"), Stream.of(options)).toArray(String[]::new));
    return Lists.newArrayList(cache.get("misses")).stream()
        .map(row -> row.get("reason").asText() + " " + row.get("jobs") + " " + cost(row))
        .toList();
  }

  @Test
  void theHitRateIsOverSuccessfulSelects() {
    cli.load(
        run(1),
        run(2).hit(),
        run(3).hit(),
        run(4).hit().by("bo@x"),
        run(5).failed("invalidQuery"),
        run(6).with("statement_type", "MERGE"),
        run(7).script());
    JsonNode cache = cli.json("cache");
    assertThat(count(cache, "queries")).isEqualTo(4);
    assertThat(count(cache, "hits")).isEqualTo(3);
    assertThat(cache.get("hit_rate").asText()).isEqualTo("0.75");
    // Three hits, each sparing a 1 TiB run.
    assertThat(cache.get("estimated_saving").asText()).isEqualTo("18.75");
    assertThat(cache.get("users").findValuesAsText("hits")).containsExactly("2", "1");
    assertThat(cache.at("/fingerprints/0/hit_rate").asText()).isEqualTo("0.75");
  }

  @ParameterizedTest
  @CsvSource({"table=shop.sales.orders", "dataset=shop.sales"})
  void aHitBelongsToTheTablesOfItsQuerysMisses(String where) {
    Fixtures.Export other =
        run(5)
            .sql("SELECT 1 FROM hr.staff")
            .with("referenced_tables", List.of(Fixtures.table("hr", "staff")));
    cli.load(
        run(1),
        run(2).hit(),
        run(3).hit(),
        run(4).hit(),
        other,
        run(6).sql("SELECT 1 FROM hr.staff").hit());
    JsonNode cache = cli.json("cache", "--where", where);
    assertThat(count(cache, "queries")).isEqualTo(4);
    assertThat(cache.get("hit_rate").asText()).isEqualTo("0.75");
    assertThat(cache.get("estimated_saving").asText()).isEqualTo("18.75");
  }

  @Test
  void whereHitsHaveNoTextTheRateOfATableOrQueryIsUnknown() {
    cli.load(run(1), run(2).hit().without("query"));
    JsonNode all = cli.json("cache");
    assertThat(all.get("hit_rate").asText()).isEqualTo("0.5");
    assertThat(all.get("fingerprints").findValues("hit_rate")).allMatch(JsonNode::isNull);
    JsonNode table = cli.json("cache", "--where", "table=shop.sales.orders");
    assertThat(table.get("hit_rate").isNull()).isTrue();
    assertThat(table.get("estimated_saving").isNull()).isTrue();
  }

  /** Twelve runs in an hour, of which rounding would spare 11 x $6.25 if nothing else differs. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ts > '2026-07-09 09:%02d:00 UTC'                  | moving_time 11 68.75
          ts > TIMESTAMP_MILLIS(17835876%02d000)            | moving_time 11 68.75
          ts > '2026-07-09 09:%02d:00 UTC' AND id = %<d     |
          ts > '2026-07-09 09:00:00 UTC' AND id = %d        |
          ts > '2026-07-09 09:%02d:00 UTC' AND RAND() < 0.5 |
          """)
  void aTimestampThatMovesIsAReasonIfRoundingItWouldHit(String condition, String reason) {
    cli.load(
        IntStream.range(0, 12)
            .mapToObj(
                run ->
                    job("run" + run)
                        .sql("SELECT total FROM sales.orders WHERE " + condition.formatted(5 * run))
                        .at("2026-07-10T09:%02d:00Z".formatted(5 * run)))
            .toArray());
    assertThat(misses()).isEqualTo(Stream.ofNullable(reason).toList());
  }

  @Test
  void whatCannotBeKnownIsNull() {
    cli.load(run(1).without("cache_hit"));
    assertThat(cli.json("cache").get("hit_rate").isNull()).isTrue();
    cli.load(run(2).hit().sql("SELECT 1"), run(3).without("query"), run(4).without("query"));
    JsonNode cache = cli.json("cache");
    assertThat(cache.get("estimated_saving").isNull()).isTrue();
    assertThat(count(cache, "unchecked_misses")).isEqualTo(2);
    assertThat(cli.run("cache").out()).startsWith("Repeated misses: unknown");
  }

  @Test
  void aCommentThatVariesWastesOnlyTheSecondRun() {
    cli.load(
        run(1).sql("-- Metabase:: userID: 1\n" + SQL),
        run(2).sql("-- Metabase:: userID: 2\n" + SQL));
    assertThat(misses()).containsExactly("comments_or_spacing 1 6.25");
    assertThat(cli.json("cache").get("fingerprints")).hasSize(1);
    assertThat(cli.json("cache").get("hit_rate").asText()).isEqualTo("0");
  }

  @Test
  void otherValuesMakeAnotherQueryAsFarAsTheCacheGoes() {
    cli.load(run(1), run(2).sql(SQL + "0"));
    assertThat(misses()).isEmpty();
    assertThat(count(cli.json("cache"), "first_runs")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT 1 FROM sales.orders WHERE at > CURRENT_TIMESTAMP()     | non_deterministic
          select current_date                                           | non_deterministic
          SELECT rand() FROM `sales.events_*`                           | non_deterministic
          SELECT 1 FROM `sales.events_*`                                | wildcard
          SELECT 1 FROM `region-us`.INFORMATION_SCHEMA.JOBS             | never_cached
          SELECT 1 FROM sales.orders TABLESAMPLE SYSTEM (1 PERCENT)     | never_cached
          SELECT 'CURRENT_DATE()', o.current_date, udf.rand() /* RAND() */ FROM sales.orders o | unknown
          SELECT a * b, COUNT(*), rand FROM sales.orders                | unknown
          """)
  void theTextCanRuleCachingOut(String sql, String reason) {
    cli.load(run(1).sql(sql), run(2).sql(sql), run(3).sql(sql));
    assertThat(misses()).containsExactly(reason + " 2 12.5");
  }

  @Test
  void onlyADestinationThatTheUserChoseCounts() {
    cli.load(run(1).writes("copy"), run(2).writes("copy"));
    assertThat(misses()).containsExactly("destination_table 1 6.25");
  }

  @Test
  void onlyASuccessfulWriteToItsTableBetweenTheRunsIsAChange() {
    cli.load(
        write(0, "orders"),
        run(1),
        write(2, "refunds"),
        write(3, "orders").failed("invalidQuery"),
        run(4).billed(TIB / 2),
        write(5, "orders$20260710"),
        run(6),
        write(7, "orders"));
    assertThat(misses()).containsExactly("table_changed 1 6.25", "unknown 1 3.125");
  }

  private static Fixtures.Export write(int hour, String table) {
    return run(hour)
        .with("job_type", "LOAD")
        .with("statement_type", null)
        .without("query")
        .writes(table);
  }

  @Test
  void theCacheIsPerUserAndProjectUnlessTheEditionSharesIt() {
    cli.load(run(1), run(2).by("bo@x"), run(3).with("project_id", "other"));
    assertThat(misses()).containsExactly("another_user 2 12.5");
    cli.load(
        run(4).sql("SELECT 2").reserved("ENTERPRISE", 3_600_000L),
        run(5).sql("SELECT 2").by("bo@x").reserved("ENTERPRISE", 3_600_000L));
    assertThat(misses()).contains("unknown 1 0.06");
  }

  @Test
  void aResultExpiresADayAfterItWasMadeHoweverOftenItIsRead() {
    cli.load(run(1), run(23).hit(), run(26));
    assertThat(misses()).containsExactly("expired 1 6.25");
  }

  @Test
  void earlierRunsCountFromOutsideThePeriodAndTheFilter() {
    cli.load(run(6), run(8).by("bo@x"));
    assertThat(misses("--from", "2026-07-10", "--where", "user=bo@x"))
        .containsExactly("another_user 1 6.25");
  }
}
