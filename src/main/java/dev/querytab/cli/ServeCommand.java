package dev.querytab.cli;

import dev.querytab.collect.Source;
import dev.querytab.config.Settings;
import dev.querytab.demo.Demo;
import dev.querytab.store.Store;
import dev.querytab.usage.Books;
import dev.querytab.web.Address;
import dev.querytab.web.Server;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "serve", description = "Serve the dashboard, and collect on a schedule.")
final class ServeCommand extends Subcommand {

  @Mixin private SourceOptions sources;

  @Mixin private ListenOptions listen;

  @Override
  public Integer call() {
    Settings settings = sources.apply(querytab().settings());
    Address address = listen.address(settings);
    try (Store store = Store.open(settings, querytab().invocation()::say)) {
      if (!Source.all(settings.collect()).isEmpty()) {
        Demo.refuseIfDemo(store, settings.data());
      }
      Books books = Books.inMemory(store, settings.listeningOn(address.port()));
      return Server.run(books, address, Querytab.runner(books), querytab().invocation()::say);
    }
  }
}
