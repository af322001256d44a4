package dev.querytab.app.web;

import dev.querytab.config.Settings;
import dev.querytab.store.StoreFailures;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.scheduler.Scheduler;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the server does between starting and stopping. */
@Singleton
@Unremovable
final class ServerLifecycle implements QuarkusApplication {
  private final Scheduler scheduler;

  ServerLifecycle(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  @Produces
  @Singleton
  static Server server() {
    return Server.running();
  }

  @Override
  public int run(String... arguments) {
    try {
      return serve(server());
    } catch (IOException | RuntimeException e) {
      server()
          .log()
          .accept(StoreFailures.explain(e).orElseThrow(() -> new IllegalStateException(e)));
      return 1;
    }
  }

  private int serve(Server server) throws IOException {
    Settings settings = server.costData().settings();
    Path notice = server.relay().announce(settings.data(), server.address());
    try {
      server.reviewer().review();
      server.warm();
      server.ready().set(true);
      server.log().accept("Querytab is at " + server.address().url() + " (Ctrl+C stops it)");
      if (settings.auth().required()
          && !settings.auth().https()
          && !ListenAddress.isLoopback(server.address().host())) {
        server
            .log()
            .accept(
                "server.url is not an https address, so sign-ins and queries may cross the network unencrypted.");
      }
      new ScheduledJobs(server, scheduler).schedule();
      Quarkus.waitForExit();
      return 0;
    } finally {
      Files.deleteIfExists(notice);
    }
  }
}
