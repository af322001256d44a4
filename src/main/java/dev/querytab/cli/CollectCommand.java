package dev.querytab.cli;

import dev.querytab.collect.Collector;
import dev.querytab.collect.Source;
import dev.querytab.config.Settings;
import dev.querytab.ledger.InputException;
import dev.querytab.savings.Reviewer;
import dev.querytab.send.Outbox;
import dev.querytab.send.Watchman;
import dev.querytab.store.Retention;
import java.time.Clock;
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
    if (Source.all(settings.collect()).isEmpty()) {
      throw new InputException(
          "There is nothing to collect. Give --project PROJECT, or list collect.projects in the config.");
    }
    return querytab()
        .writing(
            settings,
            books -> {
              Collector collector =
                  Collector.standard(
                      books.store(), settings, querytab().intake(), querytab().invocation()::say);
              if (!collector.collect()) {
                querytab().invocation().say("A collection is already under way.");
                return Querytab.FAILED;
              }
              // A server keeps its own watch, with its own budgets and webhooks.
              if (!querytab().isServed()) {
                Retention.apply(
                    books.store(), settings, books.read(reading -> reading.inventory().newest()));
                new Reviewer(books).review();
                new Watchman(books, Clock.systemUTC()).check();
                Interrupts.fail(
                    () -> {
                      new Outbox(books.store(), settings, Clock.systemUTC()).deliverAll();
                      return true;
                    });
              }
              return collector.statuses().stream()
                      .anyMatch(status -> status.failed() && !status.view().optional())
                  ? Querytab.FAILED
                  : 0;
            });
  }
}
