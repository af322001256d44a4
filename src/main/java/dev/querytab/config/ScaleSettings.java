package dev.querytab.config;

import dev.querytab.model.input.InputException;
import java.time.Duration;
import java.util.List;

/**
 * The settings under collect that matter to a large organization.
 *
 * @param rollUp whether BigQuery sums the jobs by the hour
 * @param wholeJobs how many of a project's costliest jobs of an hour are then kept whole
 * @param keptLabels labels whose every value is kept in sums, however many there are
 * @param parallel how many projects are read at once
 * @param textInterval between fetches of a project's SQL text; zero for never
 */
public record ScaleSettings(
    boolean rollUp, int wholeJobs, List<String> keptLabels, int parallel, Duration textInterval) {
  static ScaleSettings read(ConfigSection collect) {
    return new ScaleSettings(
        collect.value("mode", ScaleSettings::isRollUp).orElse(false),
        collect.value("whole-jobs", ValueParsers.whole(1, 1000)).orElse(10),
        collect.values("keep-labels", ValueParsers::text),
        collect.value("parallel", ValueParsers.whole(1, 32)).orElse(4),
        Duration.ofHours(collect.value("text-every-hours", ValueParsers.whole(0, 168)).orElse(6)));
  }

  private static boolean isRollUp(String mode) {
    return switch (ValueParsers.lowerCase(mode.strip())) {
      case "roll-up" -> true;
      case "jobs" -> false;
      default -> throw new InputException("\"" + mode + "\" is neither jobs nor roll-up");
    };
  }
}
