package dev.querytab.app.cli;

import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Filter;
import picocli.CommandLine.Option;

/** The --against option, which chooses the earlier period. */
final class AgainstOption {
  @Option(
      names = "--against",
      paramLabel = "PERIOD",
      description =
          "previous (default), or week for the last period that starts on the same weekday.")
  private PeriodComparison.Against against = PeriodComparison.Against.PREVIOUS;

  PeriodComparison compare(ReadSession session, Filter filter) {
    return new PeriodComparison(new Spend(session, filter), against);
  }
}
