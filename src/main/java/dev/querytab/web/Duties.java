package dev.querytab.web;

import com.google.common.base.Throwables;
import dev.querytab.send.Outbox;
import dev.querytab.send.Watchman;
import dev.querytab.store.DemoMark;
import dev.querytab.store.Retention;
import dev.querytab.store.StoreFailures;
import dev.querytab.usage.Books;
import io.quarkus.runtime.Quarkus;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduler;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a server does unasked: collect, review, watch, and deliver. */
record Duties(Server server, Scheduler scheduler) {
  private static final Duration DELIVERY_INTERVAL = Duration.ofSeconds(2);
  private static final Duration WATCH_INTERVAL = Duration.ofMinutes(5);

  void schedule() {
    Books books = server.books();
    if (books.store().read(DemoMark::isOn)) {
      return;
    }
    boolean collects = !server.collector().sources().isEmpty();
    Watchman watchman = new Watchman(books, Clock.systemUTC());
    // The watch follows each collection, so that a report that was missed waits for the jobs it is
    // about.
    every(
        "watch",
        collects ? books.settings().collect().interval() : WATCH_INTERVAL,
        () -> {
          if (!collects || server.collector().collect()) {
            review();
            watchman.check();
          }
          server.warm();
        });
    // For imports, and for collections that a command runs through this server.
    every(
        "review",
        DELIVERY_INTERVAL,
        () -> {
          if (!books.store().collecting().isLocked()) {
            review();
          }
        });
    every(
        "retain",
        Duration.ofHours(6),
        () ->
            Retention.apply(
                books.store(),
                books.settings(),
                books.read(reading -> reading.inventory().newest())));
    Outbox outbox = new Outbox(books.store(), books.settings(), Clock.systemUTC());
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
