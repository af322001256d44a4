package dev.querytab.analysis.spend;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import dev.querytab.app.pages.TestPages;
import org.junit.jupiter.api.Test;

class CaveatTest extends CliTestBase {
  private static final long SLOT_HOUR = 3_600_000;

  private String onPages() {
    return TestPages.open(
        cli, "zone: UTC", request -> String.join(" ", SpendNotes.of(request.spend())), "");
  }

  @Test
  void anEstimateReachesPagesOnlyFromOnePercentAndJsonAlways() {
    // A slot hour at $0.06, of $6.31: 0.95%.
    cli.load(job("a"), job("b").reserved("ENTERPRISE", SLOT_HOUR));
    assertThat(onPages()).doesNotContain("estimate");
    assertThat(notes(cli.json("spend"))).contains("$0.06 is an estimate");

    // $0.12 of $6.37: 1.9%.
    cli.load(job("c").reserved("ENTERPRISE", SLOT_HOUR));
    assertThat(onPages()).contains("$0.12 is a low estimate");
  }

  @Test
  void aJobOfUnknownCostIsAlwaysNamed() {
    cli.load(job("a"), job("b").billed(null));
    assertThat(onPages()).contains("Excludes 1 job of unknown cost.");
  }
}
