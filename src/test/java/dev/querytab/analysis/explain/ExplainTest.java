package dev.querytab.analysis.explain;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two weeks: 1 to 7 July against 8 to 14 July. One TiB is $6.25. */
class ExplainTest extends CliTestBase {
  private final List<Fixtures.Export> jobs = new ArrayList<>();

  private void daily(
      String table, int firstDay, int lastDay, int runs, UnaryOperator<Fixtures.Export> change) {
    for (int day = firstDay; day <= lastDay; day++) {
      for (int run = 0; run < runs; run++) {
        jobs.add(
            change.apply(
                job("j" + jobs.size())
                    .sql("SELECT * FROM sales." + table)
                    .at("2026-07-%02dT18:00:00Z".formatted(day))));
      }
    }
  }

  private JsonNode explain(String exportedAt, String... options) {
    jobs.forEach(
        job ->
            job.with("exported_from", exportedAt == null ? null : "2026-07-01 07:00:00")
                .with("exported_at", exportedAt));
    cli.load(jobs.toArray());
    return cli.json(
        Stream.concat(
                Stream.of("explain"),
                Stream.of(
                    options.length > 0
                        ? options
                        : new String[] {"--from", "2026-07-08", "--to", "2026-07-14"}))
            .toArray(String[]::new));
  }

  private JsonNode explain() {
    return explain("2026-07-15 07:00:00");
  }

  private static List<String> rows(JsonNode explanation) {
    return Lists.newArrayList(explanation.get("rows")).stream()
        .map(
            row ->
                row.get("cause").asText()
                    + " "
                    + row.get("delta").asText()
                    + " "
                    + row.get("first_day").asText())
        .toList();
  }

  @Test
  void eachCauseIsToldApartWithItsFirstDay() {
    daily("steady", 1, 14, 1, job -> job);
    daily("new", 10, 14, 4, job -> job.by("bot@x"));
    daily("stopped", 1, 3, 1, job -> job);
    daily("oftener", 1, 14, 1, job -> job);
    daily("oftener", 11, 14, 3, job -> job);
    daily("heavier", 1, 12, 1, job -> job);
    daily("heavier", 13, 14, 1, job -> job.billed(5 * TIB));
    daily("uncached", 1, 14, 1, job -> job);
    daily("uncached", 1, 8, 1, Fixtures.Export::hit);
    daily("uncached", 9, 14, 1, job -> job);
    daily("none", 9, 9, 1, job -> job.without("query"));
    JsonNode explanation = explain();
    // 20, 12, 8, 6, -3 and 1 TiB.
    assertThat(rows(explanation))
        .containsExactly(
            "new_query 125 2026-07-10",
            "more_runs 75 2026-07-11",
            "heavier_runs 50 2026-07-13",
            "lost_cache_hits 37.5 2026-07-09",
            "stopped_query -18.75 2026-07-04",
            "other 6.25 null");
    assertThat(explanation.get("delta").asText()).isEqualTo("275");
    assertThat(explanation.at("/rows/0/sentence").asText())
        .isEqualTo(
            "SELECT * FROM sales.new is new: bot@x has run it 20 times since 10 Jul 2026, at $6.25 a run. That is about $750 a month.");
  }

  @Test
  void severalCausesInOneQueryAreTakenInTurn() {
    daily("t", 1, 7, 1, job -> job);
    daily("t", 1, 7, 1, Fixtures.Export::hit);
    daily("t", 8, 14, 4, job -> job.billed(3 * TIB));
    // From 7 TiB: twice the runs, 14; no more hits, 28; three times the size, 84.
    assertThat(rows(explain()))
        .containsExactly(
            "heavier_runs 350 2026-07-08",
            "lost_cache_hits 87.5 2026-07-08",
            "more_runs 43.75 2026-07-08");
  }

  @Test
  void aQueryTakenOverByAnotherAccountIsNeitherNewNorStopped() {
    daily("t", 1, 7, 1, job -> job);
    daily("t", 8, 14, 2, job -> job.by("bot@x"));
    assertThat(rows(explain()))
        .containsExactly("more_runs 87.5 2026-07-08", "fewer_runs -43.75 2026-07-08");
  }

  @Test
  void failuresAndHiddenCostsAreNotTakenForLighterOrStoppedRuns() {
    daily("flaky", 1, 14, 1, job -> job);
    daily("flaky", 8, 14, 3, job -> job.failed("invalidQuery"));
    daily("secured", 1, 7, 1, job -> job);
    daily("secured", 8, 14, 1, job -> job.billed(null));
    JsonNode explanation = explain();
    assertThat(rows(explanation)).containsExactly("other -43.75 null");
    assertThat(notes(explanation)).contains("exclude 7 jobs of unknown cost");
  }

  @Test
  void aWeeklyQueryThatFellTwiceInAPeriodGetsNoFirstDay() {
    Stream.of(1, 4, 7, 10, 13).forEach(day -> daily("t", day, day, 1, job -> job));
    assertThat(rows(explain())).containsExactly("fewer_runs -6.25 null");
  }

