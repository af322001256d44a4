package dev.querytab.ingest.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.alerting.delivery.AlertDispatcher;
import dev.querytab.alerting.delivery.AlertLog;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CollectionWatchTest extends CollectorTestBase {
  private List<String> collectAndWatchAfter(Duration wait) {
    collectAfter(wait);
    return watch();
  }

  private List<String> watch() {
    try (Store store = Store.open(cli.data())) {
      new AlertDispatcher(
              CostData.of(
                  store,
                  Settings.parse(
                      cli.data(), "config", "budgets: [{name: All, amount: 10}]", Map.of()),
                  Clock.fixed(bigQuery.now, ZoneOffset.UTC)))
          .check();
      return store.read(handle -> AlertLog.since(handle, Instant.EPOCH, 10)).stream()
          .map(AlertLog.Entry::text)
          .toList();
    }
  }

  @Test
  void anHourOfFailureIsToldAndThenOnceADay() {
    assertThat(collectAndWatchAfter(Duration.ZERO)).isEmpty();
    login =
        settings -> {
          throw new IOException("no credentials");
        };
    assertThat(collectAndWatchAfter(Duration.ofMinutes(15))).isEmpty();
    assertThat(collectAndWatchAfter(Duration.ofMinutes(45)))
        .singleElement()
        .asString()
        .contains("No jobs have been collected from", "shop");
    assertThat(collectAndWatchAfter(Duration.ofHours(5))).hasSize(1);
    assertThat(collectAndWatchAfter(Duration.ofHours(20))).hasSize(2);
  }

  @Test
  void checksBetweenTwoCollectionsDoNotTurnTheirJobsIntoHistory() {
    collectAndWatchAfter(Duration.ZERO);
    bigQuery.now = START.plus(Duration.ofHours(12));
    assertThat(watch()).isEmpty();
    bigQuery.warehouse.addJobs(jobAgo("late", Duration.ofHours(10)));
    assertThat(collectAndWatchAfter(Duration.ofMinutes(5)))
        .singleElement()
        .asString()
        .contains("passed 50%");
  }
}
