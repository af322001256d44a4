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

@Command(name = "serve", description = "Serve the dashboard, and collect on a schedule.")
final class ServeCommand extends Subcommand {

  @Mixin private SourceOptions sources;

  @Mixin private ListenOptions listen;

  @Override
  public Integer call() {
    Invocation invocation = querytab().invocation();
    Settings settings = sources.apply(querytab().settings());
    ListenAddress address = listen.address(settings);
    try (Store store = Store.open(settings, invocation::say)) {
      if (!CollectionSource.all(settings.collect()).isEmpty()) {
        Demo.refuseIfDemo(store, settings.data());
      }
      return ServerLauncher.run(
          ServerData.of(store, settings.listeningOn(address.port()), invocation.clock()),
          address,
          invocation::say);
    }
  }
}
