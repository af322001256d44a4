package dev.querytab.analysis.invoice;

import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the billing export says about one month, in the user's currency.
 *
 * @param lines those of the month's invoice, and those for its days that went on another
 * @param settledDays the days for which the export has lines, and has had time to get them all
 * @param projects every project that the lines name
 */
record InvoiceMonth(
    YearMonth month, List<BilledLine> lines, Set<LocalDate> settledDays, Set<String> projects) {
  /** Google usually reports a cost within a day. */
  private static final Duration LAG = Duration.ofDays(1);

  /** The partial days are those in which an hourly export begins or ends. */
  static InvoiceMonth of(
      YearMonth month, List<BilledLine> lines, Instant exportedUntil, Set<LocalDate> partialDays) {
    Period period = Months.period(month, Period.INVOICE_ZONE);
    return new InvoiceMonth(
        month,
        lines,
        lines.stream()
            .filter(BilledLine::regular)
            .map(BilledLine::day)
            .distinct()
            .filter(day -> !partialDays.contains(day))
            .filter(day -> !period.day(day).end().plus(LAG).isAfter(exportedUntil))
            .collect(Collectors.toSet()),
        lines.stream()
            .map(line -> line.place().project())
            .filter(Objects::nonNull)
            .collect(Collectors.toSet()));
  }

  Stream<BilledLine> invoiced() {
    return lines.stream().filter(line -> line.invoiceMonth().equals(month));
  }
}
