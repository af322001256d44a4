package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.explain.Cause;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.facts.Accounts;
import dev.querytab.model.filter.Dimension;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Causes as a list whose rows open to their children, with the grid that downloads them all. */
public record CauseTree(List<Row> rows, Grid grid) {
  /**
   * The name, if any, links to the page that has the cause's figures. The bar is a width in
   * percent.
   */
  public record Row(
      String amount,
      String tone,
      String bar,
      String name,
      @Nullable String href,
      String detail,
      List<Row> children) {}

  static CauseTree of(
      PageRequest request, PeriodComparison comparison, List<Cause> causes, String id) {

    Grid grid =
        new GridBuilder<>(Cause.flatten(causes, Integer.MAX_VALUE))
            .count("level", "Level", Cause.Nested::level)
            .add("delta", "Change", Display.CHANGE, row -> row.cause().delta())
            .text("sentence", "Why", row -> row.cause().sentence())
            .csvOnly("cause", row -> row.cause().kind().key())
            .csvOnly("dimension", row -> Objects.toString(row.cause().dimension(), null))
            .csvOnly("key", row -> row.cause().key())
            .csvOnly("first_day", row -> row.cause().firstDay())
            .ifEmpty(requireNonNullElse(comparison.timesLeftOut(), "Nothing changed."))
            .build(request, id);
    // What cannot be compared is no part of the headline's change, so it comes last.
    List<Cause> shown = causes.stream().sorted(Comparator.comparing(comparison::isGap)).toList();
    double largest =
        causes.stream()
            .filter(cause -> !comparison.isGap(cause))
            .mapToDouble(cause -> Math.abs(cause.delta().doubleValue()))
            .max()
            .orElse(0);
    return new CauseTree(rows(request, shown, largest), grid);
  }

  private static List<Row> rows(PageRequest request, List<Cause> causes, double largest) {
    return causes.stream()
        .map(
            cause -> {
              PageUrl page = page(request, cause);
              return new Row(
                  request.formats().signedMoney(cause.delta()),
                  cause.kind() == Cause.Kind.OTHER
                      ? "quiet"
                      : cause.delta().signum() > 0 ? "up" : "down",
                  String.valueOf(
                      Math.min(
                          100, Math.round(100 * Math.abs(cause.delta().doubleValue()) / largest))),
                  Accounts.shorten(requireNonNullElse(cause.name(), "")),
                  page == null ? null : page.href(),
                  Accounts.shorten(cause.detail()),
                  rows(request, cause.children(), largest));
            })
        .toList();
  }

  private static @Nullable PageUrl page(PageRequest request, Cause cause) {
    Dimension dimension = cause.dimension();
    if (dimension == null) {
      return null;
    }
    return switch (dimension.kind()) {
      case TOOL, TEAM -> {
        PageUrl queries = request.to("/explore").and(dimension, cause.key());
        yield cause.table() == null
            ? queries
            : queries.and(Dimension.Kind.TABLE.dimension(), cause.table());
      }
      default -> request.detail(dimension, cause.key());
    };
  }
}
