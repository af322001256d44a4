package dev.querytab.alerting.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetupTest;
import dev.querytab.model.filter.Condition;
import dev.querytab.store.Store;
import jakarta.mail.MessagingException;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WeeklyEmailTest extends AlertingTestBase {
  private GreenMail smtp;

  @BeforeEach
  void startSmtp() {
    smtp = new GreenMail(ServerSetupTest.SMTP.dynamicPort());
    smtp.setUser("tab@example.com", "tab", "hunter2");
    smtp.start();
    config = "report: {to: boss@example.com}\n" + server("none");
  }

  @AfterEach
  void stopSmtp() {
    smtp.stop();
  }

  private String server(String security) {
    return "smtp: {host: 127.0.0.1, port: "
        + smtp.getSmtp().getPort()
        + ", security: "
        + security
        + ", from: tab@example.com, username: tab, password: hunter2}";
  }

  private List<String> subjects() throws MessagingException {
    List<String> subjects = new ArrayList<>();
    for (MimeMessage message : smtp.getReceivedMessages()) {
      subjects.add(message.getAllRecipients()[0] + " " + message.getSubject());
    }
    return subjects;
  }

  @Test
  void eachTeamGetsItsOwnFigureAndChangeOnMondayAtEight() throws Exception {
    config =
        "report: {to: boss@example.com, teams: [{team: growth, to: growth@example.com}]}\n"
            + server("none");
    List<Object> jobs =
        new ArrayList<>(
            List.of(
                costing(1, Instant.parse("2026-06-20T18:00:00Z")),
                costing(1, Instant.parse("2026-07-13T14:00:00Z"))));
    for (int day = 0; day < 14; day++) {
      Instant noon = Instant.parse("2026-06-29T19:00:00Z").plus(Duration.ofDays(day));
      jobs.add(
          costing(10, noon).sql("SELECT * FROM `<script>alert(1)</script>`").by("<b>@example.com"));
      jobs.add(costing(day < 7 ? 10 : 15, noon).labels("team=growth"));
    }
    cli.load(jobs.toArray());
    check();
    checkAt("2026-07-13T14:59:00Z");
    assertThat(subjects()).isEmpty();
    checkAt("2026-07-13T15:00:00Z");
    checkAfter(Duration.ofHours(1));
    // 7 x 25 against 7 x 20; growth's 7 x 15 against 7 x 10.
    assertThat(subjects())
        .satisfiesExactlyInAnyOrder(
            subject -> assertThat(subject).startsWith("boss@example.com BigQuery: $175, up 25% ("),
            subject ->
                assertThat(subject)
                    .startsWith("growth@example.com BigQuery for growth: $105, up 50% ("));
    for (MimeMessage message : smtp.getReceivedMessages()) {
      Multipart parts = (Multipart) message.getContent();
      assertThat(parts.getBodyPart(0).isMimeType("text/plain")).isTrue();
      String html = (String) parts.getBodyPart(1).getContent();
      assertThat(html)
          .contains("Why it changed", "Top users")
          .doesNotContain("<script", "<b>@", "<img", "<style");
      assertThat(html.contains("&lt;b&gt;@example.com"))
          .isEqualTo(!message.getSubject().contains("growth"));
    }
  }

  @Test
  void causesComeBeforeCaveatsAndNoLabelOfIdsIsRanked() {
    List<Object> jobs = new ArrayList<>();
    for (int day = 0; day < 15; day++) {
      Instant noon = Instant.parse("2026-06-29T19:00:00Z").plus(Duration.ofDays(day));
      jobs.add(costing(day < 7 ? 10 : 30, noon).labels("run=" + new UUID(day, day)));
    }
    jobs.add(costing(1, Instant.parse("2026-07-08T19:00:00Z")).billed(null));
    cli.load(jobs.toArray());
    assertThat(preview("2026-07-13T20:00:00Z").text())
        .containsSubsequence(
            "Why it changed", "About these figures", "Excludes 1 job of unknown cost.")
        .doesNotContain("the label run");
  }

  @Test
  void theSendingTimeFollowsDaylightSaving() throws MessagingException {
    checkAt("2026-10-30T12:00:00Z");
    checkAt("2026-11-02T15:30:00Z");
    assertThat(subjects()).isEmpty();
    checkAt("2026-11-02T16:00:00Z");
    assertThat(subjects()).singleElement().asString().contains("cost unknown").doesNotContain("$0");
  }

  @Test
  void afterThreeWeeksDownOnlyTheLatestGoesOut() throws MessagingException {
    check();
    checkAt("2026-07-29T12:00:00Z");
    checkAfter(Duration.ofHours(1));
    assertThat(subjects()).singleElement().asString().contains("26 Jul");
  }

  @Test
  void withoutAServerOrWithoutTlsItWaitsAndSaysWhy() throws MessagingException {
    String working = config;
    config = "report: {to: boss@example.com}";
    check();
    checkAt("2026-07-13T15:00:00Z");
    assertThat(deliveries().get(0).error()).contains("No mail server is configured");
    config += "\n" + server("starttls");
    checkAfter(Duration.ofHours(1));
    assertThat(deliveries().get(0).error()).contains("STARTTLS").doesNotContain("hunter2");
    assertThat(subjects()).isEmpty();
    config = working;
    checkAfter(Duration.ofHours(1));
    assertThat(subjects()).hasSize(1);
  }

  @Test
  void longNamesKeepItUnderGmailsClipping() throws IOException {
    String name = "&".repeat(900);
    cli.config(
        "budgets: ["
            + IntStream.range(0, 30)
                .mapToObj(each -> "{name: '" + each + "&".repeat(70) + "', amount: 5}")
                .collect(Collectors.joining(","))
            + "]");
    cli.load(
        IntStream.range(0, 400)
            .mapToObj(
                each ->
                    costing(each + 1, now.minus(Duration.ofHours(each)))
                        .by(name + each)
                        .labels(name + "=" + each + name)
                        .sql("SELECT * FROM `" + name + each + "`")
                        .reads(name + each))
            .toArray());
    assertThat(cli.run("report", "--out", "week.html").err())
        .contains("Nothing was sent", "No mail server");
    assertThat(Files.size(home.resolve("week.html"))).isBetween(10_000L, 90_000L);
  }

  private Email preview(String time, String... where) {
    try (Store store = Store.open(cli.data())) {
      return costDataAt(store, Instant.parse(time))
          .read(
              session ->
                  WeeklyReport.preview(
                      session, Stream.of(where).map(Condition::parse).toList(), null));
    }
  }

  /** $10 at noon on each of the days up to the given one of July. */
  private void spendDailyUntil(int lastDay, String... labels) {
    Instant last = Instant.parse("2026-07-01T19:00:00Z").plus(Duration.ofDays(lastDay - 1));
    cli.load(
        IntStream.range(0, 35)
            .mapToObj(
                back ->
                    costing(10, last.minus(Duration.ofDays(back)))
                        .labels(labels)
                        .sql("SELECT * FROM sales.orders"))
            .toArray());
  }

  @Test
  void thePreviewIsTheWeekThatIsSentAndTheHistoryKeepsTheCopy() throws Exception {
    spendDailyUntil(7);
    check();
    checkAt("2026-07-13T15:00:00Z");
    MimeMessage sent = smtp.getReceivedMessages()[0];

    // Only Monday and Tuesday of that week have data.
    assertThat(sent.getSubject()).contains("$20.00", "with gaps", "6 to 12 Jul");
    assertThat(preview("2026-07-13T14:00:00Z").subject()).isEqualTo(sent.getSubject());
    assertThat(preview("2026-07-15T20:00:00Z").subject()).isEqualTo(sent.getSubject());
    try (Store store = Store.open(cli.data())) {
      String id = store.read(handle -> AlertLog.since(handle, Instant.EPOCH, 1)).get(0).id();
      assertThat(store.read(handle -> Outbox.emailOf(handle, id)).orElseThrow())
          .contains("$20.00", "6 to 12 Jul");
    }
  }

  @Test
  void aBudgetCountsTheSendingDayAsTheForecastDoes() {
    config += "\nbudgets: [{name: All, amount: 150}, {name: Weekly, amount: 100, per: week}]";
    spendDailyUntil(12);
    cli.load(costing(50, Instant.parse("2026-07-13T13:00:00Z")));

    // 12 days at $10, and $50 on Monday morning, which is in the next week.
    assertThat(preview("2026-07-13T15:00:00Z").text())
        .contains(
            "All, 1 to 31 Jul 2026: $170 of $150", "Weekly, 6 to 12 Jul 2026: $70.00 of $100");
  }

  @Test
  void aTeamSeesOnlyTheBudgetsAndSavingsThatAreWhollyItsOwn() {
    config =
        """
        budgets:
          - {name: Own, amount: 900, where: team=growth}
          - {name: Joint, amount: 900, where: [team=growth, team=finance]}
          - {name: Shop, amount: 900, where: project=shop}
        """;
    spendDailyUntil(12, "team=growth");
    spendDailyUntil(12, "team=finance", "close=ledger");
    review();
    String monday = "2026-07-13T15:00:00Z";

    // The two teams run one query for $600 a month.
    assertThat(preview(monday).text()).contains("Own,", "Joint,", "Shop,", "$600");
    assertThat(preview(monday, "team=growth").text())
        .contains("Own,", "Others share in this work")
        .doesNotContain("Joint,", "Shop,", "$600", "finance", "close");
    assertThat(preview(monday, "project=shop", "project=ads").text())
        .contains("Shop,")
        .doesNotContain("Own,");
  }
}
