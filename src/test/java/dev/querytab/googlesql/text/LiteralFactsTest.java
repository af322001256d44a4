package dev.querytab.googlesql.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiteralFactsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      day >= '2026-07-24'                                            | 7
      day BETWEEN DATE '2026-7-1' AND '2026-07-30'                   | 30
      t > TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 15 MINUTE)     | 1
      day > DATE_ADD(CURRENT_DATE, INTERVAL -2 WEEK)                 | 14
      day >= CURRENT_DATE() - 3                                      | 3
      day >= DATE_TRUNC(DATE '2026-07-30' - 1, MONTH)                | 33
      day >= DATE(2020, 1, 1) AND day < CURRENT_DATE()               |
      day >= PARSE_DATE('%Y%m%d', '20200101') AND day < '2026-07-30' |
      day > DATE_SUB(CURRENT_DATE(), INTERVAL n DAY)                 |
      day BETWEEN @since AND CURRENT_DATE()                          |
      day >= DATE(year - 3, 1, 1) AND day < CURRENT_DATE()           |
      day >= CURRENT_DATE() - 365*3                                  |
      day >= CURRENT_DATE() - (2*365)                                |
      day >= CURRENT_DATE() + -400                                   |
      day >= CURRENT_DATE() - 300 - 300 AND SUM(a) - SUM(b) > 0      | 600
      id = 7                                                         |
      """)
  void theLookBackIsNeverUnderestimated(String where, Integer days) {
    assertThat(
            new QueryReader(false)
                .read("SELECT a FROM my-project-123.d.t WHERE " + where)
                .literals()
                .lookBackDays(Instant.parse("2026-07-31T10:00:00Z")))
        .isEqualTo(days);
  }
}
