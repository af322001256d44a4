package dev.querytab.app.cli;

import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.Answer;
import dev.querytab.app.output.ExplainAnswer;
import dev.querytab.model.filter.Filter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Explains a change in spend between two periods. */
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
  private PeriodComparison.Against against = PeriodComparison.Against.PREVIOUS;

  @Override
  Answer answer(ReadSession session, Filter filter) {
    return ExplainAnswer.of(
        session, filter, against, output.isTable() ? TERMINAL_ROWS : Spend.ALL_ROWS);
  }
}
