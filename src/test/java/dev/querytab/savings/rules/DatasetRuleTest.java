package dev.querytab.savings.rules;

import static dev.querytab.pricing.Pricing.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.model.facts.StoredBytes;
import dev.querytab.savings.tracking.SavingsReport;
import java.util.List;
import org.junit.jupiter.api.Test;

class DatasetRuleTest extends RuleTestBase {
  @Test
  void tablesThatShareAClaimAreCountedOnce() {
    // Each costs $8, and $4 under physical billing.
    StoredBytes busy = new StoredBytes(400 * GIB, 0L, 100 * GIB, 0L, 0L, 0L);
    for (int table = 0; table < 5000; table++) {
      company.table("busy" + table, busy, "BASE TABLE", 400, 0);
    }
    // Each costs $2, and $1 under physical billing, so these are not among the costliest.
    StoredBytes idle = new StoredBytes(0L, 200 * GIB, 0L, 50 * GIB, 0L, 0L);
    for (int table = 0; table < 600; table++) {
      company.table("idle" + table, idle, "BASE TABLE", 400, 0);
    }
    RuleResult unused = check("unused-table");
    assertThat(unused.findings()).hasSize(500);
    assertThat(unused.leftOut()).isEqualTo(100);
    // The switch saves 5,000 x $4 + 600 x $1, and each of the 500 drops another $1.
    SavingsReport savings = company.savings();
    assertMoney(savings.total(savings.openFindings(List.of())), "21100");
  }
}
