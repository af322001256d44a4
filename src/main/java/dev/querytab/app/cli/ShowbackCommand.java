package dev.querytab.app.cli;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.Answer;
import dev.querytab.app.output.Csv;
import dev.querytab.app.output.FocusExport;
import dev.querytab.app.output.ShowbackAnswer;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "showback", description = "Draw up each team's monthly statement.")
final class ShowbackCommand extends MonthlyCommand {
  @Option(
      names = "--month",
      paramLabel = "YYYY-MM",
      description = "The month (default: the one before that of the newest data).")
  private @Nullable YearMonth month;

  @Option(
      names = "--focus",
      description =
          "In the columns of FOCUS " + FocusExport.VERSION + ", as CSV unless the format is json.")
  private boolean focus;

  @Override
  void print(ReadSession session, OutputOptions format) {
    Answer answer =
        focus
            ? ShowbackAnswer.focus(session, month)
            : format.forPeople()
                ? ShowbackAnswer.forPeople(session, month)
                : ShowbackAnswer.of(session, month);
    Invocation invocation = querytab().invocation();
    if (focus && format.forPeople()) {
      invocation.out().print(Csv.write(answer.table()));
      answer.notes().forEach(invocation::say);
    } else {
      format.print(answer, session.settings().formats(), invocation);
    }
  }
}
