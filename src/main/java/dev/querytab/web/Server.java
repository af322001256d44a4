package dev.querytab.web;

import static java.util.Objects.requireNonNull;

import dev.querytab.capacity.SlotUse;
import dev.querytab.collect.Collector;
import dev.querytab.config.AuthSettings;
import dev.querytab.savings.Reviewer;
import dev.querytab.savings.Savings;
import dev.querytab.storage.StorageCosts;
import dev.querytab.storage.StorageHistory;
import dev.querytab.usage.Books;
import io.quarkus.runtime.Quarkus;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Starts Quarkus around books that the command line has already opened. */
public record Server(
    Books books,
    Address address,
    Collector collector,
    Reviewer reviewer,
    Relay relay,
    SignIn signIn,
    AtomicBoolean ready,
    Consumer<String> log) {
  private static final AtomicReference<Server> RUNNING = new AtomicReference<>();

  /** Returns when the server is stopped. */
  public static int run(
      Books books, Address address, Relay.Handler commands, Consumer<String> log) {
    AuthSettings auth = books.settings().auth();
    RUNNING.set(
        new Server(
            books,
            address,
            Collector.standard(books.store(), books.settings(), log),
            new Reviewer(books),
            new Relay(commands),
            new SignIn(auth, books.settings().data()),
            new AtomicBoolean(),
            log));
    System.setProperty("quarkus.http.host", address.host());
    System.setProperty("quarkus.http.port", String.valueOf(address.port()));
    System.setProperty("quarkus.rest-csrf.cookie-force-secure", String.valueOf(auth.https()));
    if (auth.oidc() != null) {
      OidcProperties.set(auth.oidc(), auth.https(), SessionKey.in(books.settings().data()));
    }
    AtomicInteger status = new AtomicInteger();
    Quarkus.run(Lifecycle.class, (code, failure) -> status.set(code));
    return status.get();
  }

  static Server running() {
    return requireNonNull(RUNNING.get());
  }

  /** Brings what is held in memory up to date, so that no reader has to wait for it. */
  void warm() {
    books.read(StorageHistory::of);
    books.read(reading -> new StorageCosts(reading).on(reading.newestDay()));
    books.read(Savings::of);
    books.read(SlotUse::of);
  }
}
