package dev.querytab.cli;

import dev.querytab.answers.Answer;
import dev.querytab.answers.StorageAnswer;
import dev.querytab.ledger.Filter;
import dev.querytab.usage.Reading;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "storage",
    description = "Show monthly storage cost under both billing models, from the newest snapshot.")
final class StorageCommand extends ReadingCommand {
  @Option(names = "--by", paramLabel = "ROWS", description = "dataset (default) or table.")
  private StorageAnswer.By by = StorageAnswer.By.DATASET;

  @Override
  Answer answer(Reading reading, Filter filter) {
    return StorageAnswer.of(reading, filter, by);
  }
}
