package dev.querytab.cli;

import dev.querytab.config.Settings;
import dev.querytab.demo.Demo;
import dev.querytab.store.Store;
import dev.querytab.usage.Books;
import dev.querytab.web.Address;
import dev.querytab.web.Server;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "demo",
    description = "Serve the dashboard with a made-up online shop's data, kept apart from yours.")
final class DemoCommand implements Callable<Integer> {
  @ParentCommand private Querytab querytab;

  @Mixin private ListenOptions listen;

  @Option(
      names = "--no-serve",
      description = "Only make the data, for trying the other commands on.")
  private boolean noServe;

  @Override
  public Integer call() {
    Invocation invocation = querytab.invocation();
    Settings settings = Demo.settings(querytab.settings());
    Address address = noServe ? null : listen.address(settings);
    invocation.say(
        "Making up "
            + Demo.DAYS
            + " days of an online shop's BigQuery use in "
            + settings.data()
            + " ...");
    try (Store store = Demo.create(settings, Instant.now())) {
      invocation.say("For the other commands, add: --data " + settings.data());
      return address == null
          ? 0
          : Server.run(
              Books.inMemory(store, settings), address, Querytab.runner(store), invocation::say);
    }
  }
}
