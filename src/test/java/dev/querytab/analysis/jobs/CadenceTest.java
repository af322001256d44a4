package dev.querytab.analysis.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CadenceTest {
  @ParameterizedTest
  @CsvSource({
    "300 301 299 302 900, every 5 minutes", "3590 3612 3600, every hour",
        "86400 86300 259200 86500 86400, every day", "5400 5400 5400, every 90 minutes",
    "604800 604900 604000, every week", "45 45 45, every 45 seconds",
        "10 500 70 4000, no fixed schedule", "300 300, too few runs to tell"
  })
  void gapsBetweenRunsReadAsASchedule(String seconds, String expected) {
    List<Instant> starts = new ArrayList<>(List.of(Instant.EPOCH));
    Splitter.on(' ')
        .split(seconds)
        .forEach(gap -> starts.add(starts.get(starts.size() - 1).plusSeconds(Long.parseLong(gap))));
    assertThat(Cadence.of(starts)).hasToString(expected);
  }
}
