package dev.querytab.savings.rules;

import static dev.querytab.Company.HOUR;
import static dev.querytab.Company.load;
import static dev.querytab.Company.select;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import dev.querytab.config.Settings;
import dev.querytab.model.catalog.StreamedDay;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CacheDefeatedTest extends RuleTestBase {
  private static final Duration QUARTER = Duration.ofMinutes(15);

  private static Fixtures.Export recent(String table, String more) {
    return select("SELECT a FROM sales." + table + " WHERE t > CURRENT_TIMESTAMP() " + more, table)
        .billed(EIGHTH);
  }

  @Test
  void theClockIsNamedAndOnlyRepeatsWithinTheHourAreSaved() {
    Stream.of("orders", "random", "asked", "streamed", "hourly")
        .forEach(table -> company.table(table, 1));
    company
        .every(QUARTER, recent("orders", ""))
        .every(QUARTER, recent("random", "AND RAND() < 0.1"))
        .every(QUARTER, recent("asked", "AND id = ?"))
        .every(QUARTER, recent("streamed", ""))
        .every(QUARTER, recent("busy", ""))
        .every(QUARTER, load("busy"))
        .every(HOUR, recent("hourly", ""));
    company
        .catalog
        .streamed()
        .add(
            new StreamedDay(
                "shop.sales.streamed",
                "us",
                LocalDate.parse("2026-07-29"),
                StreamedDay.Api.INSERT_ALL,
                1,
                1));
    Finding finding = only();
    assertThat(finding.title()).contains("CURRENT_TIMESTAMP()", "sales.orders");
    // Three of four runs in each of 720 hours: 2,160 x $0.78125.
    assertMoney(finding.saving(), "1687.5");
    assertThat(finding.owner()).isEqualTo("ada@example.com");
    assertThat(finding.statement()).endsWith("\nSELECT a FROM sales.orders WHERE t > @this_hour");
  }

  @Test
  void aChangingCommentIsBlamedUnlessTheLiteralsChangeToo() {
    company
        .table("orders", 1)
        .table("other", 1)
        .every(
            HOUR,
            30,
            0,
            run ->
                select("-- Metabase:: userID: " + run + "\nSELECT a FROM sales.orders", "orders")
                    .billed(EIGHTH))
        .every(
            HOUR,
            30,
            0,
            run ->
                select("-- run " + run + "\nSELECT a FROM sales.other WHERE b = " + run, "other")
                    .billed(EIGHTH));
    Finding finding = only();
    assertThat(finding.change()).contains("Metabase");
    // All but one run a day: 690 x $0.78125.
    assertMoney(finding.saving(), "539.0625");
  }

  @Test
  void whereWritesToTheTableAreUnseenThereIsOnlySomethingAtStake() {
    company.every(QUARTER, recent("elsewhere", ""));
    Finding finding = only();
    assertThat(finding.saving()).isNull();
    assertMoney(finding.atStake(), "2250");
  }

  @Test
  void aQueryWhoseLiteralsAreMaskedIsNotOffered() {
    company.every(QUARTER, 5, 0, run -> recent("orders", "AND kind = 'web'"));
    Finding finding = only();
    assertThat(finding.statement()).isNull();
    assertThat(finding.change()).contains("literals are masked");
  }

  @Test
  void keptTextIsRewrittenWithItsLiteralsAndTimeZones() {
    company.settings =
        Settings.parse(
            Path.of("unused"), "config", "zone: UTC\nprivacy: {keep-query-text: true}", Map.of());
    company.every(
        QUARTER,
        5,
        0,
        run ->
            recent(
                "orders",
                "AND d = current_date('Asia/Tokyo') AND CURRENT_TIME > x.current_time AND n = 'CURRENT_DATE()'"));
    assertThat(only().statement())
        .endsWith(
            "t > @this_hour AND d = DATE(@this_hour, 'Asia/Tokyo') AND TIME(@this_hour) > x.current_time AND n = 'CURRENT_DATE()'");
  }
}
