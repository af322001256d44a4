package dev.querytab.app.web;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.capacity.SlotUse;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.storagecost.StorageHistory;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.auth.Authenticator;
import dev.querytab.app.auth.OidcProperties;
import dev.querytab.app.auth.SessionKey;
import dev.querytab.config.AuthSettings;
import dev.querytab.ingest.collect.Collector;
import dev.querytab.savings.tracking.SavingsReport;
import dev.querytab.savings.tracking.SavingsReviewer;
import io.quarkus.runtime.Quarkus;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Starts Quarkus around books that the command line has already opened. */
public record Server(
    CostData costData,
    ListenAddress address,
    Collector collector,
    SavingsReviewer reviewer,
    CommandRelay relay,
    Authenticator signIn,
    AtomicBoolean ready,
    Consumer<String> log) {
  private static final AtomicReference<Server> RUNNING = new AtomicReference<>();

  /** Returns when the server is stopped. */
  public static int run(
      CostData costData,
      ListenAddress address,
      CommandRelay.Handler commands,
      Consumer<String> log) {
    AuthSettings auth = costData.settings().auth();
    RUNNING.set(
        new Server(
            costData,
            address,
            Collector.standard(costData.store(), costData.settings(), log),
            new SavingsReviewer(costData),
            new CommandRelay(commands),
            new Authenticator(auth, costData.settings().data()),
            new AtomicBoolean(),
            log));
    System.setProperty("quarkus.http.host", address.host());
    System.setProperty("quarkus.http.port", String.valueOf(address.port()));
    System.setProperty("quarkus.rest-csrf.cookie-force-secure", String.valueOf(auth.https()));
    if (auth.oidc() != null) {
      OidcProperties.set(auth.oidc(), auth.https(), SessionKey.in(costData.settings().data()));
    }
    AtomicInteger status = new AtomicInteger();
    Quarkus.run(ServerLifecycle.class, (code, failure) -> status.set(code));
    return status.get();
  }

  static Server running() {
    return requireNonNull(RUNNING.get());
  }

  /** Brings what is held in memory up to date, so that no reader has to wait for it. */
  void warm() {
    costData.read(StorageHistory::of);
    costData.read(session -> new StorageCosts(session).on(session.newestDay()));
    costData.read(SavingsReport::of);
    costData.read(SlotUse::of);
  }
}
