package dev.querytab.cli;

import dev.querytab.answers.Answer;
import dev.querytab.answers.SpendAnswer;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.usage.Reading;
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
  Answer answer(Reading reading, Filter filter) {
    return SpendAnswer.of(reading, filter, by);
  }
}
