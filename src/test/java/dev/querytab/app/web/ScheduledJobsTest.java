package dev.querytab.app.web;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import dev.querytab.alerting.delivery.AlertDispatcher;
import dev.querytab.alerting.delivery.Outbox;
import dev.querytab.alerting.delivery.Webhook;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.ingest.collect.Collector;
import dev.querytab.ingest.collect.StandIn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.savings.tracking.SavingsReviewer;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Runs the jobs as the scheduler would, under settings that are replaced meanwhile. */
class ScheduledJobsTest extends CliTestBase {
  private volatile Instant now = Instant.now();
  private Store store;
  private SettingsHolder settings;
  private Readiness readiness;
  private ScheduledJobs jobs;

  private void start() {
    InstantSource time = () -> now;
    Clock clock = time.withZone(ZoneOffset.UTC);
    store = Store.open(cli.data());
    settings = new SettingsHolder(parse(""));
    CostData costData = CostData.of(store, settings, clock);
    readiness = new Readiness(costData);
    jobs =
        new ScheduledJobs(
            costData,
            Collector.standard(store, settings, clock, line -> {}),
            new SavingsReviewer(costData),
            new AlertDispatcher(costData),
            new Outbox(costData),
            null,
            readiness,
            line -> {});
  }

  @AfterEach
  void stop() {
    store.close();
  }

  private Settings parse(String config) {
    return Settings.parse(cli.data(), "config.yaml", config, Map.of());
  }

  private Settings collecting(StandIn bigQuery, int minutes) {
    return parse(
        "collect: {projects: [shop], every-minutes: %d, backfill-days: 1, savings-metadata: false, endpoint: '%s'}"
            .formatted(minutes, bigQuery.endpoint()));
  }

  private synchronized void advance(int minutes) {
    now = now.plus(Duration.ofMinutes(minutes));
  }

  private boolean collectsAfter(int minutes, StandIn bigQuery) {
    advance(minutes);
    bigQuery.now = now;
    bigQuery.calls.clear();
    jobs.collectAndRaiseAlerts();
    return !bigQuery.calls.isEmpty();
  }

  @Test
  void collectionFollowsTheProjectsAndTheInterval() throws Exception {
    start();
    try (StandIn bigQuery = new StandIn()) {
      assertThat(collectsAfter(0, bigQuery)).isFalse();

      settings.replace(collecting(bigQuery, 10));
      assertThat(collectsAfter(10, bigQuery)).isTrue();
      assertThat(collectsAfter(9, bigQuery)).isFalse();

      settings.replace(collecting(bigQuery, 30));
      assertThat(collectsAfter(20, bigQuery)).isFalse();
      bigQuery.onQuery = () -> now = bigQuery.now.plus(Duration.ofMinutes(40));
      assertThat(collectsAfter(1, bigQuery)).isTrue();
      bigQuery.onQuery = () -> {};
      // That collection took 40 minutes, so the next is due 60 after it began.
      assertThat(collectsAfter(19, bigQuery)).isFalse();
      assertThat(collectsAfter(1, bigQuery)).isTrue();

      settings.replace(parse(""));
      assertThat(collectsAfter(30, bigQuery)).isFalse();
    }
  }

  @Test
  void alertsFollowTheBudgetsAndTheWebhook() throws Exception {
    now = Instant.parse("2026-07-10T17:00:00Z");
    start();
    try (Webhook slack = new Webhook()) {
      jobs.collectAndRaiseAlerts();
      jobs.deliver();
      settings.replace(
          parse(
              "{budgets: [{name: All, amount: 10}], alerts: {slack-webhook: '%s'}}"
                  .formatted(slack.url("new"))));
      advance(5);
      jobs.collectAndRaiseAlerts();

      now = Instant.parse("2026-07-10T18:01:00Z");
      try (JobBatch batch = new JobBatch(store, new JobEnricher(settings.get()))) {
        batch.add(() -> List.of(JobRows.read(ExportRow.of(job("a").node()))));
        batch.commit(BatchContext.complete("us"), now.minus(Duration.ofHours(1)), now);
      }
      jobs.collectAndRaiseAlerts();
      jobs.deliver();

      assertThat(slack.accepted)
          .singleElement()
          .satisfies(post -> assertThat(post.text()).contains("passed 50%: $6.25 of $10.00"));
    }
  }

  @Test
  void aReviewFollowsTheAlertsAndEachChange() {
    cli.load(job("a"));
    start();
    jobs.reviewAfterAlerts();
    assertThat(readiness.isReviewed()).as("before the first alerts").isFalse();
    jobs.collectAndRaiseAlerts();
    assertThat(readiness.isReviewed()).as("alerts wait for no review").isFalse();
    jobs.reviewAfterAlerts();
    assertThat(readiness.isReviewed()).isTrue();

    try (JobBatch batch = new JobBatch(store, new JobEnricher(settings.get()))) {
      batch.add(() -> List.of(JobRows.read(ExportRow.of(job("b").node()))));
      batch.commit(BatchContext.complete("us"), now.minus(Duration.ofHours(1)), now);
    }
    assertThat(readiness.isReviewed()).as("after new jobs").isFalse();
    jobs.reviewAfterAlerts();
    assertThat(readiness.isReviewed()).isTrue();
    settings.replace(parse("pricing: {discount-percent: 50}"));
    assertThat(readiness.isReviewed()).as("after new prices").isFalse();
  }

  @Test
  void retentionFollowsItsSetting() {
    now = Instant.parse("2026-07-11T00:00:00Z");
    cli.load(job("old").at("2025-10-01T18:00:00Z"), job("new"));
    start();
    // The old job is 282 days older than the newest, and 400 are kept by default.
    jobs.applyRetention();
    assertThat(jobIds()).contains("old", "new");

    settings.replace(parse("retention: {job-days: 200}"));
    jobs.applyRetention();
    assertThat(jobIds()).contains("new").doesNotContain("old");
  }

  private List<String> jobIds() {
    return store.read(
        handle -> handle.createQuery("SELECT job_id FROM jobs").mapTo(String.class).list());
  }
}
