package dev.querytab.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import dev.querytab.catalog.DatasetOptions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StagingNeverExpiresTest extends RuleTestBase {
  @BeforeEach
  void plant() {
    idle("staging.one", 300);
    idle("staging.two", 100);
    idle("backstage.one", 300);
    company.catalog.datasets().put("shop.staging", DatasetOptions.NONE);
  }

  @Test
  void oldTablesGetAnExpirationOfTheirOwn() {
    Finding finding = only();
    assertMoney(finding.saving(), "4");
    assertThat(finding.statement())
        .contains("`shop.staging.one`", "`shop.staging.two`", "default_table_expiration_days");
  }

  @Test
  void noDefaultIsSetOverTablesInLastingUse() {
    company.every(
        DAY, job("q").with("referenced_tables", List.of(Fixtures.table("staging", "two"))));
    Finding finding = only();
    assertMoney(finding.saving(), "3");
    assertThat(finding.statement()).doesNotContain("staging.two", "default_table_expiration_days");
  }
}
