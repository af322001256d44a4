package dev.querytab.alerting.detect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DetectionTest {
  @Test
  void nineteenInTwentyIncidentsAreCaughtWithAtMostOneFalseAlertAMonth(@TempDir Path directory)
      throws IOException {
    Detection score = new Detection(directory, 0, 20);
    assertThat(score.planted.values()).containsExactly(10, 10, 10, 10, 10);
    assertThat(score.caught.values().stream().mapToInt(Integer::intValue).sum())
        .as("%s", score.caught)
        .isGreaterThanOrEqualTo(48);
    assertThat(score.mostFalseInOneHistory)
        .as(String.join("\n", score.falseAlerts))
        .isLessThanOrEqualTo(SimulatedHistory.DAYS / 30);
  }
}
