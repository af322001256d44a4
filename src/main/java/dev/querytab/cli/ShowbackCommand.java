package dev.querytab.cli;

import dev.querytab.answers.Answer;
import dev.querytab.answers.Csv;
import dev.querytab.answers.Focus;
import dev.querytab.answers.ShowbackAnswer;
import dev.querytab.usage.Reading;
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
          "In the columns of FOCUS " + Focus.VERSION + ", as CSV unless the format is json.")
  private boolean focus;

  @Override
  void print(Reading reading, OutputOptions format) {
    Answer answer =
        focus
            ? ShowbackAnswer.focus(reading, month)
            : format.forPeople()
                ? ShowbackAnswer.forPeople(reading, month)
                : ShowbackAnswer.of(reading, month);
    Invocation invocation = querytab().invocation();
    if (focus && format.forPeople()) {
      invocation.out().print(Csv.write(answer.table()));
      answer.notes().forEach(invocation::say);
    } else {
      format.print(answer, reading.settings().formats(), invocation);
    }
  }
}
