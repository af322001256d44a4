package dev.querytab.alerting.delivery;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;

import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.savings.tracking.SavingsReviewer;
import dev.querytab.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Each step opens the store anew, so every test is also one of restarts. */
abstract class AlertingTestBase extends CliTestBase {
  Webhook slack;
  Instant now = Instant.parse("2026-07-10T12:00:00Z");
  String config = "";
  private int jobs;

  @BeforeEach
  void startSlack() throws IOException {
    slack = new Webhook();
  }

  @AfterEach
  void stopSlack() {
    slack.close();
  }

  /** At $6.25 a TiB. */
  Fixtures.Export costing(double dollars, Instant end) {
    return job("job" + ++jobs).at(end.toString()).billed((long) Math.ceil(dollars / 6.25 * TIB));
  }

  /** An hour later, a job of this cost has ended and alerts are checked. */
  void spend(double dollars) {
    now = now.plus(Duration.ofHours(1));
    cli.load(costing(dollars, now.minusSeconds(60)));
    check();
  }

  Settings settings() {
    return Settings.parse(
        cli.data(),
        "config",
        config,
        Map.of("QUERYTAB_ALERTS_SLACK_WEBHOOK", slack.url("default")));
  }

  /** Alerts and emails read the last review for savings, and never run one. */
  void review() {
    try (Store store = Store.open(cli.data())) {
      new SavingsReviewer(costDataAt(store, now)).review();
    }
  }

  CostData costDataAt(Store store, Instant time) {
    return CostData.of(store, settings(), Clock.fixed(time, ZoneOffset.UTC));
  }

  void check() {
    try (Store store = Store.open(cli.data())) {
      CostData costData = costDataAt(store, now);
      new AlertDispatcher(costData).check();
      new Outbox(costData).deliverAll();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  void checkAfter(Duration wait) {
    now = now.plus(wait);
    check();
  }

  void checkAt(String time) {
    now = Instant.parse(time);
    check();
  }

  List<String> headlines() {
    return slack.accepted.stream().map(post -> post.message().get("text").asText()).toList();
  }

  List<AlertLog.Delivery> deliveries() {
    try (Store store = Store.open(cli.data())) {
      return store
          .read(
              handle ->
                  AlertLog.deliveries(
                      handle,
                      AlertLog.since(handle, Instant.EPOCH, 100).stream()
                          .map(AlertLog.Entry::id)
                          .toList()))
          .values()
          .stream()
          .flatMap(List::stream)
          .toList();
    }
  }
}
