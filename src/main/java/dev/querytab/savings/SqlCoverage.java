package dev.querytab.savings;

import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import org.jspecify.annotations.Nullable;

/**
 * How much of the SQL that is still being run could be checked.
 *
 * @param uncheckedShare of query spend, for want of text or because it does not parse; null if
 *     there is no such spend
 */
public record SqlCoverage(long texts, long parsed, @Nullable Double uncheckedShare) {
  static SqlCoverage of(Evidence evidence) {
    double all = evidence.works().stream().mapToDouble(Work::roughMonthly).sum();
    double unchecked =
        evidence.works().stream()
            .filter(work -> evidence.parsed(work) == null)
            .mapToDouble(Work::roughMonthly)
            .sum();
    return new SqlCoverage(
        evidence.texts().size(),
        evidence.texts().values().stream().filter(text -> text.problem() == null).count(),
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
