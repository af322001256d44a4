package dev.querytab.app.pages;

import dev.querytab.model.time.Months;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** The choice of month on a page about whole months. */
final class MonthTabs {
  private static final int SHOWN = 13;
  private static final DateTimeFormatter SHORT = DateTimeFormatter.ofPattern("MMM yyyy", Locale.US);

  private MonthTabs() {}

  static Optional<YearMonth> chosen(PageRequest request) {
    return request.url().option("month").map(Months::parse);
  }

  static List<Page.Link> of(PageRequest request, List<YearMonth> newestFirst, YearMonth current) {
    Function<YearMonth, String> href = month -> request.url().with("month", month).href();
    return newestFirst.stream()
        .limit(SHOWN)
        .sorted()
        .map(month -> new Page.Link(SHORT.format(month), href.apply(month), month.equals(current)))
        .toList();
  }
}
