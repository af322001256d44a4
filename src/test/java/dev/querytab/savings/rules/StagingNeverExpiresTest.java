package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import dev.querytab.model.catalog.DatasetOptions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StagingNeverExpiresTest extends RuleTestBase {
  @BeforeEach
  void plant() {
    idle("scratch.one", 300);
    idle("scratch.two", 100);
    idle("contemporary.one", 300);
    company.catalog.datasets().put("shop.scratch", DatasetOptions.NONE);
  }

  @Test
  void oldTablesGetAnExpirationOfTheirOwn() {
    Finding finding = only();
    assertMoney(finding.saving(), "4");
    assertThat(finding.statement())
        .contains("`shop.scratch.one`", "`shop.scratch.two`", "default_table_expiration_days");
  }

  @Test
  void noDefaultIsSetOverTablesInLastingUse() {
    company.every(
        DAY, job("q").with("referenced_tables", List.of(Fixtures.table("scratch", "two"))));
    Finding finding = only();
    assertMoney(finding.saving(), "3");
    assertThat(finding.statement()).doesNotContain("scratch.two", "default_table_expiration_days");
  }

  @Test
  void aStagingDatasetMayHoldPermanentViewsSoGetsNoDefault() {
    idle("staging.orphan", 900);
    company.catalog.datasets().put("shop.staging", DatasetOptions.NONE);
    assertThat(check().findings().get(0).statement())
        .contains("staging.orphan")
        .doesNotContain("default_table_expiration_days");
  }
}
