package dev.querytab.app.cli;

import dev.querytab.alerting.delivery.Email;
import dev.querytab.alerting.delivery.WeeklyReport;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.input.TextFile;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Previews the weekly email. */
@Command(name = "report", description = "Write the weekly email to a file. It sends nothing.")
final class ReportCommand extends Subcommand {
  @Option(
      names = "--out",
      paramLabel = "FILE",
      required = true,
      description = "The HTML file to write.")
  private Path out = Path.of("");

  @Option(
      names = "--to",
      paramLabel = "DATE",
      description = "The week's last day (default: that of this week's email).")
  private @Nullable LocalDate to;

  @Option(
      names = "--where",
      paramLabel = "DIMENSION=VALUE",
      description = "Only these jobs, as in a team's email. Can be repeated.")
  private List<Condition> conditions = new ArrayList<>();

  @Override
  public Integer call() {
    return reading(
        costData -> {
          review(costData);
          Email email = costData.read(session -> WeeklyReport.preview(session, conditions, to));
          TextFile.write(invocation().resolve(out), email.html());
          say(
              "Wrote "
                  + out
                  + ": "
                  + email.subject()
                  + "\nNothing was sent."
                  + (settings().email().smtp() == null
                      ? " No mail server is configured, so no weekly email goes out."
                      : ""));
          return OK;
        });
  }
}
