package dev.querytab.app.cli;

import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.Answer;
import dev.querytab.app.output.ExplainAnswer;
import dev.querytab.model.filter.Filter;
import picocli.CommandLine.Command;

/** Explains a change in spend between two periods. */
@Command(
    name = "explain",
    description = "Split the change against the period before into its causes.")
final class ExplainCommand extends ComparingCommand {

  @Override
  Answer answer(ReadSession session, Filter filter) {
    PeriodComparison comparison = against.compare(session, filter);
    return output.isTable() ? ExplainAnswer.outline(comparison) : ExplainAnswer.of(comparison);
  }
}
