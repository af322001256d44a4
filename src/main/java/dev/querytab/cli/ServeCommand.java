package dev.querytab.cli;

import dev.querytab.collect.Source;
import dev.querytab.config.Settings;
import dev.querytab.demo.Demo;
import dev.querytab.store.Store;
import dev.querytab.usage.Books;
import dev.querytab.web.Address;
import dev.querytab.web.Server;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(name = "serve", description = "Serve the dashboard, and collect on a schedule.")
final class ServeCommand implements Callable<Integer> {
  @ParentCommand private Querytab querytab;

  @Mixin private SourceOptions sources;

  @Mixin private ListenOptions listen;

  @Override
  public Integer call() {
    Settings settings = sources.apply(querytab.settings());
    Address address = listen.address(settings);
    try (Store store = Store.open(settings.data())) {
      if (!Source.all(settings.collect()).isEmpty()) {
        Demo.refuseIfDemo(store, settings.data());
      }
      return Server.run(
          Books.inMemory(store, settings),
          address,
          Querytab.runner(store),
          querytab.invocation()::say);
    }
  }
}
