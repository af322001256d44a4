package dev.querytab.analysis.usage;

import static dev.querytab.Fixtures.storage;
import static dev.querytab.analysis.usage.Exports.every;
import static dev.querytab.analysis.usage.Exports.stated;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures.Export;
import dev.querytab.alerting.delivery.Email;
import dev.querytab.alerting.delivery.WeeklyReport;
import dev.querytab.alerting.detect.BudgetStatus;
import dev.querytab.app.pages.BudgetsPage;
import dev.querytab.app.pages.OverviewPage;
import dev.querytab.app.pages.Page;
import dev.querytab.app.pages.PageRequest;
import dev.querytab.app.pages.TestPages;
import dev.querytab.config.EmailSettings;
import dev.querytab.model.filter.Condition;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Projects that start and stop, and pieces that lack a column. A job costs $6.25. */
class UnevenHistoriesTest extends CliTestBase {
  private String config = "{zone: UTC, budgets: [{name: Risk, amount: 400, where: team=risk}]}";

  @BeforeEach
  void configure() {
    cli.config(config);
  }

  private static List<Export> daily(String project, String from, String until) {
    return every(
        Duration.ofDays(1), project, "2026-" + from + "T12:00:00Z", "2026-" + until + "T00:00:00Z");
  }

  /** A job at each noon, in a file that ends as the second day begins. */
  private void load(String project, String from, String until, UnaryOperator<Export> change) {
    cli.load(
        stated(
            daily(project, from, until).stream().map(change).toList(),
            "2026-" + from + "T00:00:00Z",
            "2026-" + until + "T00:00:00Z"));
  }

  private void load(String project, String from, String until) {
    load(project, from, until, job -> job.labels("team=risk"));
  }

  private void labelsEndOn10June() {
    load("shop", "06-01", "06-11");
    load("shop", "06-11", "06-25", job -> job.without("labels"));
  }

  private Page overview(String query) {
    return TestPages.open(cli, config, OverviewPage::of, query);
  }

  private <T> T read(Function<ReadSession, T> reader) {
    List<T> result = new ArrayList<>();
    Function<PageRequest, Page> page =
        request -> {
          result.add(reader.apply(request.session()));
          return null;
        };
    TestPages.open(cli, config, page, "");
    return result.get(0);
  }

  private Email email(String lastDay, String... conditions) {
    EmailSettings.Audience audience =
        new EmailSettings.Audience(
            "", List.of(), List.of(conditions).stream().map(Condition::parse).toList());
    return read(session -> WeeklyReport.of(session, audience, LocalDate.parse(lastDay)));
  }

  private String budget(String today) {
    return read(
        session ->
            BudgetStatus.of(
                    session, session.settings().alerts().budgets().get(0), LocalDate.parse(today))
                .sentence(session.settings().formats()));
  }

  private static String words(Page.Stat stat) {
    return (stat.value() + " | " + stat.detail()).replace('\u00a0', ' ');
  }

  @Test
  void timeWithoutLabelsIsNotCoveredForATeam() {
    labelsEndOn10June();
    JsonNode spend =
        cli.json("spend", "--where", "team=risk", "--from", "2026-06-20", "--to", "2026-06-21");
    assertThat(spend.get("total").get("cost").isNull()).isTrue();
    assertThat(spend.get("partial_days")).hasSize(2);
    assertThat(email("2026-06-21", "team=risk").subject()).contains("cost unknown");

    // 8 to 10 June are compared with 1 to 3 June.
    Page week = overview("team=risk&from=2026-06-08&to=2026-06-14");
    assertThat(week.headline())
        .startsWith("Compute cost at least $18.75 in 7 days, the same as before");
    assertThat(TestPages.column(week, "why", "cause")).isEmpty();
    // Ten days are known, and all thirty are forecast.
    assertThat(words(week.stats().get(1))).startsWith("≈ $188");
    assertThat(budget("2026-06-25"))
        .contains("$62.50 of", "may be more", "14 jobs that may belong to it", "about $188");
  }

  @Test
  void figuresByTeamSayHowMuchIsUnknown() {
    labelsEndOn10June();
    // 14 × $6.25.
    String note = "The team of 14 jobs, costing $87.50, is unknown";
    assertThat(notes(cli.json("spend", "--by", "team"))).contains(note);
    assertThat(overview("").notes()).anyMatch(text -> text.startsWith(note));
    assertThat(cli.run("showback").out()).contains("The team of $87.50 of it is unknown.", note);
    assertThat(cli.run("showback", "--format", "csv").out())
        .containsPattern(",87.5,.*,team_unknown");
  }

