package dev.querytab.app.pages;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Months;
import dev.querytab.savings.tracking.LedgerLine;
import dev.querytab.savings.tracking.SavingsReport;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * The ledger's fixes that were made by the end of a month.
 *
 * @param summary says what the rows are, or why there are none
 */
public record SavingsMade(Page.Stat stat, String summary, Grid grid) {
  private static final int ROWS = 8;

  static SavingsMade of(PageRequest request, YearMonth month) {
    Formats formats = request.formats();
    SavingsReport report = SavingsReport.of(request.session());
    Predicate<LedgerLine> byThen = line -> !line.fix().fixedOn().isAfter(month.atEndOfMonth());
    List<LedgerLine> made =
        report.ledger().stream()
            .filter(byThen)
            .sorted(Comparator.comparing(LedgerLine::monthlySaving, Amounts.LARGEST_FIRST))
            .toList();
    List<LedgerLine> later = report.ledger().stream().filter(byThen.negate()).toList();
    BigDecimal monthly = Amounts.sumOrNull(made, LedgerLine::monthlySaving);
    String when = "by the end of " + Months.name(month);
    String summary =
        made.isEmpty()
            ? "The ledger, which keeps the last year's fixes, has none made " + when + "."
            : "Made %s: %s.%s Savings are measured up to today."
                .formatted(
                    when,
                    describe(made, formats),
                    made.size() > ROWS ? " These are the largest." : "");
    Grid grid =
        new GridBuilder<>(request.first("savings", ROWS, made))
            .text("title", "Change", line -> line.fix().snapshot().title())
            .style("advice")
            .link(line -> FindingPage.url(request, line.fix().findingId()))
            .detail(LedgerLine::status)
            .csvOnly("fixed_on", line -> line.fix().fixedOn())
            .money("monthly_saving", "Monthly savings", LedgerLine::monthlySaving)
            .style("lead")
            .dashIfNull()
            .money("saved_so_far", "Total saved", LedgerLine::savedSoFar)
            .dashIfNull()
            .minor()
            .downloadAs("savings to " + month)
            .build(request, "savings");
    return new SavingsMade(
        new Page.Stat(
                "Monthly savings",
                made.isEmpty() ? "None yet" : formats.money(monthly),
                made.isEmpty()
                    ? later.isEmpty() ? "no fix is recorded" : fixes(later) + " made since"
                    : "from " + fixes(made))
            .exactly(monthly, formats),
        summary + (later.isEmpty() ? "" : " Made since: " + describe(later, formats) + "."),
        grid);
  }

  private static String describe(List<LedgerLine> lines, Formats formats) {
    BigDecimal monthly = Amounts.sumOrNull(lines, LedgerLine::monthlySaving);
    return fixes(lines)
        + (monthly == null
            ? ", with no measured saving"
            : ", saving " + formats.money(monthly) + " a month");
  }

  private static String fixes(List<LedgerLine> lines) {
    return Formats.count(lines.size()) + (lines.size() == 1 ? " fix" : " fixes");
  }
}
