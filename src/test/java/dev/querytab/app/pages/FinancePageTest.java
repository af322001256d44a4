package dev.querytab.app.pages;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static dev.querytab.app.pages.TestPages.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Bills;
import dev.querytab.Fixtures;
import dev.querytab.analysis.explain.Bill;
import dev.querytab.analysis.finance.BillHistory;
import dev.querytab.analysis.finance.MonthlyBill;
import dev.querytab.analysis.showback.MonthlyStatement;
import dev.querytab.analysis.showback.Showback;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.app.cli.Cli;
import dev.querytab.app.pages.FinancePage.FinanceView;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Months;
import dev.querytab.store.EmptyStore;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * March is collected from the 20th, April has only May's sizes, and August to the 10th. A TiB is
 * $6.25.
 *
 * <pre>
 *         growth   risk              storage  total
 * March   $12.50   -                 unknown  $12.50
 * April   -        -                 ≈ $20    $20
 * May     $50      $25 (on 1 May)    $20      $95
 * June    $100     $6 of slots       $30      $136
 * July    $75      $12.50 (31 July)  $30      $117.50
 * </pre>
 */
class FinancePageTest {
  private static final String CONFIG =
      """
      budgets:
        - {name: Growth, amount: 80, where: team=growth}
        - {name: Risk, amount: 20, where: team=risk}
        - {name: All, amount: 130}
        - {name: Shop, amount: 200, where: project=shop}
        - {name: Daily, amount: 1, per: day}
      """;

  private static Cli cli;

  @BeforeAll
  static void plant(@TempDir Path home) {
    cli = new Cli(home);
    EmptyStore.copyTo(cli.data());
    Bills bills = new Bills(cli);
    bills.collected("2026-03-20", "2026-03-31", ran("growth", "03-25", 2));
    bills.collected(
        "2026-05-01",
        "2026-08-10",
        ran("risk", "05-01", 4),
        ran("growth", "05-15", 8),
        ran("growth", "06-15", 16),
        ran("risk", "06-16", 0).reserved("ENTERPRISE", 360_000_000L),
        ran("growth", "07-15", 12),
        ran("risk", "07-31", 2),
        ran("growth", "08-05", 1));
    bills.used("shop.sales", 1000, "2026-05-02", "2026-05-31");
    bills.used("shop.sales", 1500, "2026-06-01", "2026-08-10");
    bills.billed(
        Bills.line("2026-06-15", "Analysis", "100").credit("DISCOUNT", "-10"),
        Bills.line("2026-06-30", "Analysis", "7").invoice("2026-07"));
  }

  private static Fixtures.Export ran(String team, String day, int tib) {
    return job(team + day)
        .labels("team=" + team)
        .at("2026-" + day + "T18:00:00Z")
        .billed(tib * TIB);
  }

  private static FinanceView open(String query) {
    return open(CONFIG, query);
  }

  private static FinanceView open(String config, String query) {
    return TestPages.open(cli, config, FinancePage::of, query);
  }

  private static List<String> cells(Grid grid, int column) {
    return grid.rows().stream()
        .map(row -> row.get(column))
        .map(cell -> cell.text() + (cell.style().contains("over") ? "▲" : ""))
        .toList();
  }

  @Test
  void theLastWholeMonthLeadsAndGapsAreMarked() {
    FinanceView page = open("team=risk");

    assertThat(page.headline())
        .isEqualTo("BigQuery cost $118 in July 2026, $18.50 less than in June.");
    // 117.50 / 31 against 136 / 30.
    assertThat(page.stats().get(1).detail()).isEqualTo("-16.4% a day: 31 days against 30");
    assertThat(column(page, "bill", "total")).containsExactly("117.5", "136", "95", "2E+1", "12.5");
    assertThat(column(page, "bill", "slots")).startsWith("0", "6", "0", "null");
    assertThat(column(page, "bill", "coverage"))
        .startsWith("complete", "complete", "complete", "missing", "partial");
    assertThat(column(page, "bill", "change").subList(2, 5)).containsOnly("null");
    assertThat(column(page, "bill", "invoice")).startsWith("7", "9E+1", "null");
    assertThat(column(page, "bill", "invoice_complete")).startsWith("false", "false", "null");
    assertThat(cli.json("invoice", "--month", "2026-06").findValue("total").get("google").asText())
        .isEqualTo("90");
    assertThat(page.notes().get(0)).contains("filters do not apply");
  }

  @Test
  void everyMonthAndTeamIsAsInShowbackAndTheOverview() {
    TestPages.open(
        cli,
        CONFIG,
        request -> {
          for (MonthlyBill bill :
              BillHistory.endingWith(request.session(), YearMonth.of(2026, 9))) {
            MonthlyStatement statement = new Showback(request.session()).of(bill.month());
            Formats cents = request.formats().exact();
            assertThat(cents.money(bill.total(), bill.estimated()))
                .as(bill.month().toString())
                .isEqualTo(cents.money(statement.total().cost(), statement.total().estimated()));
            if (bill.compute().cost() != null) {
              Spend spend =
                  new Spend(
                      request.session(),
                      Filter.all(Months.period(bill.month(), bill.period().zone())));
              assertThat(Bill.of(spend).total()).isEqualByComparingTo(bill.total());
            }
            bill.teams()
                .forEach(
                    (key, totals) ->
                        assertThat(statement.teams())
                            .filteredOn(team -> key.equals(Optional.ofNullable(team.key())))
                            .extracting(MonthlyStatement.Team::compute)
                            .containsExactly(totals.cost()));
          }
          return 0;
        },
        "");
  }

