package dev.querytab.cli;

import dev.querytab.answers.InvoiceAnswer;
import dev.querytab.usage.Reading;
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
  void print(Reading reading, OutputOptions format) {
    format.print(
        format.forPeople()
            ? InvoiceAnswer.forPeople(reading, month)
            : InvoiceAnswer.of(reading, month),
        reading.settings().formats(),
        querytab().invocation());
  }
}
