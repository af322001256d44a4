package dev.querytab.app.web;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import com.google.common.base.Throwables;
import dev.querytab.alerting.delivery.AlertDispatcher;
import dev.querytab.alerting.delivery.Outbox;
import dev.querytab.analysis.capacity.SlotUse;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.storagecost.StorageHistory;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.ingest.collect.Collector;
import dev.querytab.savings.tracking.SavingsReport;
import dev.querytab.savings.tracking.SavingsReviewer;
import dev.querytab.store.DemoMarker;
import dev.querytab.store.StoreFailures;
import dev.querytab.store.maintenance.Retention;
import io.quarkus.runtime.Quarkus;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduler;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The server's background work: collecting, reviewing for savings, raising and delivering alerts,
 * and retention. Each run uses the settings that are in force when it begins.
 */
@Singleton
final class ScheduledJobs {
  /** How often alerts are checked when there is nothing to collect. */
  private static final Duration ALERT_INTERVAL = Duration.ofMinutes(5);

  private final CostData costData;
  private final Collector collector;
  private final SavingsReviewer reviewer;
  private final AlertDispatcher dispatcher;
  private final Outbox outbox;
  private final Scheduler scheduler;
  private final Consumer<String> console;
  private final Set<String> failingJobs = ConcurrentHashMap.newKeySet();
  private volatile Instant lastCollectionDue = Instant.MIN;

  ScheduledJobs(
      CostData costData,
      Collector collector,
      SavingsReviewer reviewer,
      AlertDispatcher dispatcher,
      Outbox outbox,
      Scheduler scheduler,
      @Named(ServerProducers.CONSOLE) Consumer<String> console) {
    this.costData = costData;
    this.collector = collector;
    this.reviewer = reviewer;
    this.dispatcher = dispatcher;
    this.outbox = outbox;
    this.scheduler = scheduler;
    this.console = console;
  }

  /** No job runs before this call, and none ever does on the demo's store. */
  void start() {
    if (scheduler.isStarted() && !costData.store().read(DemoMarker::isOn)) {
      scheduler.resume();
    }
  }

  /**
   * The interval is a setting that can change, so this checks each second whether it has passed.
   * Alerts follow the collection, so that an overdue report has the jobs that it is about.
   */
  @Scheduled(every = "1s", concurrentExecution = SKIP)
  void collectAndRaiseAlerts() {
    boolean collects = !collector.sources().isEmpty();
    Duration interval = collects ? costData.settings().collect().interval() : ALERT_INTERVAL;
    Instant start = costData.clock().instant();
    if (start.isBefore(lastCollectionDue.plus(interval))) {
      return;
    }
    try {
      run(
          "collect",
          () -> {
            if (!collects || collector.collect()) {
              reviewIfChanged();
              dispatcher.check();
            }
            warmUp();
          });
    } finally {
      // Runs that fell due during a long one are skipped, not made up for.
      long skipped = Duration.between(start, costData.clock().instant()).dividedBy(interval);
      lastCollectionDue = start.plus(interval.multipliedBy(skipped));
    }
  }

  /** Picks up imports, new settings, and collections that a command relayed to this server. */
  @Scheduled(every = "2s", concurrentExecution = SKIP)
  void review() {
    if (!costData.store().collecting().isLocked()) {
      run("review", this::reviewIfChanged);
    }
  }

  @Scheduled(every = "6h", concurrentExecution = SKIP)
  void applyRetention() {
    run(
        "retention",
        () ->
            Retention.apply(
                costData.store(),
                costData.settings(),
                costData.read(session -> session.summary().newest()),
                costData.clock()));
  }

  @Scheduled(every = "2s", concurrentExecution = SKIP)
  void deliver() {
    run(
        "deliver",
        () -> {
          try {
            outbox.deliverNext();
          } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
          }
        });
  }

  void reviewAndWarmUp() {
    reviewer.review();
    warmUp();
  }

  private void reviewIfChanged() {
    if (reviewer.review()) {
      warmUp();
    }
  }

  /** Computes the slow memoized results now, so that no request has to wait for them. */
  private void warmUp() {
    costData.read(StorageHistory::of);
    costData.read(session -> new StorageCosts(session).on(session.newestDay()));
    costData.read(SavingsReport::of);
    costData.read(SlotUse::of);
  }

  /**
   * A full disk is reported once, not every two seconds. A fatal error of the store ends the
   * server, for its supervisor to start again.
   */
  private void run(String job, Runnable task) {
    try {
      task.run();
      failingJobs.remove(job);
    } catch (RuntimeException e) {
      if (StoreFailures.isFatal(e)) {
        console.accept(
            "Stopping, since the store must be opened again. "
                + StoreFailures.explain(e).orElse(Throwables.getRootCause(e).toString()));
        Quarkus.asyncExit(1);
      } else {
        String diskProblem = StoreFailures.explain(e).orElseThrow(() -> e);
        if (failingJobs.add(job)) {
          console.accept(diskProblem);
        }
      }
    }
  }
}
