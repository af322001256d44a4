package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.HOUR;
import static dev.querytab.Company.daysAgo;
import static dev.querytab.Company.select;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import dev.querytab.Fixtures;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a month of some work comes to, seen through a rule that puts all of its cost at stake. */
class RecurrenceTest extends RuleTestBase {
  private static Fixtures.Export star() {
    return select("SELECT * FROM sales.orders", "orders");
  }

  private Finding finding() {
    return Iterables.getOnlyElement(check("select-star").findings());
  }

  @Test
  void aDayOnWhichADailyQueryLoopedIsLeftOut() {
    company.every(DAY, star());
    burst(3, 200, star());
    Finding finding = finding();
    // 30 x $6.25.
    assertMoney(finding.atStake(), "187.5");
    assertThat(finding.assumptions()).anyMatch(line -> line.contains("incident"));
  }

  @Test
  void soIsABackfillOfSeveralDaysThatHasEnded() {
    company.every(DAY, star());
    Stream.of(3, 4, 5, 6, 7).forEach(day -> burst(day, 10, star()));
    assertMoney(finding().atStake(), "187.5");
  }

  @Test
  void aBackfillThatHasMissedADayHasNoMonthlyFigure() {
    Stream.of(3, 4, 5, 6).forEach(day -> burst(day, 10, star()));
    assertThat(check("select-star").findings()).isEmpty();
  }

  @Test
  void newWorkThatIsStillRunningHasOne() {
    Stream.of(1, 2, 3, 4).forEach(day -> burst(day, 7, star()));
    // It may rest for the rest of the week: 28 x $6.25 x 30/7.
    assertMoney(finding().atStake(), "750");
  }

  @Test
  void workThatHasShrunkCountsAtItsNewSize() {
    IntStream.rangeClosed(1, 30).forEach(day -> burst(day, day > 5 ? 3 : 2, star()));
    // 30 x 2 x $6.25.
    assertMoney(finding().atStake(), "375");
  }

  @Test
  void workThatHasBeenMuchHeavierForAWeekCountsAtItsNewSize() {
    company.every(DAY, 30, 18, run -> star());
    company.every(DAY, 18, 0, run -> star().billed(9L << 40));
    // 30 x 9 x $6.25, and not the (12 + 18 x 9) x $6.25 = $1,087.50 that it has cost.
    assertMoney(finding().atStake(), "1687.5");
  }

  @Test
  void theLastRunOfAFasterScheduleStandsForItsOwnPause() {
    company.every(DAY, 30, 10, run -> star());
    company.every(HOUR.multipliedBy(6), 10, 0, run -> star());
    // 40 runs in 10 days, and not in 10.8: 30 x 4 x $6.25.
    assertMoney(finding().atStake(), "750");
  }

  @Test
  void anOldOutageIsNotCountedAgainAfterTheLastRun() {
    company.every(DAY, 20, 15, run -> star());
    company.every(DAY, 12, 0, run -> star());
    // 17 runs in 20 days, and not in 23: 17 x $6.25 x 30/20.
    assertMoney(finding().atStake(), "159.375");
  }

  @Test
  void aRiseOfUnderAWeekIsNotYetTakenForTheWholeMonth() {
    company.every(DAY, 30, 6, run -> star());
    company.every(DAY, 6, 0, run -> star().billed(9L << 40));
    // (24 + 6 x 9) x $6.25.
    assertMoney(finding().atStake(), "487.5");
  }

  @Test
  void aHeavyDayEachWeekIsPartOfTheMonth() {
    company.every(DAY, star());
    Stream.of(3, 10, 17, 24).forEach(day -> burst(day, 10, star()));
    // (30 + 40) x $6.25.
    assertMoney(finding().atStake(), "437.5");
  }

  @Test
  void aBurstAloneHasNoMonthlyFigure() {
    burst(3, 40, star());
    Finding finding = finding();
    assertThat(finding.atStake()).isNull();
    assertThat(finding.arithmetic().get(0)).contains("$250 on 1 day");
  }

  @Test
  void anIncidentsRepeatsAreNotSavedEveryMonth() {
    Fixtures.Export query =
        select("SELECT a FROM sales.orders WHERE t > CURRENT_TIMESTAMP()", "orders").billed(EIGHTH);
    company.table("orders", 1).every(HOUR, query);
    burst(3, 600, query);
    assertThat(check("cache-defeated").findings()).isEmpty();
    // All but one run a day: 23 x 30 x $0.78125.
    assertMoney(
        company.savings().ruleResults().stream()
            .filter(check -> check.rule().equals("runs-too-often"))
            .findFirst()
            .orElseThrow()
            .findings()
            .get(0)
            .saving(),
        "539.0625");
  }

  @Test
  void daysThatWereNotCollectedAreNotQuietDays() {
    company.every(DAY, star());
    company.missed.add(Range.closedOpen(daysAgo(20), daysAgo(8)));
    // 18 runs in the 18 days that we have: 30 x $6.25.
    assertMoney(finding().atStake(), "187.5");
  }

  @Test
  void fiveDaysOfHistoryAreNotSpreadOverAWeek() {
    company.collectedDays = 5;
    company.every(DAY, 5, 0, run -> star());
    assertMoney(finding().atStake(), "187.5");
  }

  @Test
  void workWithoutAPriceIsNotTakenToBeFree() {
    company.every(DAY, star().without("total_bytes_billed", "total_bytes_processed"));
    assertThat(check("select-star").gaps()).anyMatch(gap -> gap.contains("no known cost"));
  }
}
