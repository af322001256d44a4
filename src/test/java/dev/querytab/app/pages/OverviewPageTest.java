package dev.querytab.app.pages;

import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static dev.querytab.analysis.usage.Exports.every;
import static dev.querytab.analysis.usage.Exports.stated;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.querytab.CliTestBase;
import dev.querytab.Fixtures.Export;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class OverviewPageTest extends CliTestBase {
  private static final String SIX_DAYS = "from=2026-06-28&to=2026-07-03";
  private static final Clock JULY_4 =
      Clock.fixed(Instant.parse("2026-07-04T12:00:00Z"), ZoneOffset.UTC);

  private OverviewPage.OverviewView overview(String config, String query) {
    return TestPages.open(cli, config, JULY_4, OverviewPage::of, query);
  }

  /** $6.25 a day, for the team growth until 1 July and then for none. */
  private void sixDays() {
    List<Export> jobs =
        every(Duration.ofDays(1), "shop", "2026-06-28T19:00:00Z", "2026-07-04T00:00:00Z");
    jobs.subList(0, 4).forEach(job -> job.labels("team=growth"));
    cli.load(stated(jobs, "2026-06-28T07:00:00Z", "2026-07-04T07:00:00Z"));
  }

  @Test
  void theTotalIsComputeAndEachMonthsShareOfStorage() {
    sixDays();
    assertThat(overview("", SIX_DAYS).stats().get(0).detail())
        .isEqualTo("$37.50 compute; storage unknown");

    // 46,500 GiB × $0.02 = $930 a month: 3 days at $31 in June, and 3 at $30 in July.
    cli.load(storage("sales", "LOGICAL", 46_500, 1).with("exported_at", "2026-06-28 12:00:00 UTC"));
    Page page = overview("", SIX_DAYS);
    assertThat(page.headline()).isEqualTo("BigQuery cost ≈\u00a0$221 in 6 days.");
    assertThat(page.stats().get(0).exact()).isEqualTo("$220.50");
    assertThat(page.stats().get(0).detail()).isEqualTo("$37.50 compute + $183 storage");

    assertThat(overview("", SIX_DAYS + "&team=growth").stats().get(0).detail())
        .isEqualTo("$25.00 compute; storage left out");
    // May has no data of any kind, so it gets no estimate of storage either: $930 + 3 × $30.
    Page longer = overview("", "from=2026-05-30&to=2026-07-03");
    assertThat(longer.headline()).startsWith("BigQuery cost at least");
    assertThat(longer.stats().get(0).detail())
        .contains("+ $1,020 storage", "2 days of storage unknown");
  }

  @Test
  void attentionNamesBudgetsAndUnownedSpendThatTheFilterHas() {
    sixDays();
    String config = "budgets: [{name: Everything, amount: 10}]";
    // July's second job passes $10. Two jobs of six have no team.
    assertThat(overview(config, SIX_DAYS).attention().items())
        .extracting(Attention.Item::title, Attention.Item::detail)
        .containsExactly(
            tuple("1 budget used up", "“Everything” ran out on 2 Jul 2026"),
            tuple("$12.50 has no team", "33% of compute, led by ada@example.com"));

    Attention ofGrowth = overview(config, SIX_DAYS + "&team=growth").attention();
    assertThat(ofGrowth.items()).isEmpty();
    assertThat(ofGrowth.allClear()).startsWith("No budget is set for this spend.");
  }

  @Test
  void findingsOfOneRuleAreOneRowAndAFilterGetsNoSum() {
    sixDays();
    for (String day : List.of("2026-06-20", "2026-07-03")) {
      cli.load(
          storage("sales", "LOGICAL", 1000, 100).with("exported_at", day + " 12:00:00 UTC"),
          storage("logs", "LOGICAL", 2000, 200).with("exported_at", day + " 12:00:00 UTC"));
    }
    cli.json("findings");

    // Physical billing saves 1,000 GiB × $0.02 − 100 GiB × $0.04 = $16, and twice that.
    FindingList.Row row = overview("", SIX_DAYS).findings().rows().get(0);
    assertThat(row.amount()).endsWith("$48.00");
    assertThat(row.parts())
        .extracting(FindingList.Row::amount)
        .containsExactly("≈\u00a0$32.00", "≈\u00a0$16.00");
    assertThat(overview("", SIX_DAYS + "&project=shop").potential()).doesNotContain("$");
  }
}
