package dev.querytab.ingest.rows;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimestampParserTest {
  @ParameterizedTest
  @CsvSource({
    "2020-09-11 09:18:26 UTC, 2020-09-11T09:18:26Z",
    "2020-09-11 09:18:26.1 UTC, 2020-09-11T09:18:26.100Z",
    "2020-09-11 09:18:26, 2020-09-11T09:18:26Z",
    "2020-09-11T09:18:26.123456Z, 2020-09-11T09:18:26.123456Z",
    "2020-09-11 02:18:26.5-07, 2020-09-11T09:18:26.500Z",
    "2020-09-11 14:48:26+0530, 2020-09-11T09:18:26Z",
    "2020/9/11 9:18, 2020-09-11T09:18:00Z",
    "1599815906, 2020-09-11T09:18:26Z",
    "1599815906100.0, 2020-09-11T09:18:26.100Z",
    "1599815906123456, 2020-09-11T09:18:26.123456Z",
    "1.599815906123456E9, 2020-09-11T09:18:26.123456Z"
  })
  void everyToolsSpellingIsRead(String text, Instant expected) {
    assertThat(TimestampParser.parse(text)).isEqualTo(expected);
  }
}
