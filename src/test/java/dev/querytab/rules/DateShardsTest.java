package dev.querytab.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.junit.jupiter.api.Test;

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
    Finding finding = only();
    assertThat(finding.title()).startsWith("Merge the 40 shards of sales.clicks_*");
    assertThat(finding.statement()).startsWith("CREATE TABLE `shop.sales.all_clicks` ");
    assertThat(finding.saving()).isNull();
    assertMoney(finding.atStake(), "187.5");
  }
}
