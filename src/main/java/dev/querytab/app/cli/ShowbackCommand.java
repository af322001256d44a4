package dev.querytab.app.cli;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.Answer;
import dev.querytab.app.output.FocusExport;
import dev.querytab.app.output.ShowbackAnswer;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints the teams' statements for a whole month. */
@Command(name = "showback", description = "Draw up each team's monthly statement.")
final class ShowbackCommand extends Subcommand {
  @Mixin private OutputOptions output;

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
  public Integer call() {
    if (focus && output.isTable()) {
      output.useCsv();
    }
    return reading(costData -> output.print(costData, this::answer));
  }

  private Answer answer(ReadSession session) {
    if (focus) {
      return ShowbackAnswer.focus(session, month);
    }
    return output.isTable()
        ? ShowbackAnswer.forPeople(session, month)
        : ShowbackAnswer.of(session, month);
  }
}
