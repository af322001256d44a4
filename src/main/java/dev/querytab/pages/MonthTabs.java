package dev.querytab.pages;

import dev.querytab.ledger.Months;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The choice of month on a page about whole months. */
final class MonthTabs {
  private static final int SHOWN = 13;
  private static final DateTimeFormatter SHORT = DateTimeFormatter.ofPattern("MMM yyyy", Locale.US);

  private MonthTabs() {}

  static Optional<YearMonth> chosen(Visit visit) {
    return visit.place().option("month").map(Months::parse);
  }

  static List<Page.Link> of(Visit visit, List<YearMonth> newestFirst, YearMonth current) {
    return newestFirst.stream()
        .limit(SHOWN)
        .sorted()
        .map(
            month ->
                new Page.Link(
                    SHORT.format(month),
                    visit.place().with("month", month).url(),
                    month.equals(current)))
        .toList();
  }
}
