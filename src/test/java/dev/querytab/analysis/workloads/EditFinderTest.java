package dev.querytab.analysis.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What counts as an edit. */
class EditFinderTest {
  /**
   * Each word is a day, and each letter one of its queries. F and G are CREATE TABLE statements,
   * and the others MERGEs. A day with "!" also had a failure, and "-" is a day without a run.
   */
  private static String edits(String history) {
    QueryCalendar calendar = new QueryCalendar();
    List<String> days = Splitter.on(' ').splitToList(history);
    for (int day = 0; day < days.size(); day++) {
      Instant at = Instant.EPOCH.plus(Duration.ofDays(day)).plusSeconds(3600);
      for (char query : days.get(day).replaceAll("[!-]", "").toCharArray()) {
        calendar.add(
            new QueryCalendar.Day(day, at, at, !days.get(day).contains("!")),
            String.valueOf(query),
            query == 'F' || query == 'G' ? "CREATE_TABLE_AS_SELECT" : "MERGE",
            1);
      }
    }
    return new EditFinder(calendar)
        .edits().stream()
            .map(
                edit ->
                    "%s:%s>%s"
                        .formatted(
                            Duration.between(Instant.EPOCH, edit.at()).toDays(),
                            String.join("", edit.removed()),
                            String.join("", edit.added())))
            .collect(Collectors.joining(" "));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          an edit                        | A A A B B B                           | 3:A>B
          at its first run               | A A A B                               | 3:A>B
          after one run                  | A B B B                               | 1:A>B
          a revert                       | A A A B B A A                         | 3:A>B 5:B>A
          a revert at its first run      | A A A B B B A                         | 3:A>B 6:B>A
          made again after a revert      | A A A B B B A A A B B B               | 3:A>B 6:B>A 9:A>B
          two, each reverted             | A A A B B B A A A C C C A A           | 3:A>B 6:B>A 9:A>C 12:C>A
          corrected the next day         | A A A B C C C                         | 3:A>B 4:B>C
          across a pause                 | A A A - - - - B B                     | 7:A>B
          with a full refresh between    | A A A F B B B                         | 4:A>B
          of one task in three           | ABC ABC ABC ADC ADC                   | 3:B>D
          of two tasks at once           | ABF ABF ABF ADG ADG                   | 3:BF>DG
          a task added                   | A A A AB AB AB                        | 3:>B
          a task dropped                 | AB AB AB A A A                        | 3:B>
          a task dropped and put back    | AB AB AB A A A AB AB AB               | 3:B> 6:>B
          a table made incremental       | F F F F A A A                         | 4:F>A
          of both branches               | A B A B A B C D C D C D               | 6:BA>CD
          and of the weekly full refresh | F A A A A A A F A A B B B B G B B B B | 10:A>B
          """)
  void isAnEdit(String what, String history, String expected) {
    assertThat(edits(history)).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a first build                    | F A A A A A
          a full refresh                   | A A A F A A A
          two in a row                     | A A A F F A A A
          the latest run, a full refresh   | A A A A F
          a weekly one                     | A A A F A A A A A A F A A A A A A F A A A A A A F
          irregular ones beside the others | A A A A A AF A A AF A A A AF A A A A A A A A A A A A
          other SQL for one run            | A A A B A A A
          branches                         | A B A B A B A B A
          three branches                   | A B C A B C A B C A B
          weekends                         | A A A A A B B A A A A A B B A A A A A B B A
          the second weekend               | A A A A A B B A A A A A B B
          the second weekend's first day   | A A A A A B B A A A A A B
          beginning at a weekend           | B B A A A A A B B A A A A A
          a task for weekdays              | A A AB AB AB AB AB A A AB AB AB AB AB A A
          a partial run                    | AB AB AB A AB AB A
          a partial first day              | B AB AB AB AB
          days of failures                 | AB AB AB A! A! A! A! A!
          statements run by hand           | A A A AB AC A A A AD
          new SQL in each run              | A B C D E H I J
          new SQL each day, across midnight| A AB BC CD DE EH HI IJ
          """)
  void isNoEdit(String what, String history) {
    assertThat(edits(history)).isEmpty();
  }

  /**
   * A model of two statements, with full refreshes, failures and pauses on any days but adjacent
   * ones.
   */
  @Test
  void plantedEditsAreFoundOnTheirDaysAmidNoise() {
    Random random = new Random(14);
    for (int trial = 0; trial < 500; trial++) {
      List<String> days = new ArrayList<>();
      List<String> planted = new ArrayList<>();
      char query = 'a';
      int calmUntil = 0;
      for (int day = 0; day < 120; day++) {
        int event = day < calmUntil ? -1 : random.nextInt(24);
        if (event == 0 && day > 2 && query < 'z') {
          planted.add(day + ":" + query + ">" + ++query);
          calmUntil = day + 3;
        } else if (event > 0 && event < 5) {
          calmUntil = day + 2;
        }
        days.add(
            switch (event) {
              case 1 -> "F";
              case 2 -> "T!";
              case 3 -> "-";
              case 4 -> "T" + query + "F";
              default -> "T" + query;
            });
      }
      String history = String.join(" ", days);
      assertThat(edits(history)).as(history).isEqualTo(String.join(" ", planted));
    }
  }
}
