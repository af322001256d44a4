package dev.querytab.app.cli;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.demo.Demo;
import dev.querytab.app.web.ListenAddress;
import dev.querytab.app.web.Server;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.ingest.collect.CollectionSource;
import dev.querytab.store.Store;
import java.time.Clock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "serve", description = "Serve the dashboard, and collect on a schedule.")
final class ServeCommand extends Subcommand {

  @Mixin private SourceOptions sources;

  @Mixin private ListenOptions listen;

  @Override
  public Integer call() {
    Settings settings = sources.apply(querytab().settings());
    ListenAddress address = listen.address(settings);
    try (Store store = Store.open(settings, querytab().invocation()::say)) {
      if (!CollectionSource.all(settings.collect()).isEmpty()) {
        Demo.refuseIfDemo(store, settings.data());
      }
      CostData costData =
          CostData.inMemory(
              store, new SettingsHolder(settings.listeningOn(address.port())), Clock.systemUTC());
      return Server.run(
          costData, address, QuerytabCommand.runner(costData), querytab().invocation()::say);
    }
  }
}
