package dev.querytab.app.web;

import com.google.common.base.Throwables;
import dev.querytab.alerting.delivery.AlertDispatcher;
import dev.querytab.alerting.delivery.Outbox;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.store.DemoMarker;
import dev.querytab.store.StoreFailures;
import dev.querytab.store.maintenance.Retention;
import io.quarkus.runtime.Quarkus;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduler;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a server does unasked: collect, review, watch, and deliver. */
record ScheduledJobs(Server server, Scheduler scheduler) {
  private static final Duration DELIVERY_INTERVAL = Duration.ofSeconds(2);
  private static final Duration WATCH_INTERVAL = Duration.ofMinutes(5);

  void schedule() {
    CostData costData = server.costData();
    if (costData.store().read(DemoMarker::isOn)) {
      return;
    }
    boolean collects = !server.collector().sources().isEmpty();
    AlertDispatcher dispatcher = new AlertDispatcher(costData, Clock.systemUTC());
    // The watch follows each collection, so that a report that was missed waits for the jobs it is
    // about.
    every(
        "watch",
        collects ? costData.settings().collect().interval() : WATCH_INTERVAL,
        () -> {
          if (!collects || server.collector().collect()) {
            review();
            dispatcher.check();
          }
          server.warm();
        });
    // For imports, and for collections that a command runs through this server.
    every(
        "review",
        DELIVERY_INTERVAL,
        () -> {
          if (!costData.store().collecting().isLocked()) {
            review();
          }
        });
    every(
        "retain",
        Duration.ofHours(6),
        () ->
            Retention.apply(
                costData.store(),
                costData.settings(),
                costData.read(session -> session.summary().newest())));
    Outbox outbox = new Outbox(costData.store(), costData.settings(), Clock.systemUTC());
    every(
        "deliver",
        DELIVERY_INTERVAL,
        () -> {
          try {
            outbox.deliverNext();
          } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
          }
        });
  }

  private void review() {
    if (server.reviewer().review()) {
      server.warm();
    }
  }

  private void every(String name, Duration interval, Runnable task) {
    AtomicBoolean failing = new AtomicBoolean();
    scheduler
        .newJob(name)
        .setInterval(interval.toString())
        .setConcurrentExecution(Scheduled.ConcurrentExecution.SKIP)
        .setTask(execution -> perform(task, failing))
        .schedule();
  }

  /**
   * A full disk is told once, not every two seconds. A store that is past use ends the server, for
   * its supervisor to start again.
   */
  private void perform(Runnable task, AtomicBoolean failing) {
    try {
      task.run();
      failing.set(false);
    } catch (RuntimeException e) {
      if (StoreFailures.isFatal(e)) {
        server
            .log()
            .accept(
                "Stopping, since the store must be opened again. "
                    + StoreFailures.explain(e).orElse(Throwables.getRootCause(e).toString()));
        Quarkus.asyncExit(1);
      } else {
        String disk = StoreFailures.explain(e).orElseThrow(() -> e);
        if (!failing.getAndSet(true)) {
          server.log().accept(disk);
        }
      }
    }
  }
}
