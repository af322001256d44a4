package dev.querytab.app.cli;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.Answer;
import dev.querytab.app.output.CacheAnswer;
import dev.querytab.model.filter.Filter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reports on BigQuery's result cache. */
@Command(name = "cache", description = "Show the cache-hit rate, and why repeated queries missed.")
final class CacheCommand extends ReadingCommand {
  @Option(
      names = "--by",
      paramLabel = "ROWS",
      description = "reason (default), user or fingerprint. JSON has all three.")
  private CacheAnswer.By by = CacheAnswer.By.REASON;

  @Override
  Answer answer(ReadSession session, Filter filter) {
    return CacheAnswer.of(session, filter, by);
  }
}
