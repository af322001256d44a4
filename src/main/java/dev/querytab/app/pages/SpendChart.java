package dev.querytab.app.pages;

import com.google.common.collect.Maps;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.DaySpend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spend by day, or by hour for a few days, stacked by the dimension in the option "stack".
 *
 * @param chart null if the period is too long to draw
 * @param gaps whether any of the time has no data
 */
public record SpendChart(String title, List<Page.Link> tabs, @Nullable Chart chart, boolean gaps) {
  private static final int MAX_SERIES = 5;
  private static final int MAX_DAYS_BY_HOUR = 3;
  private static final List<Kind> STACKS =
      List.of(
          Kind.TEAM,
          Kind.TOOL,
          Kind.USER,
          Kind.WORKLOAD,
          Kind.FINGERPRINT,
          Kind.PROJECT,
          Kind.TABLE,
          Kind.STATEMENT);

  /** Stacked by team or tool, which have few values, unless neither tells this spend apart. */
  static SpendChart of(PageRequest request) {
    return of(
        request,
        Stream.of(Kind.TEAM, Kind.TOOL)
            .map(Kind::dimension)
            .filter(dimension -> request.spend().usage().by(dimension, 2).size() > 1)
            .findFirst()
            .orElse(Kind.USER.dimension()));
  }

  static SpendChart of(PageRequest request, Dimension usual) {
    Dimension stack = request.url().dimension("stack", usual);
    if (stack.kind() == Kind.DAY) {
      throw new InputException("The chart is by day already; stack it by another dimension");
    }
    Period period = request.period();
    boolean hourly =
        period.length() <= MAX_DAYS_BY_HOUR && request.session().summary().knowsHoursOf(period);
    List<Dimension> choices =
        Stream.of(
                STACKS.stream().map(Kind::dimension),
                request.session().storedValues().labelKeys().stream()
                    .limit(1)
                    .map(Dimension::label),
                Stream.of(usual, stack))
            .flatMap(Function.identity())
            .distinct()
            .toList();
    String title = "Compute by " + (hourly ? "hour" : "day");
    List<Page.Link> tabs = request.tabs("chart", "stack", choices, stack, Dimension::title);
    if (period.length() > Chart.MAX_DAYS) {
      return new SpendChart(title, tabs, null, false);
    }
    Breakdown top = request.spend().by(stack, MAX_SERIES);
    List<String> series = new ArrayList<>(top.rows().stream().map(Breakdown.Line::name).toList());
    List<@Nullable String> keys = new ArrayList<>();
    top.rows().forEach(line -> keys.add(line.key()));
    List<Integer> colours = SeriesColours.of(request.session(), stack, keys);
    if (top.truncated() || series.isEmpty()) {
      series.add(series.isEmpty() ? "Cost" : "All others");
      colours.add(SeriesColours.GREY);
    }
    TimeBuckets buckets = hourly ? TimeBuckets.hours(period) : TimeBuckets.days(period);
    double[][] costs =
        request.spend().usage().series(stack, keys, buckets::indexOf, buckets.size());
    Map<LocalDate, DaySpend> days = Maps.uniqueIndex(request.spend().days(), DaySpend::day);
    List<Chart.Point> points = new ArrayList<>();
    for (int index = 0; index < buckets.size(); index++) {
      ZonedDateTime start = buckets.range(index).lowerEndpoint().atZone(period.zone());
      DaySpend day = days.get(start.toLocalDate());
      if (day == null) {
        continue;
      }
      Coverage.Extent extent =
          hourly ? request.spend().extent(day, buckets.range(index)) : day.extent();
      boolean known =
          day.totals().cost() != null
              && (extent != Coverage.Extent.MISSING || Arrays.stream(costs[index]).sum() > 0);
      List<@Nullable Double> values = new ArrayList<>();
      for (int row = 0; row < series.size(); row++) {
        values.add(known ? costs[index][row] : null);
      }
      points.add(
          Chart.Point.of(start, hourly, extent, known ? why(request, day.day()) : null, values));
    }
    return new SpendChart(
        title,
        tabs,
        Chart.of(request, "chart", Chart.Shape.BAR, Display.MONEY, series, colours, points),
        points.stream().anyMatch(point -> point.extent() == Coverage.Extent.MISSING));
  }

  private static PageUrl why(PageRequest request, LocalDate day) {
    return request
        .to("/why")
        .without(Kind.DAY.dimension())
        .during(day, day)
        .with("against", PeriodComparison.Against.WEEK);
  }
}
