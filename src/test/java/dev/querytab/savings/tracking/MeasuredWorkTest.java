package dev.querytab.savings.tracking;

import static dev.querytab.Fixtures.TIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Company;
import dev.querytab.model.time.Period;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Fixes to a query that is known only by its SQL. One that falls to a quarter saves 0.75 x $187.50
 * = $140.63.
 */
class MeasuredWorkTest extends LedgerTestBase {
  @BeforeEach
  void history() {
    daily(50, FIXED, star("paid"));
  }

  @Test
  void queriesThatWereFixedTogetherAreMeasuredAsOne() {
    daily(50, FIXED, star("sent"));
    daily(50, FIXED, star("late"));
    done("select-star", FIXED);
    daily(FIXED, 0, narrow("paid", 0.25));
    daily(FIXED, 0, narrow("sent", 0.5));
    daily(FIXED, 0, narrow("late", 0.75));
    // From 3 TiB a day to 1.5.
    assertThat(lines())
        .containsExactlyInAnyOrder(
            "select-star 281.25", "select-star unknown", "select-star unknown");
    assertThat(company.savings().monthlySavings()).isEqualByComparingTo("281.25");
  }

  /** Two queries of a TiB a day that are always cancelled become two that finish on a quarter. */
  @Test
  void aSharedFigureIsSetAgainstAllThatWasPromised() {
    daily(50, FIXED, narrow("sent", 1).failed("stopped").by("bo@example.com"));
    daily(50, FIXED, narrow("late", 1).failed("stopped").by("bo@example.com"));
    done("paid-failures", FIXED);
    daily(FIXED, 0, narrow("sent AND big", 0.25).by("bo@example.com"));
    daily(FIXED, 0, narrow("late AND big", 0.25).by("bo@example.com"));
    assertThat(lines()).containsExactlyInAnyOrder("paid-failures 281.25", "paid-failures unknown");
    assertThat(company.savings().promised()).isEqualByComparingTo("375");
  }

  @Test
  void aLaterEditOfTheReplacementIsFollowed() {
    done("select-star", FIXED);
    daily(FIXED, 4, narrow("paid", 0.25));
    daily(4, 0, narrow("paid AND big", 0.25));
    assertThat(lines()).containsExactly("select-star 140.63");
  }

  @Test
  void anotherQuerysEditAtTheSameTimeCancelsOut() {
    done("select-star", FIXED);
    daily(FIXED, 0, narrow("paid", 0.25));
    daily(50, FIXED, narrow("sent AND late", 2));
    daily(FIXED, 0, narrow("sent AND late AND big", 2));
    assertThat(lines()).containsExactly("select-star 140.63");
  }

  @Test
  void anotherQuerysRetirementIsNotCreditedToIt() {
    done("select-star", FIXED);
    daily(FIXED, 0, narrow("paid", 0.25));
    daily(50, FIXED, narrow("sent AND late", 2));
    assertThat(onlyLine().status())
        .contains("unknown", "other queries on the same tables changed too");
  }

  @Test
  void workOfOtherTablesAccountsOrWeeksIsNotSetAgainstIt() {
    done("select-star", FIXED);
    daily(FIXED, 0, narrow("paid", 0.25));
    daily(FIXED - 3, 0, query("SELECT pay FROM sales.staff", "staff", 1));
    daily(FIXED - 9, 0, narrow("sent", 1));
    daily(FIXED, 0, narrow("late", 1).by("bo@example.com"));
    company.add(Company.daysAgo(5), narrow("paid AND big", 9));
    LedgerLine line = onlyLine();
    assertThat(line.monthlySaving()).isEqualByComparingTo("140.625");
    // The 14 days after the day of the fix x 0.75 x $6.25.
    assertThat(line.savedSoFar()).isEqualByComparingTo("65.625");
    assertThat(line.status()).contains("Measured over 14 days.", "known only by its SQL");
  }

  @Test
  void amongSeveralNewQueriesThereIsNoFigure() {
    done("select-star", FIXED);
    List.of("paid", "sent", "late").forEach(flag -> daily(FIXED, 0, narrow(flag, 0.25)));
    assertThat(lines()).containsExactly("select-star unknown");
  }

  @Test
  void aRetiredQuerySavesAllOnlyIfSomeoneSaysThatItWasFixed() {
    company.review(FIXED);
    String id = open("select-star").get(0).id();
    assertThat(lines()).isEmpty();
    actions(FIXED).done(id);
    assertThat(lines()).containsExactly("select-star 187.50");
  }

  @Test
  void anEditThatMakesEachRunAOneOffIsMeasuredByThose() {
    done("select-star", FIXED);
    company.every(Company.DAY, FIXED, 0, run -> narrow("flag_" + (char) ('a' + run), 0.25));
    assertThat(lines()).containsExactly("select-star 140.63");
  }

