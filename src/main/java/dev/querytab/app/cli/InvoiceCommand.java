package dev.querytab.app.cli;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.Answer;
import dev.querytab.app.output.InvoiceAnswer;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Reconciles the billing export with our figures, by whole months. */
@Command(
    name = "invoice",
    description = "Set Google's bill against our figures, and explain the difference.")
final class InvoiceCommand extends Subcommand {
  @Mixin private OutputOptions output;

  @Option(
      names = "--month",
      paramLabel = "YYYY-MM",
      description = "The invoice month (default: every one in the billing export).")
  private @Nullable YearMonth month;

  @Override
  public Integer call() {
    return reading(costData -> output.print(costData, this::answer));
  }

  private Answer answer(ReadSession session) {
    return output.isTable()
        ? InvoiceAnswer.forPeople(session, month)
        : InvoiceAnswer.of(session, month);
  }
}
