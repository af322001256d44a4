package dev.querytab.analysis.showback;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import dev.querytab.analysis.jobs.JobPages;
import dev.querytab.app.pages.OverviewPage;
import dev.querytab.app.pages.Page;
import dev.querytab.app.pages.PageRequest;
import dev.querytab.app.pages.PageUrl;
import dev.querytab.app.pages.Panel;
import dev.querytab.app.pages.ShowbackPage;
import dev.querytab.model.filter.Dimension;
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

  private Panel panel(Function<PageRequest, Page> page, String id) {
    return JobPages.open(cli, "zone: UTC", page, "utm_source=mail").panels().stream()
        .filter(panel -> panel.id.equals(id))
        .findFirst()
        .orElseThrow();
  }

  private String fileName(Function<PageRequest, Page> page, String id) {
    return JobPages.open(
            cli,
            "zone: UTC",
            request -> Page.message(page.apply(request).fileName(id, request), ""),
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
    assertThat(PageUrl.parse("/", address, ZoneOffset.UTC).filterRequest().conditions()).hasSize(1);
  }
}
