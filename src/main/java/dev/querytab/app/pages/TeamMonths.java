package dev.querytab.app.pages;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.querytab.analysis.finance.BudgetUse;
import dev.querytab.analysis.finance.MonthlyBill;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Each team's compute by month, marked where its budget was exceeded. With storage, a column sums
 * to the month's total.
 *
 * @param legend what the marks mean
 */
public record TeamMonths(Grid grid, String legend) {
  private record Row(
      String name,
      Function<MonthlyBill, @Nullable BigDecimal> cost,
      Predicate<MonthlyBill> estimated,
      Function<MonthlyBill, @Nullable String> doubt,
      List<Budget> budgets,
      String style) {}

  private static final String AT_LEAST = "at least";
  private static final int TEAMS = 15;
  private static final int MONTHS_ON_A_PHONE = 3;
  private static final DateTimeFormatter HEADING =
      DateTimeFormatter.ofPattern("MMM ’yy", Locale.US);

  static TeamMonths of(PageRequest request, List<MonthlyBill> history, List<Budget> budgets) {
    Formats formats = request.formats();
    List<MonthlyBill> months = history.stream().dropWhile(bill -> bill.total() == null).toList();
    List<Row> rows = months.isEmpty() ? List.of() : rows(request, months, budgets);
    BiPredicate<Row, MonthlyBill> over =
        (row, bill) ->
            row.budgets().stream()
                .map(budget -> BudgetUse.of(request.session(), budget, history, bill))
                .anyMatch(use -> use.standing() == BudgetUse.Standing.OVER);
    GridBuilder<Row> grid =
        new GridBuilder<>(rows)
            .text("team", "Team", Row::name)
            .style("stacked")
            .tone(Row::style)
            .detail(row -> amounts(row.budgets(), formats));
    for (MonthlyBill bill : months) {
      Function<Row, @Nullable BigDecimal> cost = row -> row.cost().apply(bill);
      grid.money(
              bill.month().toString(),
              HEADING.format(bill.month()) + (isWhole(bill) ? "" : "*"),
              cost::apply)
          .shownAs(
              row ->
                  cost.apply(row) == null
                      ? "-"
                      : formats.money(cost.apply(row), row.estimated().test(bill)))
          .detail(row -> cost.apply(row) == null ? null : row.doubt().apply(bill))
          .tone(row -> row.style() + (over.test(row, bill) ? " over" : ""));
      if (months.size() - months.indexOf(bill) > MONTHS_ON_A_PHONE) {
        grid.minor();
      }
    }
    for (MonthlyBill bill : months) {
      grid.csvOnly(
          bill.month() + "_complete",
          row ->
              bill.isComplete()
                  && row.cost().apply(bill) != null
                  && row.doubt().apply(bill) == null);
    }
    String legend =
        "Each team's compute; Showback also shares out storage."
            + (rows.stream().allMatch(row -> row.budgets().isEmpty())
                ? ""
                : " ▲ Over the budget for that month, quarter or year.")
            + (months.stream().allMatch(TeamMonths::isWhole)
                ? ""
                : " * Incomplete; a dash is unknown.")
            + (months.stream().allMatch(bill -> bill.teamsKnown() || bill.teams().isEmpty())
                ? ""
                : " Jobs of unknown team are under (no team), so any team may have spent more.");
    return new TeamMonths(
        grid.downloadAs("teams to " + history.get(history.size() - 1).month())
            .build(request, "team-months"),
        legend);
  }

  private static boolean isWhole(MonthlyBill bill) {
    return bill.isComplete() && bill.teamsKnown();
  }

  private static List<Row> rows(
      PageRequest request, List<MonthlyBill> months, List<Budget> budgets) {
    MonthlyBill now = months.get(months.size() - 1);
    List<Row> teams =
        months.stream()
            .flatMap(bill -> bill.teams().keySet().stream())
            .distinct()
            .sorted(
                Comparator.comparing(now::computeOf, Amounts.LARGEST_FIRST)
                    .thenComparing(team -> team.orElse("")))
            .map(team -> team(team, budgets))
            .toList();
    int limit = request.limit("team-months", TEAMS);
    List<Row> rows = new ArrayList<>();
    List<Row> others = new ArrayList<>();
    for (Row team : teams) {
      (rows.size() < limit || !team.budgets().isEmpty() ? rows : others).add(team);
    }
    if (!others.isEmpty()) {
      rows.add(
          new Row(
              Formats.count(others.size(), "other team"),
              bill -> Amounts.sumOrNull(others, team -> team.cost().apply(bill)),
              bill -> others.stream().anyMatch(team -> team.estimated().test(bill)),
              bill ->
                  others.stream().allMatch(team -> team.doubt().apply(bill) == null)
                      ? null
                      : AT_LEAST,
              List.of(),
              ""));
    }
    rows.add(
        new Row(
            "(all storage)",
            bill -> bill.storage().cost(),
            bill -> bill.storage().estimated(),
            bill -> bill.storage().unpriced() == 0 ? null : AT_LEAST,
            List.of(),
            ""));
    rows.add(
        new Row(
            "Total",
            MonthlyBill::total,
            MonthlyBill::estimated,
            bill -> bill.hasAllOfCompute() && bill.storage().unpriced() == 0 ? null : AT_LEAST,
            on(List.of(), budgets),
            "lead"));
    return rows;
  }

  private static Row team(Optional<String> key, List<Budget> budgets) {
    Dimension dimension = Kind.TEAM.dimension();
    return new Row(
        key.orElse(dimension.unattributed()),
        bill -> bill.computeOf(key),
        bill -> bill.teams().getOrDefault(key, Totals.ZERO).estimated(),
        bill ->
            bill.hasAllOf(key)
                ? null
                : key.isEmpty() && !bill.teamsKnown() ? "or team unknown" : AT_LEAST,
        on(List.of(new Condition(dimension, key.orElse(null))), budgets),
        "");
  }

  private static List<Budget> on(List<Condition> conditions, List<Budget> budgets) {
    return budgets.stream().filter(budget -> budget.conditions().equals(conditions)).toList();
  }

  private static @Nullable String amounts(List<Budget> budgets, Formats formats) {
    return Strings.emptyToNull(
        budgets.stream()
            .map(
                budget ->
                    formats.money(budget.amount())
                        + " a "
                        + Ascii.toLowerCase(budget.term().name()))
            .collect(Collectors.joining("\n")));
  }
}
