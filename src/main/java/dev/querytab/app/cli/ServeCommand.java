package dev.querytab.app.cli;

import dev.querytab.app.demo.Demo;
import dev.querytab.app.web.ListenAddress;
import dev.querytab.app.web.ServerData;
import dev.querytab.app.web.ServerLauncher;
import dev.querytab.config.Settings;
import dev.querytab.ingest.collect.CollectionSource;
import dev.querytab.store.Store;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs the server on the user's store. */
@Command(name = "serve", description = "Serve the dashboard, and collect on a schedule.")
final class ServeCommand extends Subcommand {
  @Mixin private SourceOptions sources;
  @Mixin private ListenOptions listen;

  @Override
  public Integer call() {
    Settings settings = sources.applyTo(settings());
    ListenAddress address = listen.address(settings);
    try (Store store = Store.open(settings, this::say)) {
      if (!CollectionSource.all(settings.collect()).isEmpty()) {
        Demo.refuseIfDemo(store, settings.data());
      }
      return ServerLauncher.run(
          ServerData.of(store, settings.withPort(address.port()), invocation().clock()),
          address,
          this::say);
    }
  }
}
