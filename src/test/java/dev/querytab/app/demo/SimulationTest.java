package dev.querytab.app.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.googlesql.lint.SqlReview;
import dev.querytab.model.facts.Job;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private static final ZonedDateTime FRIDAY_EVENING =
      ZonedDateTime.parse("2026-07-10T18:30+05:30[Asia/Kolkata]");
  private static final List<Job> JOBS = today();

  private static List<Job> today() {
    return new Simulation(FRIDAY_EVENING).day(0).stream().map(SimulatedDay.Ran::job).toList();
  }

  @Test
  void theSameMomentGivesTheSameJobsAndNoneThatIsStillToEnd() {
    assertThat(JOBS).hasSizeGreaterThan(1000).isEqualTo(today());
    assertThat(JOBS).extracting(Job::id).doesNotHaveDuplicates();
    assertThat(JOBS).allMatch(job -> job.billedAt().isBefore(FRIDAY_EVENING.toInstant()));
  }

  @Test
  void allTheSqlParsesButForOneLegacyQuery() {
    assertThat(JOBS.stream().map(Job::query).filter(Objects::nonNull).distinct())
        .filteredOn(sql -> SqlReview.of(sql).problem() != null)
        .containsExactly("SELECT store_id, channel, status FROM [acme-raw:shop.orders]");
  }

  @Test
  void everyTableThatDbtReadsInProductionHasAWriter() {
    Set<String> written = JOBS.stream().map(Job::destination).collect(Collectors.toSet());
    assertThat(JOBS)
        .filteredOn(
            job -> job.user().startsWith("dbt-cloud@") || job.project().equals("acme-batch"))
        .flatExtracting(Job::tablesRead)
        .isNotEmpty()
        .allMatch(written::contains);
  }
}
