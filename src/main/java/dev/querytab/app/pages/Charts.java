package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.DaySpend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.Accounts;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Json;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Charts, each with the table behind it. */
final class Charts {
  /**
   * One place along the axis.
   *
   * @param extent null for a time to come
   * @param values by series; null where unknown
   */
  record Point(
      String label,
      String key,
      Coverage.@Nullable Extent extent,
      @Nullable PageUrl link,
      List<@Nullable Double> values) {}

  private static final int MAX_SERIES = 5;
  private static final int MAX_DAYS_BY_HOUR = 3;
  private static final int MAX_DAYS = 1100;
  private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("EEE d MMM", Locale.US);
  private static final DateTimeFormatter HOUR = DateTimeFormatter.ofPattern("EEE HH:mm", Locale.US);

  private static final List<Dimension> STACKS =
      Stream.of(
              Dimension.Kind.USER,
              Dimension.Kind.FINGERPRINT,
              Dimension.Kind.TEAM,
              Dimension.Kind.TOOL,
              Dimension.Kind.PROJECT,
              Dimension.Kind.TABLE,
              Dimension.Kind.STATEMENT)
          .map(Dimension.Kind::dimension)
          .toList();

  private Charts() {}

  /** Spend by day, or by hour for a few days, stacked by the dimension that the reader picks. */
  static Panel spend(PageRequest request, Dimension usual) {
    Dimension stack = request.url().dimension("stack", usual);
    if (stack.kind() == Dimension.Kind.DAY) {
      throw new InputException("The chart is by day already; stack it by another dimension");
    }
    Period period = request.period();
    boolean hourly =
        period.length() <= MAX_DAYS_BY_HOUR && request.session().summary().knowsHoursOf(period);
    List<Dimension> choices =
        Stream.of(
                STACKS.stream(),
                request.spend().usage().labelKeys().stream().limit(1).map(Dimension::label),
                Stream.of(usual, stack))
            .flatMap(Function.identity())
            .distinct()
            .toList();
    Panel panel =
        new Panel("chart", "Compute by " + (hourly ? "hour" : "day"))
            .withTabs(request.tabs("chart", "stack", choices, stack, Dimension::title));
    if (period.length() > MAX_DAYS) {
      return panel.withIntro("A chart has room for three years of days. Choose a shorter period.");
    }
    Breakdown top = request.spend().by(stack, MAX_SERIES);
    List<String> series = new ArrayList<>(top.rows().stream().map(Breakdown.Line::name).toList());
    if (top.truncated() || series.isEmpty()) {
      series.add(series.isEmpty() ? "Cost" : "All others");
    }
    List<@Nullable String> keys = new ArrayList<>();
    top.rows().forEach(line -> keys.add(line.key()));
    TimeBuckets buckets = hourly ? TimeBuckets.hours(period) : TimeBuckets.days(period);
    double[][] costs =
        request
            .session()
            .select(request.filter(), stack)
            .series(stack, keys, buckets::indexOf, buckets.size());
    Map<LocalDate, DaySpend> days =
        request.spend().days().stream()
            .collect(Collectors.toMap(DaySpend::day, Function.identity()));
    List<Point> points = new ArrayList<>();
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
          new Point(
              (hourly ? HOUR : DAY).format(start),
              hourly ? start.toOffsetDateTime().toString() : day.day().toString(),
              extent,
              known ? why(request, day.day()) : null,
              values));
    }
    boolean gaps = points.stream().anyMatch(point -> point.extent() == Coverage.Extent.MISSING);
    panel.withIntro(
        "Click a day to see why it differs from the week before. Pale bars are partly collected"
            + (gaps ? "; hatched stretches have no data." : "."));
    return draw(request, panel, "bar", Display.MONEY, series, top.truncated(), points);
  }

  /** The mean cost of a run on each day. */
  static Panel costPerRun(PageRequest request) {
    List<Point> points = new ArrayList<>();
    for (DaySpend day :
        request
            .spend()
            .days()
            .subList(
                Math.max(0, request.spend().days().size() - MAX_DAYS),
                request.spend().days().size())) {
      long runs = day.totals().jobs() - day.totals().unpricedJobs();
      points.add(
          point(
              day.day(),
              day.extent(),
              runs == 0 ? null : day.totals().pricedCost().doubleValue() / runs));
    }
    return draw(
        request,
        new Panel("per-run", "Cost per run"),
        "line",
        Display.UNIT_MONEY,
        List.of("Mean cost of a run"),
        false,
        points);
  }

  static Point point(LocalDate day, Coverage.@Nullable Extent extent, @Nullable Double... values) {
    return new Point(DAY.format(day), day.toString(), extent, null, Arrays.asList(values));
  }

  private static PageUrl why(PageRequest request, LocalDate day) {
    return request
        .to("/why")
        .without(Dimension.Kind.DAY.dimension())
        .during(day, day)
        .with("against", PeriodComparison.Against.WEEK);
  }

  static Panel draw(
      PageRequest request,
      Panel panel,
      String shape,
      Display type,
      List<String> series,
      boolean lastIsRest,
      List<Point> points) {
    ObjectNode chart =
        Json.object()
            .put("shape", shape)
            .put(
                "unit",
                type == Display.BYTES
                    ? "bytes"
                    : type == Display.DECIMAL ? "number" : request.formats().currency())
            .put("lastIsRest", lastIsRest);
    series.stream().map(Accounts::shorten).forEach(chart.putArray("series")::add);
    ArrayNode array = chart.putArray("points");
    for (Point point : points) {
      ObjectNode json =
          array
              .addObject()
              .put("label", point.label())
              .put("extent", word(requireNonNullElse(point.extent(), Coverage.Extent.COMPLETE)))
              .put("href", point.link() == null ? null : point.link().href());
      point.values().forEach(json.putArray("values")::add);
    }
    GridBuilder<Point> listing =
        new GridBuilder<>(points)
            .text("time", "When", Point::key)
            .shownAs(Point::label)
            .style("time")
            .link(Point::link)
            .text("coverage", "Data", point -> word(point.extent()))
            .style("time");
    for (int index = 0; index < series.size(); index++) {
      int column = index;
      listing.add(series.get(index), series.get(index), type, point -> point.values().get(column));
    }
    panel.rows(request, listing, "There is nothing to draw.");
    panel.chart = points.isEmpty() ? null : chart.toString();
    return panel;
  }

  private static String word(Coverage.@Nullable Extent extent) {
    return extent == null ? "future" : extent.name().toLowerCase(Locale.ROOT);
  }
}
