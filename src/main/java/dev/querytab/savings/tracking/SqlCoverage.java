package dev.querytab.savings.tracking;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import org.jspecify.annotations.Nullable;

/**
 * How much of the SQL that is still being run could be checked.
 *
 * @param texts how many queries have a stored text
 * @param uncheckedShare the fraction of compute whose text is missing or does not parse; null if
 *     there is no compute
 */
public record SqlCoverage(long texts, long parsed, @Nullable Double uncheckedShare) {
  static SqlCoverage of(RuleInputs inputs) {
    double all = RecurringWork.roughMonthlySum(inputs.allWork());
    double unchecked =
        inputs.allWork().stream()
            .filter(work -> inputs.parsed(work) == null)
            .mapToDouble(RecurringWork::roughMonthly)
            .sum();
    return new SqlCoverage(
        inputs.parsedQueries().size(),
        inputs.parsedQueries().values().stream().filter(text -> text.problem() == null).count(),
        all == 0 ? null : unchecked / all);
  }

  public String sentence() {
    if (texts == 0) {
      return "There is no query text, so no SQL was checked.";
    }
    String parses =
        "The SQL of %s of %s parses."
            .formatted(Formats.count(parsed), Formats.count(texts, "query"));
    return uncheckedShare == null || uncheckedShare == 0
        ? parses
        : "%s Could not check %s of compute, whose SQL is missing or does not parse."
            .formatted(parses, Formats.percent(uncheckedShare));
  }
}