  /**
   * The old text runs once more, on 1 of the 2 Saturdays measured: half a TiB a week, or 30/7 x
   * $3.125.
   */
  @Test
  void aLateRunOfTheOldTextDoesNotHideTheEdit() {
    done("select-star", FIXED);
    daily(FIXED, 0, narrow("paid", 0.25));
    daily(6, 5, star("paid"));
    assertThat(lines()).containsExactly("select-star 127.23");
  }

  @Test
  void aNewMaterializedViewsRefreshesAreSetAgainstIt() {
    done("select-star", FIXED);
    daily(FIXED, 0, star("paid").billed(TIB / 8));
    daily(
        FIXED,
        0,
        query("CALL BQ.REFRESH_MATERIALIZED_VIEW('sales.brief')", "orders", 0.125)
            .with("job_id", "materialized_view_refresh_x")
            .by("bigquery-adminbot@system.gserviceaccount.com"));
    assertThat(lines()).containsExactly("select-star 140.63");
  }

  @Test
  void aSearchThatWasCutShortGivesNoFigure() {
    done("select-star", FIXED);
    daily(FIXED, 0, narrow("paid", 1));
    daily(50, 0, narrow("sent", 2));
    Fix fix = onlyLine().fix();
    Period period = new Period(LocalDate.of(2026, 6, 1), LocalDate.of(2026, 7, 31), ZoneOffset.UTC);
    MeasurementWindow window =
        new MeasurementWindow(LocalDate.MIN, fix.fixedOn(), LocalDate.MAX, LocalDate.MAX);
    FixOutcome outcome =
        company
            .costData()
            .read(
                session -> {
                  ComputeMeter meter = new ComputeMeter(session, period, fix.watched().keys(), 1);
                  return meter.measure(
                      new SpendMeter.AllocatedSpend(fix, meter.spendOf(fix), window));
                });
    assertThat(outcome.measured()).isNull();
    assertThat(outcome.note()).contains("no room");
  }

  @Test
  void whereNewWorkMayBeTheReplacementThereIsNoFigureAndItIsNamed() {
    done("select-star", FIXED);
    daily(FIXED, 0, query("SELECT pay FROM sales.staff", "staff", 1));
    LedgerLine line = onlyLine();
    assertThat(line.monthlySaving()).isNull();
    assertThat(line.status()).contains("unknown", "may have taken its place", "staff");
  }

  @ParameterizedTest
  @ValueSource(ints = {FIXED + 4, FIXED, FIXED - 4})
  void workThatMayHaveMovedToAnotherAccountHasNoFigure(int began) {
    done("select-star", FIXED);
    daily(began, 0, query("SELECT town FROM sales.v_orders", "orders", 1).by("bo@example.com"));
    LedgerLine line = onlyLine();
    assertThat(line.monthlySaving()).isNull();
    assertThat(line.status()).contains("unknown", "may have taken its place", "v_orders");
  }

  @Test
  void anotherAccountsOlderOrLaterWorkOnTheTableCastsNoDoubt() {
    daily(50, 0, narrow("sent", 1).by("bo@example.com"));
    done("select-star", FIXED);
    daily(FIXED - 9, 0, narrow("late", 3).by("cy@example.com"));
    assertThat(lines()).containsExactly("select-star 187.50");
  }

  @Test
  void aQueryThatWasSplitHasBothHalvesSetAgainstIt() {
    done("select-star", FIXED);
    daily(FIXED, 0, narrow("paid", 0.25));
    daily(FIXED, 0, query("SELECT town FROM sales.orders WHERE paid", "orders", 0.25));
    assertThat(lines()).containsExactly("select-star 93.75");
  }

  /** 4 of the 28 days before also paid for the trial: 4/28 x 0.25 x $187.50 = $6.70 more. */
  @Test
  void aReplacementThatWasTriedBesideItFirstIsSetAgainstIt() {
    daily(FIXED + 5, 0, narrow("paid", 0.25));
    done("select-star", FIXED);
    assertThat(lines()).containsExactly("select-star 147.32");
  }

  /** Half as many bytes under the same text, and some weeks on an edit that changes nothing. */
  @Test
  void aLaterEditOfAQueryThatOutlivedItsFixIsSetAgainstIt() {
    daily(90, 50, star("paid").billed(2 * TIB));
    done("select-star", 50);
    daily(FIXED, 0, narrow("paid", 1));
    assertThat(lines()).containsExactly("select-star 187.50");
  }

  @Test
  void aReplacementOnOtherTablesLeavesNoFigure() {
    done("select-star", FIXED);
    daily(FIXED, 0, query("SELECT town FROM sales.brief", "brief", 0.125));
    daily(
        FIXED,
        0,
        query("INSERT sales.brief SELECT town FROM sales.orders", "orders", 0.125)
            .with("statement_type", "INSERT")
            .writes("brief")
            .by("etl@example.com"));
    assertThat(lines()).containsExactly("select-star unknown");
  }
}
