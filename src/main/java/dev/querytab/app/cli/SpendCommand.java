package dev.querytab.app.cli;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.Answer;
import dev.querytab.app.output.SpendAnswer;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "spend",
    description = "Show compute spend by user, label, query or another dimension.")
final class SpendCommand extends ReadingCommand {
  @Option(
      names = "--by",
      paramLabel = "DIMENSION",
      description =
          "user (default), account, team, label:KEY, fingerprint, project, location, day, tool, origin, statement, table, dataset, written-table or written-dataset.")
  private Dimension by = Dimension.Kind.USER.dimension();

  @Override
  Answer answer(ReadSession session, Filter filter) {
    return SpendAnswer.of(session, filter, by);
  }
}
