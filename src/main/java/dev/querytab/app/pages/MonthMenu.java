package dev.querytab.app.pages;

import dev.querytab.model.time.Months;
import java.time.YearMonth;
import java.util.List;
import java.util.Optional;

/** The choice of month on a page about whole months. The months are newest first. */
public record MonthMenu(String name, List<Page.Link> months) {
  static Optional<YearMonth> chosen(PageRequest request) {
    return request.url().option("month").map(Months::parse);
  }

  static MonthMenu of(PageRequest request, List<YearMonth> newestFirst, YearMonth current) {
    return new MonthMenu(
        Months.name(current),
        newestFirst.stream()
            .map(
                month ->
                    new Page.Link(
                        Months.name(month),
                        request.url().with("month", month).href(),
                        month.equals(current)))
            .toList());
  }
}
