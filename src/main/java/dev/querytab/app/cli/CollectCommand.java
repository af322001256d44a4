package dev.querytab.app.cli;

import dev.querytab.alerting.delivery.AlertDispatcher;
import dev.querytab.alerting.delivery.Outbox;
import dev.querytab.config.Settings;
import dev.querytab.ingest.collect.CollectionSource;
import dev.querytab.ingest.collect.Collector;
import dev.querytab.model.input.InputException;
import dev.querytab.savings.tracking.SavingsReviewer;
import dev.querytab.store.maintenance.Retention;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "collect",
    description = "Collect from BigQuery once, send any alerts and reports that are due, and stop.")
final class CollectCommand extends Subcommand {

  @Mixin private SourceOptions sources;

  @Override
  public Integer call() {
    Settings settings = sources.apply(querytab().settings());
    if (CollectionSource.all(settings.collect()).isEmpty()) {
      throw new InputException(
          "There is nothing to collect. Give --project PROJECT, or list collect.projects in the config.");
    }
    return querytab()
        .writing(
            settings,
            costData -> {
              Collector collector =
                  Collector.forCommand(
                      costData.store(),
                      settings,
                      querytab().intake(),
                      costData.clock(),
                      querytab().invocation()::say);
              if (!collector.collect()) {
                querytab().invocation().say("A collection is already under way.");
                return QuerytabCommand.FAILED;
              }
              // A server keeps its own watch, with its own budgets and webhooks.
              if (!querytab().isServed()) {
                Retention.apply(
                    costData.store(),
                    settings,
                    costData.read(session -> session.summary().newest()));
                new SavingsReviewer(costData).review();
                new AlertDispatcher(costData).check();
                Interrupts.fail(
                    () -> {
                      new Outbox(costData).deliverAll();
                      return true;
                    });
              }
              return collector.statuses().stream()
                      .anyMatch(status -> status.failed() && !status.view().optional())
                  ? QuerytabCommand.FAILED
                  : 0;
            });
  }
}
