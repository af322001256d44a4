package dev.querytab.cli;

import dev.querytab.collect.Collector;
import dev.querytab.collect.Source;
import dev.querytab.collect.ViewStatus;
import dev.querytab.config.Settings;
import dev.querytab.ledger.InputException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(name = "collect", description = "Collect from BigQuery once, and stop.")
final class CollectCommand implements Callable<Integer> {
  @ParentCommand private Querytab querytab;

  @Mixin private SourceOptions sources;

  @Override
  public Integer call() {
    Settings settings = sources.apply(querytab.settings());
    if (Source.all(settings.collect()).isEmpty()) {
      throw new InputException(
          "There is nothing to collect. Give --project PROJECT, or list collect.projects in the config.");
    }
    return querytab.writing(
        settings,
        books -> {
          Collector collector =
              Collector.standard(books.store(), settings, querytab.invocation()::say);
          if (!collector.collect()) {
            querytab.invocation().say("A collection is already under way.");
            return Querytab.FAILED;
          }
          return collector.statuses().stream().anyMatch(ViewStatus::failed) ? Querytab.FAILED : 0;
        });
  }
}
