package dev.querytab.app.cli;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.InvoiceAnswer;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "invoice",
    description = "Set Google's bill against our figures, and explain the difference.")
final class InvoiceCommand extends MonthlyCommand {
  @Option(
      names = "--month",
      paramLabel = "YYYY-MM",
      description = "The invoice month (default: every one in the billing export).")
  private @Nullable YearMonth month;

  @Override
  void print(ReadSession session, OutputOptions format) {
    format.print(
        format.forPeople()
            ? InvoiceAnswer.forPeople(session, month)
            : InvoiceAnswer.of(session, month),
        session.settings().formats(),
        querytab().invocation());
  }
}
