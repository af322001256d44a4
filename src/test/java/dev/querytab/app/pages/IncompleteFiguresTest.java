package dev.querytab.app.pages;

import static dev.querytab.Fixtures.job;
import static dev.querytab.analysis.usage.Exports.stated;
import static dev.querytab.app.pages.TestPages.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.alerting.delivery.WeeklyReport;
import dev.querytab.app.cli.Cli;
import dev.querytab.store.EmptyStore;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Growth runs one $6.25 job a day from 1 May to 10 July. Those of 8 to 14 June came without labels,
 * and 11 to 17 May is not collected.
 */
class IncompleteFiguresTest {
  private static final String CONFIG =
      "budgets: [{name: Growth, amount: 160, where: team=growth}, {name: Slip, amount: 1000, where: team=Growth}]";
  private static final String SPELLING = "No job in the store has team=Growth.";
  private static final Clock JULY_11 =
      Clock.fixed(Instant.parse("2026-07-11T12:00:00Z"), ZoneOffset.UTC);
  private static Cli cli;

  @BeforeAll
  static void plant(@TempDir Path home) {
    cli = new Cli(home);
    EmptyStore.copyTo(cli.data());
    collect("05-01", "05-10", true);
    collect("05-18", "06-07", true);
    collect("06-08", "06-14", false);
    collect("06-15", "07-10", true);
  }

  private static void collect(String from, String to, boolean labelled) {
    LocalDate first = LocalDate.parse("2026-" + from);
    LocalDate until = LocalDate.parse("2026-" + to).plusDays(1);
    cli.load(
        stated(
            first
                .datesUntil(until)
                .map(day -> job("j" + day).at(day + "T18:00:00Z"))
                .map(job -> labelled ? job.labels("team=growth") : job.without("labels"))
                .toList(),
            first + "T07:00:00Z",
            until + "T07:00:00Z"));
  }

  private static <P> P open(Function<PageRequest, P> page, String query) {
    return TestPages.open(cli, CONFIG, JULY_11, page, query);
  }

  private static String email(String lastDay) {
    return open(
            request ->
                WeeklyReport.preview(
                    request.session(), request.filter().conditions(), LocalDate.parse(lastDay)),
            "")
        .toString();
  }

  @Test
  void aTeamsMonthIsALowerBoundWhereSomeTeamsAreUnknown() {
    FinancePage.FinanceView june = open(FinancePage::of, "month=2026-06");
    // 23 × 6.25 = 143.75 is known; the true 187.50 is over the budget of 160.
    var growth = june.teams().grid().rows().get(0).get(2);
    assertThat(growth.text()).isEqualTo("$144");
    assertThat(growth.detail()).isEqualTo("at least");
    assertThat(column(june, "team-months", "2026-06_complete"))
        .containsExactly("false", "false", "false", "true");
    assertThat(column(june, "budgets", "standing")).containsOnly("unknown");
  }

  @Test
  void aMonthThatIsOverIsALowerBoundWithUnknownTeamsOrMissingDays() {
    String week = "team=growth&from=2026-06-15&to=2026-06-21";
    assertThat(open(OverviewPage::of, week).stats().get(1).value()).isEqualTo("at least $144");
    assertThat(
            open(
                    request ->
                        WeeklyReport.preview(
                            request.session(),
                            request.filter().conditions(),
                            LocalDate.of(2026, 6, 21)),
                    week)
                .toString())
        .contains("at least $144");
    // 24 × 6.25.
    assertThat(open(OverviewPage::of, "from=2026-05-18&to=2026-05-24").stats().get(1).value())
        .isEqualTo("at least $150");
  }

  @Test
  void searchShowsNoZeroForWhatIsUnknown() {
    Page unlabelled = open(SearchPage::of, "from=2026-06-08&to=2026-06-14&q=growth");
    assertThat(column(unlabelled, "team", "cost")).containsExactly("null");
    assertThat(column(unlabelled, "labels", "cost")).containsExactly("null");
    assertThat(open(SearchPage::of, "from=2026-06-08&to=2026-06-15&q=growth").results())
        .extracting(found -> found.grid().rows().get(0).get(1).detail())
        .containsOnly("at least");
  }

  @Test
  void aBudgetThatMatchesNoJobWarnsEverywhere() {
    BudgetsPage.Card card = open(BudgetsPage::of, "").budgets().get(1);
    assertThat(card.verdict()).isEqualTo("Matches no job");
    assertThat(card.tone()).isEmpty();
    assertThat(open(FinancePage::of, "month=2026-07").budgets().rows().get(1).get(4).text())
        .startsWith(SPELLING);
    assertThat(email("2026-07-05")).contains(SPELLING);
    assertThat(open(Attention::of, "").items())
        .anyMatch(item -> item.detail().startsWith("“Slip”: " + SPELLING));
  }

  @Test
  void theHeadlineCountsTheDaysCompared() {
    // 8 to 14 June have no team, and the fortnight before 8 June is whole.
    assertThat(open(OverviewPage::of, "team=growth&from=2026-06-08&to=2026-06-21").headline())
        .contains("on the 7 of 14 days that can be compared");
  }
}
