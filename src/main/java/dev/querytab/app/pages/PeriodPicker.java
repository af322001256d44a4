package dev.querytab.app.pages;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.FilterRequest;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The usual periods as links, and a form for any other.
 *
 * @param name of the usual period that is shown, if one is
 * @param label its dates
 */
public record PeriodPicker(
    List<Page.Link> usual,
    @Nullable String name,
    String label,
    LocalDate from,
    LocalDate to,
    PageUrl action) {

  static PeriodPicker of(PageUrl url, PageRequest request) {
    Period period = request.period();
    List<Page.Link> usual = new ArrayList<>();
    presets(url, request.session())
        .forEach(
            (name, to) ->
                usual.add(
                    new Page.Link(
                        name, to.href(), to.filterRequest().equals(url.filterRequest()))));
    return new PeriodPicker(
        usual,
        usual.stream().filter(Page.Link::current).map(Page.Link::text).findFirst().orElse(null),
        Formats.period(period),
        period.from(),
        period.to(),
        url.lastDays(FilterRequest.DEFAULT_DAYS));
  }

  /** Named by the calendar only where the data is recent enough for that to be true. */
  private static Map<String, PageUrl> presets(PageUrl url, ReadSession session) {
    Period latest = session.resolveWithoutToday(url.lastDays(1).filterRequest()).period();
    LocalDate last = latest.to();
    LocalDate today = latest.dayOf(session.now());
    Map<String, PageUrl> presets = new LinkedHashMap<>();
    if (latest.dayOf(session.summary().newest()).equals(today)) {
      presets.put("Today", url.during(today, today));
    }
    if (!last.equals(today)) {
      presets.put(last.plusDays(1).equals(today) ? "Yesterday" : "Latest day", url.lastDays(1));
    }
    for (int days : List.of(7, 30, 90, 180)) {
      presets.put("Last " + days + " days", url.lastDays(days));
    }
    YearMonth month = YearMonth.from(last);
    YearMonth before = month.minusMonths(1);
    boolean thisMonth = month.equals(YearMonth.from(today));
    presets.put(thisMonth ? "This month" : Months.name(month), url.during(month.atDay(1), last));
    presets.put(
        thisMonth ? "Last month" : Months.name(before),
        url.during(before.atDay(1), before.atEndOfMonth()));
    return presets;
  }
}
