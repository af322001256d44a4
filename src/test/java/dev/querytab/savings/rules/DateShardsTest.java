package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import dev.querytab.model.catalog.TableLayout;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DateShardsTest extends RuleTestBase {
  private void shards(String dataset, String prefix, int count) {
    LocalDate.parse("2026-06-01")
        .datesUntil(LocalDate.parse("2026-06-01").plusDays(count))
        .forEach(
            day ->
                company.table(
                    dataset + "." + prefix + day.format(DateTimeFormatter.BASIC_ISO_DATE), 1));
    company.every(
        DAY,
        job("q")
            .sql("SELECT a FROM `" + dataset + "." + prefix + "*`")
            .with("referenced_tables", List.of(Fixtures.table(dataset, prefix + "*"))));
  }

  @Test
  void aLongSeriesIsRaisedUnlessGoogleWritesIt() {
    shards("sales", "clicks_", 40);
    shards("sales", "few_", 10);
    shards("analytics_123456", "events_", 40);
    company.layout("clicks_20260710", null, "a INT64").defaults(null, null);
    Finding finding = only();
    assertThat(finding.title()).startsWith("Merge the 40 shards of sales.clicks_*");
    assertThat(finding.statement())
        .containsSubsequence("policy_tags", "CREATE TABLE `shop.sales.all_clicks` ", "ASSERT");
    assertThat(finding.saving()).isNull();
    assertMoney(finding.atStake(), "187.5");
  }

  @ParameterizedTest
  @CsvSource({
    ", 30, NONE, Partitions in shop.sales expire after 30 days",
    "60, , NONE, Tables in shop.sales expire after 60 days",
    ", , SOME, have policy tags",
    ", , UNKNOWN, columns.sql"
  })
  void noCopyIsOfferedThatCouldExpireOrBeMasked(
      Double tableDays, Double partitionDays, TableLayout.PolicyTags tags, String reason) {
    shards("sales", "clicks_", 30);
    company.layout("clicks_20260630", null, "a INT64").defaults(tableDays, partitionDays);
    policyTags("clicks_20260630", tags);
    assertWithheld(only(), reason);
  }
}
