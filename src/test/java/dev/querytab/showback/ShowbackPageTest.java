package dev.querytab.showback;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import dev.querytab.jobs.Pages;
import dev.querytab.ledger.Dimension;
import dev.querytab.pages.OverviewPage;
import dev.querytab.pages.Page;
import dev.querytab.pages.Panel;
import dev.querytab.pages.Place;
import dev.querytab.pages.ShowbackPage;
import dev.querytab.pages.Visit;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The links and downloads by which a team's spend leaves a page. */
class ShowbackPageTest extends CliTestBase {
  private void threeJobs() {
    cli.load(
        job("a").labels("team=r&d \"west\""),
        job("b").labels("team=risk").with("location", "us-west99"),
        job("c").billed(1L << 30));
  }

  private Panel panel(Function<Visit, Page> page, String id) {
    return Pages.open(cli, "zone: UTC", page, "utm_source=mail").panels().stream()
        .filter(panel -> panel.id.equals(id))
        .findFirst()
        .orElseThrow();
  }

  private String fileName(Function<Visit, Page> page, String id) {
    return Pages.open(
            cli,
            "zone: UTC",
            visit -> Page.message(page.apply(visit).fileName(id, visit), ""),
            "days=7&csv=" + id)
        .title();
  }

  @Test
  void thePageNamesTheTeamsThatFocusLeavesOut() {
    threeJobs();
    assertThat(panel(ShowbackPage::of, "teams").intro)
        .contains("leaves out the unpriced lines of risk.");
  }

  @Test
  void aDownloadIsNamedForItsTeamAndItsTime() {
    threeJobs();
    assertThat(fileName(ShowbackPage::of, "focus")).isEqualTo("querytab-focus-2026-07.csv");
    assertThat(fileName(ShowbackPage::of, "team-1"))
        .isEqualTo("querytab-team-r-d-west-2026-07.csv");
    assertThat(fileName(OverviewPage::of, "who"))
        .isEqualTo("querytab-who-2026-07-04-to-2026-07-10.csv");
  }

  @Test
  void aRowOfUnownedSpendLeadsToThatSpendAlone() {
    threeJobs();
    var account = panel(OverviewPage::of, "unowned").grid.rows().get(0).get(0);
    assertThat(List.of(account.href(), account.open()))
        .allSatisfy(link -> assertThat(link).contains("ada").containsPattern("team=(%28|\\()none"));
  }

  @ParameterizedTest
  @EnumSource(value = Dimension.Kind.class, names = "LABEL", mode = EnumSource.Mode.EXCLUDE)
  void noPageOptionHidesAFilter(Dimension.Kind kind) {
    Map<String, List<String>> address = Map.of(kind.dimension().toString(), List.of("(none)"));
    if (kind == Dimension.Kind.DAY) {
      address = Map.of("day", List.of("2026-07-10"));
    }
    assertThat(Place.parse("/", address, ZoneOffset.UTC).request().conditions()).hasSize(1);
  }
}
