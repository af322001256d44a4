package dev.querytab.cli;

import dev.querytab.answers.Answer;
import dev.querytab.answers.ExplainAnswer;
import dev.querytab.explain.Comparison;
import dev.querytab.ledger.Filter;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Reading;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    description = "Split the change against the period before into its causes.")
final class ExplainCommand extends ReadingCommand {
  private static final int TERMINAL_ROWS = 20;

  @Option(
      names = "--against",
      paramLabel = "PERIOD",
      description =
          "previous (default), or week for the last period that starts on the same weekday.")
  private Comparison.Against against = Comparison.Against.PREVIOUS;

  @Override
  Answer answer(Reading reading, Filter filter) {
    return ExplainAnswer.of(
        reading, filter, against, output().forPeople() ? TERMINAL_ROWS : Spend.ALL_ROWS);
  }
}