  @Test
  void causesSumToTheChangeBetweenMonthsOfDifferentLength() {
    // 136 - 95: growth +50 and risk's slots +6, storage +10, and 1 May has no match.
    FinanceView june = open("month=2026-06");
    assertThat(june.change().basis()).contains("1 to 30 Jun 2026 against 2 to 31 May 2026");
    assertThat(
            june.change().causes().rows().stream()
                .mapToDouble(row -> Double.parseDouble(row.amount().replace("$", "")))
                .sum())
        .isEqualTo(41);
    assertThat(june.change().causes().rows())
        .extracting(row -> row.amount() + " " + row.detail())
        .endsWith(
            "+$10.00 Storage.", "-$25.00 The month is 1 day shorter: the cost of 1 May 2026.");
    assertThat(open("").change().causes().rows())
        .extracting(row -> row.amount() + " " + row.detail())
        .endsWith("+$12.50 The month is 1 day longer: the cost of 31 Jul 2026.");
  }

  @Test
  void budgetsAreSetAgainstTheMonth() {
    FinanceView june = open("month=2026-06");

    assertThat(june.headline()).endsWith("2\u00a0budgets were exceeded.");
    assertThat(cells(june.budgets(), 4))
        .containsExactly("$20.00 over", "$14.00 under", "$6.00 over", "$64.00 under");
    Grid teams = june.teams().grid();
    assertThat(cells(teams, 0)).containsExactly("growth", "risk", "(all storage)", "Total");
    assertThat(cells(teams, 1)).as("March").startsWith("$12.50", "-");
    assertThat(cells(teams, 3)).as("May").startsWith("$50.00", "$25.00▲");
    assertThat(cells(teams, 4))
        .as("June")
        .containsExactly("$100▲", "≈\u00a0$6.00", "$30.00", "≈\u00a0$136▲");
  }

  @Test
  void aLongerTermAddsUpItsMonths() {
    String config =
        """
        budgets:
          - {name: Quarter, amount: 140, per: quarter, where: team=growth}
          - {name: Year, amount: 5000, per: year, where: team=growth}
          - {name: Risk, amount: 92, per: quarter, where: team=risk}
          - {name: Shop, amount: 230, per: quarter, where: project=shop}
        """;

    // Without April's jobs, growth has 50 + 100 and shop 20 + 95 + 136: enough only to be over.
    assertThat(cells(open(config, "month=2026-06").budgets(), 4))
        .containsExactly(
            "At least $10.00 over",
            "Unknown: data is missing",
            "Unknown: data is missing",
            "At least $21.00 over");
    // July is 31 of 92 days. Growth: 75 - 47.17. Risk: 31 - 12.50. Shop: 117.50 - 77.50.
    assertThat(cells(open(config, "").budgets(), 4))
        .containsExactly(
            "$27.83 above plan",
            "Unknown: data is missing",
            "$18.50 under plan",
            "$40.00 above plan");
  }

  @Test
  void anIncompleteMonthClaimsNoChangeAndNoRoomInABudget() {
    FinanceView march = open("month=2026-03");
    assertThat(march.headline()).contains("at least", "only partly collected");
    assertThat(column(march, "budgets", "standing")).containsOnly("unknown");
    assertThat(march.projection().sentence()).startsWith("The projection is unknown");
    assertThat(open("month=2030-01").headline())
        .isEqualTo("What BigQuery cost in January 2030 is unknown.");
    // 6.25 and ten days of storage at 30 / 31.
    FinanceView august = open("month=2026-08");
    // 80 × 10 / 31 - 6.25.
    assertThat(cells(august.budgets(), 4)).startsWith("$19.56 under plan so far");
    assertThat(august.headline()).isEqualTo("BigQuery cost $15.93 in August 2026 so far.");
  }

  @Test
  void growthIsReadAsTypedAndASlipKeepsThePage() {
    // August is as long as July: 117.50 × 1.1, and × 0.98.
    assertThat(column(open("growth=10 %"), "projection", "expected")).startsWith("129.25");
    assertThat(column(open("growth=-2"), "projection", "expected")).startsWith("115.15");
    ProjectionPanel slip = open("growth=fast&month=2026-05").projection();
    assertThat(slip.form().error("growth")).contains("a percentage");
    assertThat(slip.form().value("growth")).isEqualTo("fast");
    // 95 × 30 / 31.
    assertThat(slip.sentence())
        .endsWith(
            "range unknown. That may be low: June 2026 has already cost $136, against $91.94 projected.");
  }
}
