package dev.querytab.savings.rules;

import static dev.querytab.Company.DAY;
import static dev.querytab.Company.HOUR;
import static dev.querytab.Company.load;
import static dev.querytab.Company.statement;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Company;
import dev.querytab.Fixtures;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunsTooOftenTest extends RuleTestBase {
  private static Fixtures.Export build(String type, String from) {
    return statement(
            type,
            "CREATE OR REPLACE TABLE sales.of_" + from + " AS SELECT a FROM sales." + from,
            "of_" + from,
            from)
        .billed(EIGHTH);
  }

  @Test
  void anHourlyBuildFromADailyTableNeedsOneRunADay() {
    Stream.of("daily", "appended", "stopped").forEach(table -> company.every(DAY, load(table)));
    company
        .every(HOUR, build("CREATE_TABLE_AS_SELECT", "daily"))
        .every(HOUR, build("CREATE_TABLE_AS_SELECT", "hourly"))
        .every(HOUR, load("hourly"))
        .every(HOUR, build("INSERT", "appended"))
        .every(HOUR, 30, 3, run -> build("CREATE_TABLE_AS_SELECT", "stopped"));
    Finding finding = only();
    assertThat(finding.title()).contains("of_daily", "every hour");
    // Of 720 runs, the very first and one after each of 30 loads are needed: 689 x $0.78125.
    assertMoney(finding.saving(), "538.28125");
  }

  @Test
  void midnightBetweenTwoWritesNeedsNoRun() {
    company.every(HOUR, 32, 0, run -> build("CREATE_TABLE_AS_SELECT", "daily"));
    for (int day = 1; day <= 32; day++) {
      company.add(Company.daysAgo(day).plus(HOUR.multipliedBy(17).dividedBy(2)), load("daily"));
    }
    Finding finding = only();
    assertThat(finding.change()).contains("about 1 run a day");
    // 23 x 30 x $0.78125.
    assertMoney(finding.saving(), "539.0625");
  }

  @Test
  void aNewScheduleIsPricedForAWholeMonth() {
    company.table("still", 1).every(HOUR, 10, 0, run -> build("CREATE_TABLE_AS_SELECT", "still"));
    // 230 of 240 runs in ten days, x 3.
    assertMoney(only().saving(), "539.0625");
  }

  @Test
  void aTableWhoseWriterIsUnseenIsNotTakenToStandStill() {
    company.every(HOUR, build("CREATE_TABLE_AS_SELECT", "elsewhere"));
    couldNotCheck("ways that we do not see");
  }

  @Test
  void oneVisibleWriterIsNotAllOfThemWhereStreamingIsUnknown() {
    company
        .every(HOUR, build("CREATE_TABLE_AS_SELECT", "daily"))
        .every(DAY, load("daily"))
        .catalog
        .streamingKnown()
        .clear();
    couldNotCheck("ways that we do not see");
  }
}
