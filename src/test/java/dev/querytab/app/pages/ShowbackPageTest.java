package dev.querytab.app.pages;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The links and downloads by which a team's spend leaves a page. */
class ShowbackPageTest extends CliTestBase {
  private void threeJobs() {
    cli.load(
        job("a").labels("team=r&d \"west\""),
        job("b").labels("team=risk").with("location", "us-west99"),
        job("c").billed(1L << 30));
  }

  private <P> P open(Function<PageRequest, P> page) {
    return TestPages.open(cli, "zone: UTC", page, "utm_source=mail");
  }

  private String fileName(Function<PageRequest, Page> builder, String id) {
    return TestPages.open(
        cli,
        "zone: UTC",
        request -> {
          Page page = builder.apply(request);
          return Grid.find(page, id).orElseThrow().fileName(page, request);
        },
        "days=7&csv=" + id);
  }

  @Test
  void thePageNamesTheTeamsThatFocusLeavesOut() {
    threeJobs();
    assertThat(open(ShowbackPage::of).leftOutOfFocus())
        .contains("leaves out the unpriced lines of risk.");
  }

  @Test
  void aDownloadIsNamedForItsTeamAndItsTime() {
    threeJobs();
    assertThat(fileName(ShowbackPage::of, "focus")).isEqualTo("querytab-focus-2026-07.csv");
    assertThat(fileName(ShowbackPage::of, "team-1"))
        .isEqualTo("querytab-team-r-d-west-2026-07.csv");
    assertThat(fileName(OverviewPage::of, "why"))
        .isEqualTo("querytab-why-2026-07-04-to-2026-07-10.csv");
  }
}
