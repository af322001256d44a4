package dev.querytab.cli;

import dev.querytab.answers.Answer;
import dev.querytab.answers.CacheAnswer;
import dev.querytab.ledger.Filter;
import dev.querytab.usage.Reading;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "cache", description = "Show the cache-hit rate, and why repeated queries missed.")
final class CacheCommand extends ReadingCommand {
  @Option(
      names = "--by",
      paramLabel = "ROWS",
      description = "reason (default), user or fingerprint. JSON has all three.")
  private CacheAnswer.By by = CacheAnswer.By.REASON;

  @Override
  Answer answer(Reading reading, Filter filter) {
    return CacheAnswer.of(reading, filter, by);
  }
}
