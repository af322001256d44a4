package dev.querytab.savings.tracking;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.END;
import static dev.querytab.Company.HOUR;
import static dev.querytab.Company.select;
import static dev.querytab.Company.statement;
import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.querytab.Company;
import dev.querytab.model.facts.StoredBytes;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FollowThroughTest {
  private final Company company = new Company();

  @AfterEach
  void close() {
    company.close();
  }

  /**
   * $6.25 a run, from a table that never changes. Without slot time, no reservation is proposed.
   */
  private void build(String columns, Duration interval, int fromDaysAgo, int untilDaysAgo) {
    company.every(
        interval,
        fromDaysAgo,
        untilDaysAgo,
        run ->
            statement(
                    "MERGE",
                    "MERGE sales.summary USING (SELECT "
                        + columns
                        + " FROM sales.orders) ON false WHEN NOT MATCHED THEN INSERT ROW",
                    "summary",
                    "orders")
                .without("total_slot_ms"));
  }

  /** Hourly until 20 days ago, when 23 of 24 runs a day are found needless: 690 x $6.25 a month. */
  private String raise() {
    company
        .table(
            "orders", new StoredBytes(GIB, 0L, GIB, 0L, 0L, 0L), "BASE TABLE", 400, 0, 10, 20, 40)
        .every(
            DAY,
            60,
            0,
            run ->
                select("SELECT a FROM sales.summary", "summary").by("bo@example.com").billed(0L));
    build("a", HOUR, 60, 20);
    OpenFinding open = company.review(20).openFindings(List.of()).get(0);
    assertThat(open.addedSaving()).isEqualByComparingTo("4312.5");
    return open.finding().id();
  }

  private static List<String> open(SavingsReport savings) {
    return savings.openFindings(List.of()).stream().map(open -> open.finding().id()).toList();
  }

  private FindingActions actions() {
    return company.actionsAt(Instant.now());
  }

  @Test
  void aFixIsNoticedMeasuredAndReopenedWhenItIsUndone() {
    String id = raise();
    build("a", DAY, 20, 8);
    SavingsReport fixed = company.review(8);
    assertThat(open(fixed)).doesNotContain(id);
    assertThat(fixed.ledger())
        .singleElement()
        .satisfies(
            line -> {
              assertThat(line.fix().fixedOn()).isEqualTo("2026-07-11");
              assertThat(line.promised()).isEqualByComparingTo("4312.5");
              assertThat(line.monthlySaving()).isEqualByComparingTo("4312.5");
              // The 11 days after the day of the fix x 23 x $6.25.
              assertThat(line.savedSoFar()).isEqualByComparingTo("1581.25");
            });
    build("a", HOUR, 8, 0);
    SavingsReport undone = company.review(0);
    assertThat(undone.openFindings(List.of()))
        .filteredOn(open -> open.finding().id().equals(id))
        .singleElement()
        .extracting(OpenFinding::reopened)
        .isEqualTo(END);
    assertThat(undone.monthlySavings()).isNull();
    assertThat(undone.totalSaved()).isEqualByComparingTo("1581.25");
  }

  /** After two days at half the rate, (28 x 23 + 2 x 11) runs x $6.25 are needless. */
  @Test
  void aFixThatIsMarkedPromisesWhatItsFindingShowed() {
    String id = raise();
    build("a", Duration.ofHours(2), 20, 18);
    assertThat(company.review(18).finding(id).orElseThrow().saving())
        .isEqualByComparingTo("4162.5");
    actions().done(id);
    assertThat(company.savings().ledger().get(0).promised()).isEqualByComparingTo("4162.5");
  }

  @Test
  void aNoticedFixPromisesItsLargestRecentEstimate() {
    String id = raise();
    build("a", DAY, 20, 8);
    assertThat(company.review(18).finding(id).orElseThrow().saving())
        .isLessThan(new BigDecimal("4312.5"));
    assertThat(company.review(8).promised()).isEqualByComparingTo("4312.5");
  }

  @Test
  void anEditThatMendsMostOfItIsNoticedAndLeavesTheFindingOpen() {
    String id = raise();
    build("a, b", Duration.ofHours(4), 20, 0);
    // 18 runs fewer a day, not 24.
    assertThat(company.review(0).monthlySavings()).isEqualByComparingTo("3375");
    assertThat(open(company.savings())).contains(id);
    assertThat(company.review(0).ledger()).hasSize(1);
    actions().reopen(company.savings().ledger().get(0).fix().findingId());
    assertThat(company.review(0).ledger()).isEmpty();
  }

  @Test
  void aQueryThatOnlyChangedItsTextSavedNothing() {
    raise();
    build("a, b", HOUR, 20, 10);
    build("a, b, c", HOUR, 10, 0);
    assertThat(company.review(0).ledger()).isEmpty();
  }

  @Test
  void daysThatWereNotCollectedAreNoSaving() {
    raise();
    company.collectedDays = 1;
    assertThat(company.review(0).ledger()).isEmpty();
  }

  @Test
  void aFindingMarkedDoneComesBackIfNothingChanged() {
    String id = raise();
    company.actionsAt(Company.daysAgo(20)).done(id);
    assertThat(open(company.savings())).doesNotContain(id);
    assertThat(company.savings().monthlySavings()).isNull();
    build("a", HOUR, 20, 0);
    assertThat(open(company.review(16))).doesNotContain(id);
    assertThat(open(company.review(0))).contains(id);
  }

  @Test
  void aDismissalLastsAndASnoozeEnds() {
    String id = raise();
    build("a", HOUR, 20, 0);
    assertThatThrownBy(() -> actions().dismiss(id, " ")).hasMessageContaining("reason");
    actions().dismiss(id, "The board wants it hourly");
    assertThat(company.review(0).openFindings(List.of())).noneMatch(OpenFinding::saves);
    actions().snooze(id, 7);
    assertThat(open(company.savings())).doesNotContain(id);
    company.actionsAt(Instant.now().minus(Duration.ofDays(8))).snooze(id, 7);
    assertThat(open(company.savings())).contains(id);
  }

  @Test
  void aDroppedTableSavesOnlyOnceItsSnapshotHasGone() {
    StoredBytes bytes = new StoredBytes(0L, 3000 * GIB, 0L, 3000 * GIB, 0L, 0L);
    company.collectedDays = 130;
    company
        .table("forgotten", bytes, "BASE TABLE", 400, IntStream.rangeClosed(20, 30).toArray())
        .table("forgotten_before_drop", bytes, "SNAPSHOT", 19, IntStream.range(10, 20).toArray())
        .table(
            "other",
            new StoredBytes(GIB, 0L, GIB, 0L, 0L, 0L),
            "BASE TABLE",
            400,
            IntStream.rangeClosed(0, 30).toArray());
    assertThat(company.review(20).openFindings(List.of()))
        .extracting(open -> open.finding().rule())
        .containsExactly("unused-table");
    assertThat(company.review(10).ledger()).isEmpty();
    SavingsReport savings = company.review(0);
    // 3,000 GiB x $0.01 is $1 a day, for the nine days after the first without it.
    assertThat(savings.monthlySavings()).isEqualByComparingTo("30");
    assertThat(savings.totalSaved()).isEqualByComparingTo("9");
  }
}
