package dev.querytab.savings.tracking;

import static dev.querytab.Fixtures.TIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Company;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is set against a fix. One that falls to a quarter saves 0.75 x $187.50 = $140.63. */
class SuccessorQueriesTest extends LedgerTestBase {
  @BeforeEach
  void history() {
    daily(50, FIXED, star("paid"));
  }

  @Test
  void eachReplacementCountsAgainstItsOwnFix() {
    daily(50, FIXED, star("sent"));
    daily(50, FIXED, star("late"));
    done("select-star", FIXED);
    daily(FIXED, 0, narrow("paid", 0.25));
    daily(FIXED, 0, narrow("sent", 0.5));
    daily(FIXED, 0, narrow("late", 0.75));
    assertThat(lines())
        .containsExactlyInAnyOrder("select-star 140.63", "select-star 93.75", "select-star 46.88");
    assertThat(company.savings().realised()).isEqualByComparingTo("281.25");
  }

  @Test
  void theReplacementOfAQueryThatHasNoFixCountsAgainstNone() {
    done("select-star", FIXED);
    daily(50, FIXED, narrow("sent AND late", 2));
    daily(FIXED, 0, narrow("sent AND late AND big", 2));
    assertThat(lines()).containsExactly("select-star 187.50");
  }

  @Test
  void otherNewWorkIsNotSetAgainstIt() {
    done("select-star", FIXED);
    daily(FIXED, 0, narrow("paid", 0.25));
    daily(FIXED - 3, 0, query("SELECT pay FROM sales.staff", "staff", 1));
    daily(FIXED - 4, 0, narrow("sent", 1));
    daily(FIXED, 0, query("SELECT town, SUM(total) FROM sales.orders GROUP BY town", "orders", 1));
    daily(FIXED, 0, narrow("late", 1).by("bo@example.com"));
    company.add(Company.daysAgo(5), narrow("paid AND big", 9));
    LedgerLine line = onlyLine();
    assertThat(line.monthlySaving()).isEqualByComparingTo("140.625");
    // The 14 days after the day of the fix x 0.75 x $6.25.
    assertThat(line.savedSoFar()).isEqualByComparingTo("65.625");
    assertThat(line.status()).contains("Measured over 14 days.", "Set against it: ");
  }

  @Test
  void aRetiredQuerySavesAllWhateverItsAccountTakesUpLater() {
    done("select-star", FIXED);
    daily(FIXED - 3, 0, query("SELECT pay FROM sales.staff", "staff", 1));
    company.add(
        Company.daysAgo(FIXED), query("SELECT MAX(total) m FROM sales.orders", "orders", 3));
    assertThat(lines()).containsExactly("select-star 187.50");
  }

  @Test
  void whereNewWorkMayBeTheReplacementThereIsNoFigureAndItIsNamed() {
    done("select-star", FIXED);
    daily(FIXED, 0, query("SELECT pay FROM sales.staff", "staff", 1));
    LedgerLine line = onlyLine();
    assertThat(line.monthlySaving()).isNull();
    assertThat(line.status()).contains("unknown", "may be unrelated", "staff");
  }

  @ParameterizedTest
  @ValueSource(ints = {FIXED + 4, FIXED, FIXED - 4})
  void workThatMayHaveMovedToAnotherAccountHasNoFigure(int began) {
    done("select-star", FIXED);
    daily(began, 0, query("SELECT town FROM sales.v_orders", "orders", 1).by("bo@example.com"));
    LedgerLine line = onlyLine();
    assertThat(line.monthlySaving()).isNull();
    assertThat(line.status()).contains("unknown", "may be unrelated", "v_orders");
  }

  @Test
  void anotherAccountsOlderOrLaterWorkOnTheTableCastsNoDoubt() {
    daily(50, 0, narrow("sent", 1).by("bo@example.com"));
    done("select-star", FIXED);
    daily(FIXED - 4, 0, narrow("late", 3).by("cy@example.com"));
    assertThat(lines()).containsExactly("select-star 187.50");
  }

  @Test
  void aQueryThatWasSplitHasBothHalvesSetAgainstIt() {
    done("select-star", FIXED);
    daily(FIXED, 0, narrow("paid", 0.25));
    daily(FIXED, 0, query("SELECT town FROM sales.orders WHERE paid", "orders", 0.25));
    assertThat(lines()).containsExactly("select-star 93.75");
  }

  @Test
  void aReplacementThatWasTriedBesideItFirstIsSetAgainstIt() {
    daily(FIXED + 5, 0, narrow("paid", 0.25));
    done("select-star", FIXED);
    assertThat(lines()).containsExactly("select-star 140.63");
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
  void aReplacementWithManyColumnsIsSetAgainstIt() {
    done("select-star", FIXED);
    List<String> columns = List.of("abcdefghijklmnopqrstuvwxyz".split(""));
    daily(
        FIXED,
        0,
        query(
            "SELECT " + String.join(", ", columns) + " FROM sales.orders WHERE paid",
            "orders",
            0.25));
    assertThat(lines()).containsExactly("select-star 140.63");
  }

  @Test
  void theJobThatFeedsTheReplacementIsSetAgainstIt() {
    done("select-star", FIXED);
    daily(FIXED, 0, query("SELECT town FROM sales.brief", "brief", 0.125));
    daily(
        FIXED,
        0,
        query("INSERT sales.brief SELECT town FROM sales.orders", "orders", 0.125)
            .with("statement_type", "INSERT")
            .writes("brief")
            .by("etl@example.com"));
    assertThat(lines()).containsExactly("select-star 140.63");
  }
}
