package dev.querytab.web;

import dev.querytab.demo.Demo;
import dev.querytab.send.Outbox;
import dev.querytab.send.Watchman;
import dev.querytab.store.Retention;
import dev.querytab.usage.Books;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduler;
import java.time.Clock;
import java.time.Duration;

/** What a server does unasked: collect, review, watch, and deliver. */
record Duties(Server server, Scheduler scheduler) {
  private static final Duration DELIVERY_INTERVAL = Duration.ofSeconds(2);
  private static final Duration WATCH_INTERVAL = Duration.ofMinutes(5);

  void schedule() {
    Books books = server.books();
    if (books.store().read(Demo::isDemo)) {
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
    scheduler
        .newJob(name)
        .setInterval(interval.toString())
        .setConcurrentExecution(Scheduled.ConcurrentExecution.SKIP)
        .setTask(execution -> task.run())
        .schedule();
  }
}
