package dev.querytab.app.cli;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.Answer;
import dev.querytab.app.output.StorageAnswer;
import dev.querytab.model.filter.Filter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reports the cost of storage. */
@Command(
    name = "storage",
    description = "Show monthly storage cost under both billing models, from the newest snapshot.")
final class StorageCommand extends ReadingCommand {
  @Option(names = "--by", paramLabel = "ROWS", description = "dataset (default) or table.")
  private StorageAnswer.By by = StorageAnswer.By.DATASET;

  @Override
  Answer answer(ReadSession session, Filter filter) {
    return StorageAnswer.of(session, filter, by);
  }
}
