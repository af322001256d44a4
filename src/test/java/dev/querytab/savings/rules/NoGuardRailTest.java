package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.daysAgo;
import static dev.querytab.Company.select;
import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class NoGuardRailTest extends RuleTestBase {
  @Test
  void limitsAreSizedFromUsualDaysAndSayWhatTheyWouldHaveBlocked() {
    company
        .every(DAY, job("a"))
        .every(DAY, job("b").by("bo@example.com").billed(TIB / 2))
        .every(DAY, job("c").with("project_id", "guarded"))
        .every(DAY, job("d").with("project_id", "reserved").reserved("ENTERPRISE", 3_600_000_000L));
    company.add(
        daysAgo(4), job("refused").with("project_id", "guarded").failed("usageQuotaExceeded"));
    company.add(daysAgo(4), select("SELECT * FROM sales.huge", "huge").billed(10 * TIB));
    Finding finding = only();
    // Twice 1.5 TiB a day, twice Ada's 1 TiB, and twice her 1 TiB job.
    assertThat(finding.change())
        .contains(
            "Query usage per day: 3 TiB\nQuery usage per day per user: 2 TiB\n",
            "maximum_bytes_billed to 2199023255552");
    assertThat(finding.arithmetic().get(0)).contains("90th percentile of daily use");
    // That day had 11.5 TiB, 11 of them Ada's.
    assertThat(String.join("\n", finding.evidence()))
        .contains(
            "1 day, blocking 8.5 TiB ($53.13)",
            "1 account-day, blocking 9.0 TiB ($56.25)",
            "refused 1 job, blocking 10.0 TiB ($62.50)");
    assertThat(finding.saving()).isNull();
  }

  private void stoppedByQuota(String project, Map<String, String> error) {
    company.every(DAY, job("a").with("project_id", project));
    company.add(daysAgo(3), job("refused").with("project_id", project).with("error_result", error));
  }

  @Test
  void onlyTheMessageTellsTheUsersQuotaFromGoogles() {
    stoppedByQuota(
        "custom",
        Map.of(
            "reason",
            "quotaExceeded",
            "message",
            "Custom quota exceeded: Your usage exceeded the custom quota for QueryUsagePerDay"));
    stoppedByQuota(
        "googles",
        Map.of(
            "reason",
            "quotaExceeded",
            "message",
            "Quota exceeded: Your table exceeded quota for imports"));
    stoppedByQuota("unclear", Map.of("reason", "quotaExceeded"));
    RuleResult check = check();
    assertThat(check.findings())
        .extracting(finding -> finding.subject().key())
        .containsExactly("googles");
    assertThat(check.gaps()).singleElement().asString().contains("Could not check unclear");
  }
}