  @Test
  void daysNotYetCollectedAreAGapNotAFall() {
    daily("t", 1, 11, 1, job -> job);
    JsonNode explanation = explain("2026-07-12 15:07:00");
    assertThat(rows(explanation)).containsExactly("other -18.75 null");
    assertThat(explanation.get("like_for_like_delta").asText()).isEqualTo("0");
    assertThat(cli.run("explain", "--from", "2026-07-08", "--to", "2026-07-14").out())
        .startsWith("Spend did not change, like for like,");
  }

  @Test
  void aBusyExportThatEndsAtNoonIsComparedUpToNoon() {
    for (int hour = 0; hour < 13 * 24 + 12; hour++) {
      jobs.add(
          job("h" + hour)
              .at(Instant.parse("2026-07-01T07:30:00Z").plus(Duration.ofHours(hour)).toString()));
    }
    assertThat(rows(explain(null))).containsExactly("other -75 null");
  }

  @Test
  void aBusyExportWithQuietEveningsHasAllOfItsLastDay() {
    daily("t", 1, 7, 10, job -> job);
    daily("t", 8, 14, 11, job -> job);
    assertThat(rows(explain(null))).containsExactly("more_runs 43.75 2026-07-08");
  }

  @Test
  void aFewJobsAreComparedAsTheyStand() {
    daily("t", 6, 6, 1, job -> job);
    daily("t", 9, 9, 1, job -> job.billed(2 * TIB));
    assertThat(rows(explain(null))).containsExactly("heavier_runs 6.25 2026-07-09");
  }

  @Test
  void withNothingBeforeThereIsNoChangeToTell() {
    daily("t", 1, 7, 1, job -> job);
    JsonNode explanation =
        explain("2026-07-15 07:00:00", "--from", "2026-07-01", "--to", "2026-07-07");
    assertThat(explanation.get("delta").isNull()).isTrue();
    assertThat(explanation.get("rows")).isEmpty();
  }

  @Test
  void aDayCanBeSetAgainstTheSameWeekday() {
    daily("t", 6, 6, 2, job -> job);
    daily("t", 12, 12, 1, job -> job);
    daily("t", 13, 13, 2, job -> job);
    assertThat(
            explain("2026-07-15 07:00:00", "--from", "2026-07-13", "--to", "2026-07-13")
                .get("delta")
                .asText())
        .isEqualTo("6.25");
    assertThat(
            cli.json("explain", "--where", "day=2026-07-13", "--against", "week")
                .get("delta")
                .asText())
        .isEqualTo("0");
  }

  static Stream<Object[]> likeJobsReportedDifferently() {
    return Stream.<Object[]>of(
        new Object[] {
          "could be priced",
          (UnaryOperator<Fixtures.Export>)
              job -> job.node().get("job_id").asText().endsWith("0") ? job : job.billed(null)
        },
        new Object[] {
          "a reservation",
          (UnaryOperator<Fixtures.Export>) job -> job.reserved("ENTERPRISE", 3_600_000L)
        },
        new Object[] {
          "hit the cache",
          (UnaryOperator<Fixtures.Export>) job -> job.without("cache_hit").billed(2 * TIB)
        },
        new Object[] {
          "lacks the text", (UnaryOperator<Fixtures.Export>) job -> job.without("query")
        },
        new Object[] {
          "lacks the account", (UnaryOperator<Fixtures.Export>) job -> job.without("user_email")
        });
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("likeJobsReportedDifferently")
  void aChangeInWhatIsKnownIsNoCause(String reason, UnaryOperator<Fixtures.Export> earlier) {
    daily("t", 1, 7, 3, earlier);
    daily("t", 8, 14, 3, job -> job);
    JsonNode rows = explain().get("rows");
    assertThat(rows.findValuesAsText("cause")).containsOnly("other");
    assertThat(rows.findValuesAsText("sentence")).anyMatch(sentence -> sentence.contains(reason));
  }

  @Test
  void costsGoingHiddenAreNotAFall() {
    daily("t", 1, 8, 3, job -> job);
    daily("t", 9, 14, 3, job -> job.billed(null));
    explain();
    assertThat(cli.run("explain", "--from", "2026-07-08").out())
        .startsWith("Whether spend changed is unknown: 85.7% of its jobs");
  }

  @Test
  void aStrayJobOfAnotherProjectLeavesTheRestComparable() {
    cli.load(job("stray").with("project_id", "other").hit());
    daily("t", 8, 14, 1, job -> job);
    assertThat(rows(explain())).containsExactly("new_query 43.75 2026-07-08");
  }

  @Test
  void aProjectWithAShorterHistoryIsNamed() {
    cli.load(
        job("late")
            .with("project_id", "other")
            .with("exported_from", "2026-07-10 07:00:00")
            .with("exported_at", "2026-07-15 07:00:00"));
    daily("t", 1, 14, 1, job -> job);
    assertThat(notes(explain())).contains("other in US");
    assertThat(
            cli.run("explain", "--where", "day=2026-07-09", "--where", "day=2026-07-12").status())
        .isEqualTo(2);
  }
}
