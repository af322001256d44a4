package dev.querytab.cli;

import dev.querytab.alert.AlertRules;
import dev.querytab.alert.Budgets;
import dev.querytab.config.Settings;
import dev.querytab.demo.Demo;
import dev.querytab.ledger.Period;
import dev.querytab.savings.Reviewer;
import dev.querytab.send.AlertLog;
import dev.querytab.send.Hints;
import dev.querytab.store.Store;
import dev.querytab.usage.Books;
import dev.querytab.web.Address;
import dev.querytab.web.Server;
import java.time.Instant;
import java.time.LocalDate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Serve the dashboard with a made-up online shop's data, kept apart from yours.")
final class DemoCommand extends Subcommand {
  private static final int ALERT_DAYS = 30;

  @Mixin private ListenOptions listen;

  @Option(
      names = "--no-serve",
      description = "Only make the data, for trying the other commands on.")
  private boolean noServe;

  @Override
  public Integer call() {
    Invocation invocation = querytab().invocation();
    Settings own = querytab().settings();
    Address address = noServe ? null : listen.addressWithoutSignIn(own);
    Settings settings = Demo.settings(address == null ? own : own.listeningOn(address.port()));
    invocation.say(
        "Making up "
            + Demo.DAYS
            + " days of an online shop's BigQuery use in "
            + settings.data()
            + " ...");
    try (Store store =
        Demo.create(
            settings,
            Instant.now(),
            early -> new Reviewer(Books.onDemand(early, settings)).review())) {
      Books books =
          address == null ? Books.onDemand(store, settings) : Books.inMemory(store, settings);
      new Reviewer(books).review();
      Period past = Period.endingOn(LocalDate.now(settings.zone()), ALERT_DAYS, settings.zone());
      AlertLog.recordUnsent(
          store,
          books.read(
              reading ->
                  new AlertRules(reading)
                      .replay(past, Budgets.all(reading), true).stream()
                          .map(alert -> Hints.add(alert, reading))
                          .toList()));
      invocation.say("For the other commands, add: --data " + settings.data());
      return address == null
          ? 0
          : Server.run(books, address, Querytab.runner(books), invocation::say);
    }
  }
}
