package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.explain.Bill;
import dev.querytab.analysis.finance.MonthlyBill;
import dev.querytab.analysis.finance.YearProjection;
import dev.querytab.analysis.finance.YearProjection.Estimate;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.model.input.TypedNumbers;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The twelve months to come, and the form that sets their growth.
 *
 * @param chart null if there is no projection, and then so is the grid
 */
public record ProjectionPanel(
    Page.Stat stat,
    String sentence,
    String method,
    @Nullable Chart chart,
    @Nullable Grid grid,
    PageUrl action,
    Form form) {

  private static final String LABEL = "Next 12 months";
  private static final double MAX_GROWTH = 0.5;

  static ProjectionPanel of(PageRequest request, List<MonthlyBill> history) {
    Form form = Form.of(request.url());
    Double growth = form.optional("growth", ProjectionPanel::parse).orElse(null);
    if (form.isRefused() && request.wantsCsv()) {
      throw new InputException("growth: " + form.error("growth"));
    }
    PageUrl action = request.url().without("growth");
    YearProjection projection = YearProjection.of(history, growth).orElse(null);
    if (projection == null) {
      return new ProjectionPanel(
          new Page.Stat(LABEL, Formats.UNKNOWN, "needs a complete month"),
          "The projection is unknown: it starts from a complete month that has a cost.",
          "",
          null,
          null,
          action,
          form);
    }
    Formats formats = request.formats();
    MonthlyBill base =
        history.stream()
            .filter(bill -> bill.month().equals(projection.base()))
            .findFirst()
            .orElseThrow();
    String total = formats.money(projection.total().expected());
    String range = range(projection.total(), formats);
    return new ProjectionPanel(
        new Page.Stat(LABEL, formats.money(projection.total().expected(), true), range)
            .exactly(projection.total().expected(), formats),
        "%s to %s: about %s%s, %s."
                .formatted(
                    Months.name(projection.months().firstKey()),
                    Months.name(projection.months().lastKey()),
                    total,
                    base.storage().cost() == null ? " without storage" : "",
                    range)
            + overtaken(request, projection),
        method(projection, growth != null),
        chart(request, history, projection),
        grid(request, projection),
        action,
        form);
  }

  /** A sentence for when the first projected month has already cost more; else empty. */
  private static String overtaken(PageRequest request, YearProjection projection) {
    YearMonth first = projection.months().firstKey();
    Period days = Months.period(first, request.session().settings().zone());
    BigDecimal spent = Bill.of(new Spend(request.session(), Filter.all(days))).total();
    BigDecimal expected = requireNonNull(projection.months().get(first)).expected();
    if (spent == null || spent.compareTo(expected) <= 0) {
      return "";
    }
    Formats formats = request.formats().apart(spent, expected);
    return " That may be low: %s has already cost %s, against %s projected."
        .formatted(Months.name(first), formats.money(spent), formats.money(expected));
  }

  private static double parse(String typed) {
    String expected = "Type a percentage from -50% to 50%, such as 2.5%";
    double growth;
    try {
      growth = TypedNumbers.percent(typed).movePointLeft(2).doubleValue();
    } catch (InputException e) {
      throw new InputException(expected, e);
    }
    if (Math.abs(growth) > MAX_GROWTH) {
      throw new InputException(expected);
    }
    return growth;
  }

  private static String range(Estimate estimate, Formats formats) {
    return estimate.low() == null
        ? "range unknown"
        : "likely " + formats.money(estimate.low()) + " to " + formats.money(estimate.high());
  }

  private static String method(YearProjection projection, boolean asked) {
    String start = "It starts from the average day of " + Months.name(projection.base());
    String rate =
        "%s a month (%s a year)"
            .formatted(
                BillMonths.signed(projection.growth()),
                BillMonths.signed(Math.pow(1 + projection.growth(), 12) - 1));
    Double trend = projection.trend();
    if (trend == null) {
      return "%s, and assumes %s. A trend and a range need %s complete months; the history has %s."
          .formatted(
              start,
              asked ? rate : "no growth",
              YearProjection.MIN_MONTHS,
              projection.historyMonths());
    }
    String history = "the trend of " + projection.historyMonths() + " complete months";
    return "%s, and assumes %s%s. The range comes from how far those months strayed from their trend, and aims to hold four times in five. It does not use later days, or allow for new prices and plans."
        .formatted(
            start,
            rate,
            asked ? "; " + history + " is " + BillMonths.signed(trend) : ", " + history);
  }

  private static Chart chart(
      PageRequest request, List<MonthlyBill> history, YearProjection projection) {
    List<Chart.Point> points = new ArrayList<>();
    history.stream()
        .dropWhile(bill -> bill.total() == null)
        .takeWhile(bill -> !bill.month().isAfter(projection.base()))
        .forEach(
            bill -> {
              // An incomplete month's total would draw a dip that did not happen.
              BigDecimal total = bill.isComplete() ? bill.total() : null;
              BigDecimal start = bill.month().equals(projection.base()) ? total : null;
              BigDecimal edge = projection.trend() == null ? null : start;
              points.add(
                  BillMonths.point(
                      bill.month(), BillMonths.extent(bill), null, total, start, edge, edge));
            });
    projection
        .months()
        .forEach(
            (month, cost) ->
                points.add(
                    BillMonths.point(
                        month, null, null, null, cost.expected(), cost.low(), cost.high())));
    List<String> series = List.of("Actual", "Projected", "Low", "High");
    List<Integer> colours = List.of(0, 1, SeriesColours.GREY, SeriesColours.GREY);
    return Chart.of(
        request,
        "projection-chart",
        Chart.Shape.PROJECTION,
        Display.MONEY,
        series,
        colours,
        points);
  }

  private static Grid grid(PageRequest request, YearProjection projection) {
    return new GridBuilder<>(List.copyOf(projection.months().entrySet()))
        .text("month", "Month", Map.Entry::getKey)
        .shownAs(row -> Months.shortName(row.getKey()))
        .style("time")
        .money("low", "Low", row -> row.getValue().low())
        .money("expected", "Projected", row -> row.getValue().expected())
        .style("lead")
        .money("high", "High", row -> row.getValue().high())
        .downloadAs("projection from " + projection.months().firstKey())
        .build(request, "projection");
  }
}
