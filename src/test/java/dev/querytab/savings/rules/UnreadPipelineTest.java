package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.daysAgo;
import static dev.querytab.Company.select;
import static dev.querytab.Company.statement;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.store.coverage.CollectedRange;
import org.junit.jupiter.api.Test;

class UnreadPipelineTest extends RuleTestBase {
  private void build(String table, String from, int days) {
    company.every(
        DAY,
        days,
        0,
        run ->
            statement(
                    "CREATE_TABLE_AS_SELECT",
                    "CREATE OR REPLACE TABLE sales." + table + " AS SELECT a FROM sales." + from,
                    table,
                    from)
                .billed(EIGHTH));
  }

  @Test
  void theChainIsFollowedBackUntilATableHasARealReader() {
    build("shared", "raw", 60);
    build("middle", "shared", 60);
    build("last", "middle", 60);
    company.every(DAY, select("SELECT a FROM sales.shared", "shared"));
    build("monthly", "raw", 60);
    company.add(daysAgo(33), select("SELECT a FROM sales.monthly", "monthly"));
    build("events_all", "raw", 60);
    company.add(daysAgo(3), select("SELECT a FROM `sales.events_*`", "events_*"));
    build("new_one", "raw", 10);
    Finding finding = only();
    assertThat(finding.subject().key()).isEqualTo("shop.sales.last");
    // Two builds a day: 60 x $0.78125.
    assertMoney(finding.saving(), "46.875");
    assertThat(finding.assumptions().get(0))
        .contains("Only the jobs of shop in the 35 days to 30 Jul 2026");
  }

  @Test
  void aJobThatMayHaveReadAnythingStopsTheClaim() {
    build("last", "raw", 60);
    company.add(daysAgo(5), job("blind").without("referenced_tables"));
    couldNotCheck("without the tables that they read");
  }

  @Test
  void oneAccountsJobsAreNotEveryones() {
    build("last", "raw", 60);
    company.reach = CollectedRange.Scope.OWN_JOBS;
    couldNotCheck("only one account's jobs");
  }

  @Test
  void whatAnExtractMayPublishIsOnlyAtStake() {
    build("last", "raw", 60);
    company.add(daysAgo(1), job("out").with("job_type", "EXTRACT").reads());
    assertThat(only().saving()).isNull();
  }
}
