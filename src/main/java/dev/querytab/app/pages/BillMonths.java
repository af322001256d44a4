package dev.querytab.app.pages;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.querytab.analysis.finance.MonthlyBill;
import dev.querytab.analysis.invoice.MonthAmount;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Months;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The review's months by kind of charge, as a chart and as a table. */
final class BillMonths {
  private BillMonths() {}

  /** The last month is kept even if it has none. */
  static List<MonthlyBill> sinceFirstData(List<MonthlyBill> history) {
    MonthlyBill last = history.get(history.size() - 1);
    return history.stream()
        .dropWhile(
            bill ->
                !bill.equals(last)
                    && bill.total() == null
                    && bill.compute().jobs() == 0
                    && bill.invoice() == null
                    && bill.streaming() == null)
        .toList();
  }

  static Chart chart(PageRequest request, List<MonthlyBill> history) {
    List<Chart.Point> points =
        history.stream()
            .map(
                bill ->
                    point(
                        bill.month(),
                        extent(bill),
                        bill.total() == null ? null : request.url().with("month", bill.month()),
                        bill.onDemand(),
                        bill.slots(),
                        bill.storage().cost()))
            .toList();
    List<String> series = List.of("On-demand compute", "Slots", "Storage");
    return Chart.of(request, "chart", Chart.Shape.BAR, Display.MONEY, series, false, points);
  }

  static Chart.Point point(
      YearMonth month,
      Coverage.@Nullable Extent extent,
      @Nullable PageUrl link,
      @Nullable BigDecimal... amounts) {
    List<@Nullable Double> values = new ArrayList<>();
    for (BigDecimal amount : amounts) {
      values.add(amount == null ? null : amount.doubleValue());
    }
    return new Chart.Point(Months.shortName(month), month.toString(), extent, link, values, null);
  }

  static Coverage.Extent extent(MonthlyBill bill) {
    return bill.total() == null
        ? Coverage.Extent.MISSING
        : bill.isComplete() ? Coverage.Extent.COMPLETE : Coverage.Extent.PARTIAL;
  }

  /** Newest first. Streaming and the invoice have columns only if some month has them. */
  static Grid grid(PageRequest request, List<MonthlyBill> history) {
    Formats formats = request.formats();
    Function<MonthlyBill, @Nullable Double> growth =
        bill ->
            history.indexOf(bill) == 0
                ? null
                : growth(history.get(history.indexOf(bill) - 1), bill);
    GridBuilder<MonthlyBill> grid =
        new GridBuilder<>(Lists.reverse(history))
            .text("month", "Month", MonthlyBill::month)
            .shownAs(bill -> Months.shortName(bill.month()))
            .detail(bill -> Strings.emptyToNull(String.join("; ", bill.gaps())))
            .style("month")
            .money("on_demand", "On demand", MonthlyBill::onDemand)
            .dashIfNull()
            .minor()
            .money("slots", "Slots", MonthlyBill::slots)
            .dashIfNull()
            .minor()
            .money("storage", "Storage", bill -> bill.storage().cost())
            .dashIfNull()
            .minor()
            .money("total", "Total", MonthlyBill::total)
            .shownAs(bill -> formats.money(bill.total(), bill.estimated()))
            .style("lead")
            .share("change", "Change", growth::apply)
            .shownAs(
                bill -> Optional.ofNullable(growth.apply(bill)).map(BillMonths::signed).orElse("-"))
            .csvOnly("estimated", MonthlyBill::estimated)
            .csvOnly("coverage", bill -> Ascii.toLowerCase(bill.state().name()))
            .csvOnly("gaps", bill -> String.join("; ", bill.gaps()));
    if (streams(history)) {
      beside(grid, "streaming", "Streaming*", MonthlyBill::streaming).minor();
    }
    if (history.stream().anyMatch(bill -> bill.invoice() != null)) {
      beside(grid, "invoice", "Google's invoice", MonthlyBill::invoice)
          .link(
              bill ->
                  bill.invoice() == null
                      ? null
                      : request.to("/invoice").with("month", bill.month()));
    }
    return grid.downloadAs("bill to " + history.get(history.size() - 1).month())
        .build(request, "bill");
  }

  static boolean streams(List<MonthlyBill> history) {
    return history.stream().anyMatch(bill -> bill.streaming() != null);
  }

  private static GridBuilder<MonthlyBill> beside(
      GridBuilder<MonthlyBill> grid,
      String name,
      String heading,
      Function<MonthlyBill, @Nullable MonthAmount> figure) {
    Function<MonthlyBill, Optional<MonthAmount>> known =
        bill -> Optional.ofNullable(figure.apply(bill));
    return grid.csvOnly(
            name + "_complete", bill -> known.apply(bill).map(MonthAmount::whole).orElse(null))
        .money(name, heading, bill -> known.apply(bill).map(MonthAmount::amount).orElse(null))
        .dashIfNull()
        .detail(
            bill -> known.apply(bill).map(each -> each.whole() ? null : "in part").orElse(null));
  }

  /** As a share of the earlier total; null if the two cannot be compared. */
  static @Nullable Double growth(MonthlyBill earlier, MonthlyBill later) {
    BigDecimal change = later.changeFrom(earlier);
    BigDecimal from = earlier.total();
    return change == null || from == null || from.signum() == 0
        ? null
        : change.doubleValue() / from.doubleValue();
  }

  static String signed(double share) {
    return (share > 0 ? "+" : share < 0 ? "-" : "") + Formats.percent(Math.abs(share));
  }
}
