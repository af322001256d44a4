package dev.querytab.savings.tracking;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import org.jspecify.annotations.Nullable;

/**
 * How much of the SQL that is still being run could be checked.
 *
 * @param uncheckedShare of query spend, for want of text or because it does not parse; null if
 *     there is no such spend
 */
public record SqlCoverage(long texts, long parsed, @Nullable Double uncheckedShare) {
  static SqlCoverage of(RuleInputs inputs) {
    double all = inputs.works().stream().mapToDouble(RecurringWork::roughMonthly).sum();
    double unchecked =
        inputs.works().stream()
            .filter(work -> inputs.parsed(work) == null)
            .mapToDouble(RecurringWork::roughMonthly)
            .sum();
    return new SqlCoverage(
        inputs.texts().size(),
        inputs.texts().values().stream().filter(text -> text.problem() == null).count(),
        all == 0 ? null : unchecked / all);
  }

  public String sentence() {
    return (texts == 0
            ? "There is no query text, so no SQL was checked."
            : "The SQL of "
                + Formats.count(parsed)
                + " of "
                + Formats.count(texts, "query")
                + " parses.")
        + (texts == 0 || uncheckedShare == null || uncheckedShare == 0
            ? ""
            : " Could not check "
                + Formats.percent(uncheckedShare)
                + " of compute, whose SQL is missing or does not parse.");
  }
}