  @Test
  void aTeamThatGoesByProjectNeedsNoLabels() {
    labelsEndOn10June();
    cli.config("{zone: UTC, teams: [{team: risk, project: shop}]}");
    JsonNode spend = cli.json("spend", "--by", "team", "--where", "team=risk");
    // 24 × $6.25.
    assertThat(cost(spend.get("total"))).isEqualTo("150");
    assertThat(spend.get("partial_days")).isEmpty();
    assertThat(cost(cli.json("spend", "--where", "team=other").get("total"))).isEqualTo("0");
  }

  @Test
  void aProjectThatStartsIsSetApart() {
    load("shop", "05-20", "06-22");
    load("lab", "06-14", "06-22");
    // 7 × $6.25 in the new project, against the one day that it has of the week before.
    assertThat(cli.run("explain", "--from", "2026-06-15", "--to", "2026-06-21").out())
        .startsWith(
            "Spend did not change, like for like without lab, against 8 to 14 Jun 2026. What cannot be compared adds +$37.50.");
    assertThat(
            cli.run(
                    "explain",
                    "--from",
                    "2026-06-15",
                    "--to",
                    "2026-06-21",
                    "--where",
                    "project=lab")
                .out())
        .startsWith("Whether spend changed is unknown.");
    // 30 days of one project, and the 17 from 14 June of the other.
    assertThat(words(overview("").stats().get(1))).startsWith("≈ $294");
    assertThat(budget("2026-06-22")).contains("about $294");
  }

  @Test
  void aProjectThatStopsHoldsUpNoOther() {
    load("shop", "04-01", "06-22");
    load("lab", "04-01", "05-03", job -> job.labels("team=science"));
    assertThat(overview("days=7").headline())
        .isEqualTo("Compute cost at least $43.75 in 7 days, the same as before without lab.");
    // 30 × $6.25.
    assertThat(words(overview("").stats().get(1)))
        .startsWith("≈ $188")
        .contains("with nothing more for lab");
    assertThat(email("2026-06-21").headline()).startsWith("Compute cost at least $43.75");

    Page science = overview("team=science");
    assertThat(science.headline()).isEqualTo("The cost of compute in 30 days is unknown.");
    assertThat(science.stats().get(0).value()).isEqualTo("unknown");
    assertThat(email("2026-06-21", "team=science").subject()).contains("cost unknown");
  }

  @Test
  void aFinishedMonthIsNotForecast() {
    load("shop", "06-05", "07-03");
    assertThat(words(overview("from=2026-06-01&to=2026-06-30").stats().get(1)))
        .isEqualTo("at least $163 | the month is over; compute only; 4 days without data");
    // 26 × $6.25.
    assertThat(email("2026-06-28").text())
        .contains("$163  All of June, compute, with 4 days missing.", "$163 of $400 used")
        .doesNotContain("Forecast");
  }

  @Test
  void aQueryThatOnlyLostItsTextHasNotStopped() {
    List<Export> others =
        every(Duration.ofHours(1), "lab", "2026-06-01T00:30:00Z", "2026-06-15T00:00:00Z");
    others.forEach(job -> job.by("bob@example.com").sql("SELECT 1 FROM lab.notes"));
    cli.load(stated(others, "2026-06-01T00:00:00Z", "2026-06-15T00:00:00Z"));
    load("shop", "06-01", "06-08");
    load("shop", "06-08", "06-15", job -> job.without("query"));
    // Gone from a whole period, and then from half of one.
    for (String from : List.of("2026-06-08", "2026-06-06")) {
      JsonNode change =
          cli.json("explain", "--from", from, "--to", LocalDate.parse(from).plusDays(3).toString());
      assertThat(change.get("rows").findValuesAsText("cause")).containsExactly("other", "other");
      assertThat(change.toString()).contains("lacks the text");
    }
  }

  @Test
  void aBudgetsDaysToComeAreNotComplete() {
    load("shop", "06-20", "06-28");
    Page page =
        TestPages.open(
            cli,
            config,
            Clock.fixed(Instant.parse("2026-06-28T12:00:00Z"), ZoneOffset.UTC),
            BudgetsPage::of,
            "");
    assertThat(TestPages.column(page, "budget-0", "coverage"))
        .endsWith("complete", "missing", "future", "future");
  }

  @Test
  void aProjectWithoutTableSizesIsNamed() {
    load("shop", "06-01", "06-10");
    load("lab", "06-01", "06-10");
    cli.load(storage("sales", "LOGICAL", 100, 1).with("exported_at", "2026-06-05 12:00:00 UTC"));
    String note = "Excludes any storage in lab:";
    assertThat(overview("").notes()).anyMatch(text -> text.startsWith(note));
    assertThat(notes(cli.json("showback"))).contains(note);
  }
}
