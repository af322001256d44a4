package dev.querytab.app.cli;

import dev.querytab.alerting.delivery.AlertHints;
import dev.querytab.alerting.delivery.AlertLog;
import dev.querytab.alerting.detect.AlertEvaluator;
import dev.querytab.alerting.detect.Budgets;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.demo.Demo;
import dev.querytab.app.web.ListenAddress;
import dev.querytab.app.web.Server;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.model.time.Period;
import dev.querytab.savings.tracking.SavingsReviewer;
import dev.querytab.store.Store;
import java.time.Clock;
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
    ListenAddress address = noServe ? null : listen.addressWithoutSignIn(own);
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
            early ->
                new SavingsReviewer(CostData.onDemand(early, settings, Clock.systemUTC()))
                    .review())) {
      CostData costData =
          address == null
              ? CostData.onDemand(store, settings, Clock.systemUTC())
              : CostData.inMemory(store, new SettingsHolder(settings), Clock.systemUTC());
      new SavingsReviewer(costData).review();
      Period past = Period.endingOn(LocalDate.now(settings.zone()), ALERT_DAYS, settings.zone());
      AlertLog.recordUnsent(
          store,
          costData.read(
              session ->
                  new AlertEvaluator(session)
                      .replay(past, Budgets.all(session), true).stream()
                          .map(alert -> AlertHints.add(alert, session))
                          .toList()));
      invocation.say("For the other commands, add: --data " + settings.data());
      return address == null
          ? 0
          : Server.run(costData, address, QuerytabCommand.runner(costData), invocation::say);
    }
  }
}
