package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.select;
import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import org.junit.jupiter.api.Test;

class HiddenFullScanTest extends RuleTestBase {
  /** A daily query over a partitioned table of 128 GiB. */
  private void daily(String table, String sql, long gib, String... alsoRead) {
    company
        .table(table, 128)
        .layout(table, "day", "day DATE", "severity STRING")
        .every(DAY, select(sql, ObjectArrays.concat(table, alsoRead)).billed(gib * GIB));
  }

  @Test
  void aViewHidesTheScanThatTheBytesShow() {
    daily("logs", "SELECT a FROM sales.all_logs WHERE severity = 'ERROR'", 128);
    daily("pruned", "SELECT a FROM sales.recent_logs WHERE severity = 'ERROR'", 12);
    daily("plain", "SELECT a FROM sales.plain WHERE severity = 'ERROR'", 128);
    Finding finding = only();
    assertThat(finding.title()).endsWith("reads nearly all of sales.logs");
    assertThat(finding.evidence().get(1)).contains("through sales.all_logs");
    // 30 x $0.78125.
    assertMoney(finding.atStake(), "23.4375");
    assertThat(finding.saving()).isNull();
  }

  @Test
  void aFilterThatSpansAllHistoryPrunesNothing() {
    daily("logs", "SELECT a FROM sales.logs WHERE day >= '2015-01-01'", 128);
    daily("short", "SELECT a FROM sales.short WHERE day >= CURRENT_DATE() - 7", 128);
    assertThat(only().title()).endsWith("sales.logs");
  }

  @Test
  void bytesThatAnotherTableMayAccountForDoNotCount() {
    company.table("people", 100);
    daily(
        "logs",
        "SELECT a FROM sales.logs JOIN sales.people USING (id) WHERE day >= @since",
        128,
        "people");
    daily(
        "visits",
        "SELECT a FROM sales.visits JOIN sales.far USING (id) WHERE day >= @since",
        128,
        "far");
    couldNotCheck("the size of some of its tables is unknown");
  }
}
