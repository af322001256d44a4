package dev.querytab.web;

import dev.querytab.config.Settings;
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
final class Lifecycle implements QuarkusApplication {
  private final Scheduler scheduler;

  Lifecycle(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  @Produces
  @Singleton
  static Server server() {
    return Server.running();
  }

  @Override
  public int run(String... arguments) throws IOException {
    Server server = server();
    Settings settings = server.books().settings();
    Path notice = server.relay().announce(settings.data(), server.address());
    try {
      server.reviewer().review();
      server.warm();
      server.ready().set(true);
      server.log().accept("Querytab is at " + server.address().url() + " (Ctrl+C stops it)");
      if (settings.auth().required()
          && !settings.auth().https()
          && !Address.isLoopback(server.address().host())) {
        server
            .log()
            .accept(
                "server.url is not an https address, so sign-ins and queries may cross the network unencrypted.");
      }
      new Duties(server, scheduler).schedule();
      Quarkus.waitForExit();
      return 0;
    } finally {
      Files.deleteIfExists(notice);
    }
  }
}
